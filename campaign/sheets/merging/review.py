"""The changes that need the GM's word: a player's gains, likely slips, or with --review all.

A player can delete the IDs and the hidden sheet, so a file without them is judged by what it holds.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from campaign.base.questions import answer_to
from campaign.members.players import players_armies
from campaign.sheets.merging.identity import Known, Match
from campaign.sheets.records import (
    AskedAbout,
    ImportOptions,
    Proposal,
    Remark,
    SheetRoster,
    Values,
    Verdict,
    power_in,
)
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
        if roster.is_of_characters:
            self.is_players = False  # An Advance is the very reason to import one again.
        elif roster.stamps:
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


class Review:
    """A change that the GM has not yet seen counts as accepted, so that planning can go on."""

    def __init__(
        self,
        roster: SheetRoster,
        options: ImportOptions,
        army_names: dict[str, str],
        requests: Requests,
    ) -> None:
        self.proposals: dict[Proposal, Verdict | None] = {}
        self._roster = roster
        self._options = options
        self._army_names = army_names
        self._requests = requests
        whole = answer_to(AskedAbout("review", roster.digest))
        self.one_by_one = options.review or whole == "each"
        self._otherwise: Verdict | None = None
        if not self.one_by_one:
            self._otherwise = "no" if options.decline else "yes" if options.accept else whole

    def accepts_row(
        self, match: Match, what: str, values: Values, doubt: Remark | None = None
    ) -> bool:
        """`what` is "add" or "revive"."""
        if not (self._options.review or doubt or (what == "add" and self._requests.is_players)):
            return True
        return self._put(match, what, ({}, values), after=values, doubt=doubt) != "no"

    def accepts_name(self, match: Match, known: Known) -> bool:
        """Whether a row that seems to be new is this one, under a new name."""
        return self._put(match, "rename", before=known.name, after=match.row.name) != "no"

    def accepted(
        self, match: Match, known: Known, changes: Values, doubts: dict[str, Remark]
    ) -> tuple[Values, bool]:
        """The changes that stand, and whether added soldiers are recruits."""
        kept: Values = {}
        are_recruits = self._options.recruits
        for name, value in changes.items():
            now, verdict = known.current | kept, None
            old, new = (self._army_names[it] if name == "army" else it for it in (now[name], value))
            is_answered = name == "soldiers" and value > old and self._options.recruits
            is_request = not is_answered and self._requests.holds(known, name, value)
            if self._options.review or is_request or name in doubts:
                states = (now, now | {name: value})
                verdict = self._put(
                    match, name, states, before=old, after=new, doubt=doubts.get(name)
                )
            if verdict != "no":
                kept[name] = value
            are_recruits |= verdict == "recruits"
        return kept, are_recruits and kept.get("soldiers", 0) > known.values.get("soldiers", 0)

    def accepts_removal(self, known: Known, doubt: Remark | None = None) -> bool:
        if not (self._options.review or doubt):
            return True
        power = power_in(self._roster.rules, known.values)
        proposal = Proposal(
            file=self._roster.digest,
            cell="",
            kind=known.kind,
            army=self._army_names[known.army],
            name=known.name,
            what="remove",
            power=(power, power * 0) if known.kind == "unit" else None,
            doubt=doubt,
        )
        return self._verdict(proposal) != "no"

    def _put(
        self, match: Match, what: str, states: tuple[Values, Values] = ({}, {}), **told: Any
    ) -> Verdict | None:
        before, after = (power_in(self._roster.rules, it) for it in states)
        row = match.row
        return self._verdict(
            Proposal(
                file=self._roster.digest,
                cell=row.cell(what),
                kind=row.kind,
                army=row.army,
                name=match.known.name if match.known else row.name,
                what=what,
                power=(before, after) if before != after else None,
                **told,
            )
        )

    def _verdict(self, proposal: Proposal) -> Verdict | None:
        verdict = self.proposals[proposal] = answer_to(proposal) or self._otherwise
        if verdict == "all":
            self._otherwise = "yes"
        return verdict
