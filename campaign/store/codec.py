"""Frozen records to JSON text and back. Their shapes are part of the file's format."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from campaign.base.errors import Refusal
from campaign.rules.ruleset import Trait

T = TypeVar("T")

# Battles are most of a long campaign's file, and their records repeat the same keys. zlib is given
# these beforehand, so that even a short record shrinks. Saved files need them: never change a byte.
_PACKED = "zlib:"
_KNOWN_TEXT = (
    b'{"kind":"dead","kind":"wounded","kind":"captured","day":,"step":,"armies":[{"uid":"u",'
    b'"name":"","faction":""}],"others":[{"uid":"u"}],"units":[{"name":"","soldiers":}],'
    b'"battle":,"fate":"retreated"}{"attacker":{"name":"","troops":[{"type":"light-infantry",'
    b'"type":"medium-cavalry","type":"heavy-infantry","ranged":null,"soldiers":,"missions":,'
    b'"trained":true,"uid":"u","army":"","name":"","seniority":,"quality":"veteran",'
    b'"power":""}],"commander":{"wild_card":true,"rank":"novice","battle":"d6","spirit":"d6",'
    b'"vigor":"d6","fighting":"d6","shooting":null,"arcane":null,"toughness":,"bennies":3,'
    b'"wounds":0,"fatigue":0,"uid":"u","player":false,"chosen_skill":null,"resting":false,'
    b'"wounds_taken":0,"fatigue_taken":0},"heroes":[],"conditions":[]},"counts_mission":true,'
    b'"siege_goes_on":false}{"tokens_had":,"tokens_lost":,"tokens_recovered":,"share":"",'
    b'"share_limit":null,"lost":,"lost_by_rules":,"missions_gained":1,"missions":,'
    b'"quality_before":"average","quality":"elite","manoeuvres":[],"risk":"0"},'
    b'"wounds_before":0,"wounds":0,"incapacitated":false,"fatigue_before":0,'
    b'"fatigue":0}]}"kind":"damage","count":,"sides":6,"shown":[],"total":,"toughness":,'
    b'"soak":null,"soaked":0,"wounds":0,"wounds_now":0,"incapacitated":false}"kind":"end",'
    b'"reason":"morale","winner":"attacker","attacker_fate":"held",'
    b'"defender_fate":"retreated"}"kind":"round","attacker_tokens":10,'
    b'"defender_tokens":"hero_place":0,"kind":"hero","skill":"fighting","check":{"bonus":,'
    b'"damage_dice":0,"role":"fray","fatigue":0,"effect":false,"wounding":false,'
    b'"incapacitated":false}"kind":"losses","attacker_lost":,"defender_lost":,'
    b'"attacker_returned":0,"defender_returned":0}"hero_place":null,"kind":"morale",'
    b'"check":{"source":"tokens-lost","value":-{"source":"hero","value":"strikes":1,'
    b'"opposed":false}"side":"defender","kind":"recovery","die":,"needed":3,"recovered":true}],'
    b'"follows":false}{"move":{"shown":[],"who":null,"kind":"roll"},"events":[{"round":1,'
    b'"side":"attacker","who":"","army":"","hero_place":null,"kind":"battle","check":{"sides":6,'
    b'"wild_die":6,"throws":[{"best":,"critical":false,"die":,"wild":,"confirming":null}],'
    b'"modifiers":[{"source":"tokens","value":,"name":null}],"total":,"critical":false,'
    b'"successes":1}}],"follows":false}'
)


class Garbled(Exception):
    """Something stored is not in the form in which it was written."""


def encode(record: object) -> str:
    # Not through pydantic, whose schemas take longer to build than a battle does to fight.
    text = json.dumps(record, default=_plain, ensure_ascii=False, separators=(",", ":"))
    packer = zlib.compressobj(zdict=_KNOWN_TEXT)
    packed = b64encode(packer.compress(text.encode()) + packer.flush())
    return min(text, _PACKED + packed.decode(), key=len)


def decode(kind: type[T], text: str) -> T:
    adapter = _adapter(kind)  # type: ignore[arg-type]
    with decoding():
        record: T = adapter.validate_json(as_json(text))
    return record


def as_json(stored: str) -> str:
    if stored[: len(_PACKED)] != _PACKED:
        return stored
    packed = b64decode(stored.removeprefix(_PACKED))
    return zlib.decompressobj(zdict=_KNOWN_TEXT).decompress(packed).decode()


@contextmanager
def decoding() -> Iterator[None]:
    """Around the parsing of stored text, where any complaint means damage, not bad input."""
    try:
        yield
    except (ValueError, TypeError, zlib.error, Refusal) as error:
        raise Garbled from error


def _plain(value: Any) -> object:
    if isinstance(value, Trait | Decimal | Fraction):
        return str(value)
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
