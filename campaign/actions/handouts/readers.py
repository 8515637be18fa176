"""From the reader that the GM asked for to the armies and factions whose eyes a handout has."""

from math import inf
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.handouts import Audience, Everyone, Reader
from campaign.store import factions, names
from campaign.store.players import players, step_when_gone
from campaign.store.transaction import Reading
from campaign.text import clean_name


class Witness(NamedTuple):
    """An army, with its uid, or a faction."""

    name: str
    army: str | None = None
    until: float = inf
    """An army that has left the roster learns nothing after this step."""


def witnesses_of(tx: Reading, reader: Reader, gm: bool) -> tuple[Audience, list[Witness]]:
    """With no witness, nothing is hidden but the GM's own."""
    if isinstance(reader, str):
        witness = _named(tx, reader)
        return Audience(view="army", gm=gm, name=witness.name), [witness]
    found = [] if gm or isinstance(reader, Everyone) else _players(tx)
    return Audience(view="players" if found else "all", gm=gm), found


def _players(tx: Reading) -> list[Witness]:
    """A faction reads as a faction, so that one who defects to it brings no old side's story."""
    own = players(tx)
    armies = [
        Witness(it.name, it.uid, step_when_gone(tx, it) if it.gone else inf) for it in own.armies
    ]
    return armies + [Witness(it.name) for it in own.factions]


def _named(tx: Reading, reader: str) -> Witness:
    """An army or, failing that, a faction. A faction outlasts its armies."""
    armies, faction = names.living_armies(tx), factions.faction_named(tx, clean_name(reader))
    if faction and not names.army_named(tx, reader):
        return Witness(faction.name)
    name, own = names.army_or_faction(tx, reader)
    if not own:
        raise names.no_army_or_faction(armies, reader, _("See them all: campaign army list"))
    return Witness(name, own[0].uid if own[0].name == name else None)
