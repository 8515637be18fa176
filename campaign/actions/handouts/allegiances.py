"""Which faction each army was in at any step, and which of its moves were changes of side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import inf
from typing import NamedTuple

from sqlmodel import col, select

from campaign.rules.forces import Side
from campaign.store import factions
from campaign.store.tables.roster import Allegiance, Army
from campaign.store.transaction import Reading
from campaign.text import fold


class Enlisted(NamedTuple):
    """An army in a battle, with the folded name of the faction that it was in then."""

    army: str
    side: Side
    faction: str


class Lineup(NamedTuple):
    step: float
    armies: Sequence[Enlisted]


class FactionMove(NamedTuple):
    """`left` and `joined` are names of factions, or empty. `name` is the army's, then."""

    step: int
    day: int | None
    army: str
    name: str
    left: str
    joined: str


class Allegiances:
    """Armies are given by uid, and factions by folded name."""

    def __init__(self, tx: Reading, armies: Iterable[Army], battles: Iterable[Lineup]) -> None:
        self._merged_into = {it.uid: tx.army(it.merged_into).uid for it in armies if it.merged_into}
        self._battles_of: dict[str, list[Lineup]] = defaultdict(list)
        for battle in battles:
            for it in battle.armies:
                self._battles_of[it.army].append(battle)
        self._moves: dict[str, list[FactionMove]] = defaultdict(list)
        rows = select(Allegiance, Army.uid).join(Army).order_by(col(Allegiance.id))
        for row, army in tx.session.exec(rows):
            moves = self._moves[army]
            left = moves[-1].joined if moves else ""
            if fold(left) != fold(row.faction):
                moves.append(FactionMove(row.step, row.day, army, row.name, left, row.faction))
        self.renamings = factions.renamings(tx)
        self.is_change_of_side = cache(self._is_change_of_side)

    def moves(self, army: str) -> Sequence[FactionMove]:
        return self._moves.get(army, ())

    def all_moves(self) -> Iterator[FactionMove]:
        return (move for moves in self._moves.values() for move in moves)

    def faction_at(self, army: str, step: float) -> str:
        return next((fold(it.joined) for it in reversed(self.moves(army)) if it.step <= step), "")

    def former_name(self, faction: str, step: float) -> str:
        """What the faction that has this name today was called at that step."""
        for renamed, old, new in reversed(self.renamings):
            if renamed > step and fold(new) == fold(faction):
                faction = old
        return faction

    def faction_on_arrival(self, army: str, banner_faction: str | None, began: int) -> str:
        """In an open battle. A latecomer may have moved since it began, and its banner says so;
        but a banner keeps the old name of a faction that has been renamed.
        """
        later = (fold(it.joined) for it in self.moves(army) if it.step > began)
        named = fold(banner_faction or "")
        return named if named and named in later else self.faction_at(army, began)

    def heirs(self, army: str, step: float) -> set[str]:
        """Those to whom the army has since given what it knew then: the factions that it joined
        with no change of side and, if it had no faction, a friendly army that took it in.
        """
        found: set[str] = set()
        for move in (it for it in self.moves(army) if it.step > step):
            if self.is_change_of_side(move):
                return found
            found.add(fold(move.joined))
        into = self._merged_into.get(army)
        if into and not self.faction_at(army, step):
            faction = self.faction_at(into, inf)
            if not any(
                it.army == into or (faction and it.faction == faction)
                for it in self._foes(army, inf)
            ):
                found |= {into, self.faction_at(into, step), *self.heirs(into, step)} - {""}
        return found

    def _is_change_of_side(self, move: FactionMove) -> bool:
        """False where the GM only names a side late, or gives a whole faction a new name."""
        if not move.joined or self._had_fought(move):
            return True
        left, joined = fold(move.left), fold(move.joined)
        members = {it.army for it in self.all_moves() if left and fold(it.joined) == left}
        return not all(
            any((fold(it.left), fold(it.joined)) == (left, joined) for it in self.moves(army))
            for army in members
        )

    def _had_fought(self, move: FactionMove) -> bool:
        """Whether it had faced the faction that it joins, or an army that is in it by then."""
        return any(
            fold(move.joined) in (foe.faction, self.faction_at(foe.army, move.step))
            for foe in self._foes(move.army, move.step)
        )

    def _foes(self, army: str, before_step: float) -> Iterator[Enlisted]:
        for battle in (it for it in self._battles_of[army] if it.step < before_step):
            own = {it.side for it in battle.armies if it.army == army}
            yield from (it for it in battle.armies if own != {it.side} and it.army != army)
