"""Frozen records to JSON text and back. Their shapes are part of the file's format."""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from campaign.errors import Refusal
from campaign.rules.traits import Trait

T = TypeVar("T")

# The two sides of a large battle repeat themselves for every unit, and would be most of the file.
_PACKED = "zlib:"
_PACK_FROM_BYTES = 4000


class Garbled(Exception):
    """Something stored is not in the form in which it was written."""


def encode(record: object, pack_from: int = _PACK_FROM_BYTES) -> str:
    # Not through pydantic, whose schemas take longer to build than a battle does to fight.
    document = json.dumps(
        record, default=_plain, ensure_ascii=False, separators=(",", ":")
    ).encode()
    if len(document) < pack_from:
        return document.decode()
    return _PACKED + b2a_base64(zlib.compress(document), newline=False).decode()


def decode(kind: type[T], text: str) -> T:
    adapter = _adapter(kind)  # type: ignore[arg-type]
    with decoding():
        packed = isinstance(text, str) and text.startswith(_PACKED)
        document = zlib.decompress(a2b_base64(text.removeprefix(_PACKED))) if packed else text
        record: T = adapter.validate_json(document)
    return record


@contextmanager
def decoding() -> Iterator[None]:
    """Around the parsing of stored text, where any complaint means damage, not bad input."""
    try:
        yield
    except (ValueError, TypeError, zlib.error, Refusal) as error:
        raise Garbled from error


def _plain(value: object) -> object:
    return str(value) if isinstance(value, Trait | Decimal | Fraction) else vars(value)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
