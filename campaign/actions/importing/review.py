"""Each change that a file asks for, put before the GM who wants to accept or decline it."""

from campaign.actions.importing.identity import Match
from campaign.records.importing import ImportOptions, Proposal
from campaign.records.sheets import SheetRoster, Values, power_in
from campaign.store.bulk import Known


class Review:
    """A change that the GM has not yet seen counts as accepted, so that planning can go on."""

    def __init__(
        self, roster: SheetRoster, options: ImportOptions, army_names: dict[str, str]
    ) -> None:
        self.proposals: dict[Proposal, bool | None] = {}
        self._roster = roster
        self._options = options
        self._army_names = army_names

    def accepts_row(self, match: Match, what: str, values: Values) -> bool:
        """`what` is "add" or "revive"."""
        return not self._options.review or self._put(match, what, "name", None, values, {}, values)

    def accepted(self, match: Match, known: Known, changes: Values) -> Values:
        if not self._options.review:
            return changes
        kept: Values = {}
        for name, value in changes.items():
            now = known.current | kept
            old, new = (self._army_names[it] if name == "army" else it for it in (now[name], value))
            if self._put(match, name, name, old, new, now, now | {name: value}):
                kept[name] = value
        return kept

    def accepts_removal(self, known: Known) -> bool:
        if not self._options.review:
            return True
        power = power_in(self._roster.rules, known.values)
        return self._verdict(
            Proposal(
                file=self._roster.digest,
                cell="",
                kind=known.kind,
                army=self._army_names[known.army],
                name=known.name,
                what="remove",
                power=(power, power * 0) if known.kind == "unit" else None,
            )
        )

    def _put(
        self, match: Match, what: str, field: str, old: object, new: object, *states: Values
    ) -> bool:
        before, after = (power_in(self._roster.rules, it) for it in states)
        row = match.row
        return self._verdict(
            Proposal(
                file=self._roster.digest,
                cell=row.cell(field),
                kind=row.kind,
                army=row.army,
                name=match.known.name if match.known else row.name,
                what=what,
                before=old,
                after=new,
                power=(before, after) if before != after else None,
            )
        )

    def _verdict(self, proposal: Proposal) -> bool:
        self.proposals[proposal] = self._options.verdicts.get(proposal)
        return self.proposals[proposal] is not False
