"""A player's sheet is a request. This tells whether a file is one, and what it asks for.

A player can delete the IDs and the hidden sheet, so a file without them is judged by what it holds.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from campaign.actions.importing.identity import Match
from campaign.records.sheets import SheetRoster, power_in
from campaign.store.bulk import Known
from campaign.store.players import players_armies
from campaign.store.transaction import Reading

_FREE = ("name", "notes")
_HARMS = ("wounds", "fatigue")
# Together, these columns are in every export, and hardly in any sheet that is kept by hand.
_OF_AN_EXPORT = ({"army", "trained", "missions"}, {"army", "wild_card", "bennies", "played_by"})


class Requests:
    def __init__(
        self, tx: Reading, roster: SheetRoster, known: Mapping[str, Known], matches: Sequence[Match]
    ) -> None:
        self._rules = tx.rules
        self._others: set[str] = set()
        """The uids of the armies in which a player may change nothing unasked."""
        if roster.stamps:
            # Only an export with --gm has the secrets among its values.
            self.is_players = any(
                it.export.only_armies and "secret" not in it.values for it in roster.stamps
            )
        elif roster.export and (roster.export.only_armies or roster.exported_uids):
            self.is_players = bool(roster.export.only_armies)
        else:
            listed = {it.uid for it in matches if it.known and it.row.kind == "army"}
            theirs = {it.uid for it in players_armies(tx)} if listed else set()
            self._others = listed - theirs if theirs else set()
            was_exported = any(
                it.army in listed and columns <= it.row.columns.keys()
                for it in (matches if listed else ())
                for columns in _OF_AN_EXPORT
            )
            self.is_players = was_exported or (
                bool(listed & theirs) and not self._lists_the_others(known, matches)
            )

    def _lists_the_others(self, known: Mapping[str, Known], matches: Sequence[Match]) -> bool:
        """Only the GM's own sheet has most units of an army that is not the players'."""
        units = Counter(it.army for it in known.values() if it.kind == "unit" and not it.gone)
        rows = Counter(it.army for it in matches if it.known and it.row.kind == "unit")
        return any(2 * rows[it] > units[it] for it in self._others)

    def holds(self, known: Known, field: str, value: Any) -> bool:
        """Whether this change is a player's request. Losses, names and notes are not."""
        if not self.is_players or known.army in self._others:
            return self.is_players
        if field in ("type", "ranged"):
            one = known.values | {"soldiers": 1}
            return power_in(self._rules, one | {field: value}) >= power_in(self._rules, one)
        if field in ("soldiers", "missions", "trained"):
            return bool(value > known.values[field])
        if field in _HARMS:
            return bool(value < known.values[field])
        return field not in _FREE
