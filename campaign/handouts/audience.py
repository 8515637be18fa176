"""Who a handout is for, and which battles and armies they know of.

A reader knows what they knew at the time, so today's factions never decide anything in the past.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from math import inf
from typing import NamedTuple, cast

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.text import clean_name
from campaign.battles import stored
from campaign.battles.records import BattleRecord
from campaign.handouts.records import Audience, Emblem, Everyone, Reader, Secret
from campaign.members import names
from campaign.members.players import players, players_armies, step_when_gone
from campaign.rules.forces import SIDES, Banner, Opening, Side
from campaign.store.open_battle import open_battle
from campaign.store.tables.battles import Battle, BattleArmy
from campaign.store.tables.roster import Allegiance, Army, Hero, Unit
from campaign.store.tables.sieges import Siege, SiegeArmy
from campaign.store.transaction import Reading

TODAY = inf
"""Later than every step."""


class Witness(NamedTuple):
    """An army, with its uid, or a faction."""

    name: str
    army: str | None = None
    until: float = inf
    """An army that has left the roster learns nothing after this step."""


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
        self.renamings = names.renamings(tx)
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
        """The faction of an army at the moment that it entered the open battle.

        An army that came late may have changed faction since the battle began, and its banner shows
        that. But the banner cannot simply be trusted: it keeps the old name of a renamed faction.
        """
        later = (fold(it.joined) for it in self.moves(army) if it.step > began)
        named = fold(banner_faction or "")
        return named if named and named in later else self.faction_at(army, began)

    def heirs(self, army: str, step: float) -> set[str]:
        """Who else now knows what this army knew at that step.

        These are the factions that it has joined since, unless joining was a change of side. If it
        had no faction, a friendly army that it was merged into also counts.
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


class Knowledge:
    """What one audience knows. Armies are given by uid, and battles by number."""

    def __init__(self, tx: Reading, reader: Reader, gm: bool) -> None:
        self.tx = tx
        self.audience, self._witnesses = witnesses_of(tx, reader, gm)
        self.is_everyone = self.audience.view == "all"
        self.emblems: dict[str, Emblem] = {}
        """Those already made, by an army's uid or a faction's name: a picture is large."""
        self._records: dict[int, BattleRecord] = {}
        if self.audience.view == "players":
            self._keep_enemies_apart()

    def sides_in(self, number: int) -> tuple[Side, ...]:
        """The sides that they see in full; none, in a battle that they had no part in."""
        return SIDES if self.is_everyone else self._sides(self._lineup(number))

    def sides_in_opening(self, opening: Opening) -> tuple[Side, ...]:
        armies = [
            Enlisted(banner.uid, side, self.allegiances.faction_at(banner.uid, TODAY))
            for side in SIDES
            for banner in opening.force(side).armies
            if banner.uid
        ]
        return SIDES if self.is_everyone else self._sides(Lineup(TODAY, armies))

    @cached_property
    def battles(self) -> dict[int, Lineup]:
        """The finished battles that they know of, in the order entered."""
        return {number: it for number, it in self._finished.items() if self.sides_in(number)}

    @cached_property
    def foes(self) -> list[str]:
        """The armies that they have met and do not see in full, in the order first met."""
        met = [army for army in self.armies if self.meetings(army) and not self.is_friend(army)]
        return sorted(met, key=lambda army: self.battles[self.meetings(army)[0]].step)

    def battle_record(self, number: int) -> BattleRecord:
        """In full, so for the modules of this package alone."""
        if number not in self._records:
            battle = self.tx.session.get_one(Battle, number)
            self._records[number] = stored.stored_record(self.tx, battle)
        return self._records[number]

    def number_for(self, number: int) -> int:
        """A player's battles are counted afresh, since gaps would tell of battles unheard of."""
        if self.is_everyone:
            return number
        return 1 + bisect_left(self._numbers, number)

    def meetings(self, army: str) -> Sequence[int]:
        """The battles, of those that they know, in which the army took part."""
        return self._meetings.get(army, ())

    def faction_last_seen(self, army: str) -> str:
        """Its name, folded. An army that they have never met is being seen now."""
        met = [it for number in self.meetings(army)[-1:] for it in self.battles[number].armies]
        today = self.allegiances.faction_at(army, TODAY)
        return next((it.faction for it in reversed(met) if it.army == army), today)

    def name_of(self, army: str, never_met: str = "") -> str:
        """Today's for a friend; else the last by which they knew it."""
        if self.is_friend(army):
            return self.armies[army].name
        known = [(it.step, it.name) for it in self.allegiances.moves(army) if self.knows_move(it)]
        for number in self.meetings(army)[-1:]:
            banners = [banner for _side, banner in banners_of(self.battle_record(number))]
            known += [(int(self.battles[number].step), it.name) for it in banners if it.uid == army]
        return max(known, default=(0, never_met))[1]

    def faction_name(self, name: str) -> str:
        """Given today's name: the same for a friend's faction; else the last that they knew."""
        key, allegiances = fold(name), self.allegiances
        if self.is_everyone or not allegiances.renamings:
            return name
        members = (it for it in self.armies.values() if fold(it.faction) == key and not it.gone)
        is_own = any(key in self._own(it, TODAY) for it in self._witnesses)
        if is_own or any(self.is_friend(it.uid) for it in members):
            return name
        moves = (it for it in allegiances.all_moves() if key in (fold(it.left), fold(it.joined)))
        met = [it.step for it in self.battles.values() if key in (of.faction for of in it.armies)]
        met += [it.step for it in moves if self.knows_move(it)]
        return allegiances.former_name(name, max(met, default=TODAY))

    def knows_move(self, move: FactionMove) -> bool:
        """A change of faction is known to the side that is left, and to the one that is joined."""
        return any(self.is_friend(move.army, step) for step in (move.step - 1, move.step))

    def is_ours(self, army: str, step: float = TODAY) -> bool:
        """Whether it was the reader's own army then, or in the reader's faction."""
        belongs_to = self._belongs_to(army, step)
        return any(not belongs_to.isdisjoint(self._own(it, step)) for it in self._witnesses)

    def is_friend(self, army: str, step: float = TODAY) -> bool:
        """Whether they saw it in full then: it was theirs, or their ally when they last met."""
        if self.is_everyone or self.is_ours(army, step):
            return True
        met = next((it for it in self.meetings(army)[::-1] if self.battles[it].step <= step), None)
        if met is None:
            return False
        then, allegiances = self.battles[met], self.allegiances
        quarrels = (it for it in self._unfinished if then.step < it.step <= step)
        if any(self._is_against(army, it) for it in quarrels):
            return False

        def is_still_allied(witness: Witness) -> bool:
            """An alliance ends when either party moves to another faction."""
            own = filter(allegiances.is_change_of_side, allegiances.moves(witness.army or ""))
            return (
                step <= witness.until
                and _last_side(then, army) in self._sides_of(witness, then)
                and not any(then.step < it.step <= step for it in (*allegiances.moves(army), *own))
            )

        return any(map(is_still_allied, self._witnesses))

    def knows_purses(self, armies: Iterable[Army]) -> set[str]:
        """Of the armies in one handout, those whose purses it may show.

        A purse is secret from other factions, so a handout of every side shows purses only when all
        its armies are of one faction.
        """
        sides = {army.uid: fold(army.faction) or army.uid for army in armies}
        if self.audience.gm:
            return set(filter(self.is_friend, sides))
        if self.is_everyone:
            return set(sides) if len(set(sides.values())) == 1 else set()
        return set(filter(self.is_ours, sides))

    def secrets_of(self, named: Iterable[tuple[str | None, str | None]]) -> list[Secret]:
        """`named` gives the uid and the name of each army, unit or hero that is shown in full."""
        secrets = self._secrets
        return [Secret(name, secrets[uid]) for uid, name in named if name and uid in secrets]

    @cached_property
    def armies(self) -> dict[str, Army]:
        """All of them, known or not, and removed ones too."""
        return {it.uid: it for it in self.tx.rows(Army)}

    @cached_property
    def allegiances(self) -> Allegiances:
        return Allegiances(self.tx, self.armies.values(), self._finished.values())

    def _keep_enemies_apart(self) -> None:
        """No handout is for two players' armies at war. One that is gone is only left out."""
        living = players_armies(self.tx)
        for one, other in combinations(living, 2):
            if self._are_enemies(one, other):
                raise Refusal(
                    _(
                        "{one} and {other} are both the players', and are enemies, so no one "
                        "handout suits them all. Choose a reader with --for, or write each "
                        "army's own with: campaign report players FOLDER. If one is not theirs: "
                        "campaign army edit ARMY --no-player",
                        one=one.name,
                        other=other.name,
                    )
                )
        self._witnesses = [
            it
            for it in self._witnesses
            if not (it.army and any(self._are_enemies(self.armies[it.army], of) for of in living))
        ]

    def _are_enemies(self, one: Army, other: Army) -> bool:
        if one.faction and fold(one.faction) == fold(other.faction):
            return False

        def sides(lineup: Lineup) -> set[Side | None]:
            return {_last_side(lineup, one.uid), _last_side(lineup, other.uid)}

        latest_first = [*self._playing, *reversed(self._finished.values())]
        last_shared = next((it for it in map(sides, latest_first) if None not in it), set())
        return set(SIDES) in (last_shared, *map(sides, self._open_sieges))

    def _sides(self, lineup: Lineup) -> tuple[Side, ...]:
        seen = {side for it in self._witnesses for side in self._sides_of(it, lineup)}
        return tuple(side for side in SIDES if side in seen)

    def _sides_of(self, witness: Witness, lineup: Lineup) -> tuple[Side, ...]:
        own, heirs = self._own(witness, lineup.step), self.allegiances.heirs
        armies = {side: [it for it in lineup.armies if it.side == side] for side in SIDES}
        turncoats = set.intersection(*({it.army for it in armies[side]} for side in SIDES))

        def fought(side: Side) -> bool:
            return _last_side(lineup, witness.army) == side

        def had_a_member(side: Side) -> bool:
            return any(it.faction in own and it.army not in turncoats for it in armies[side])

        def joined_whole(side: Side) -> bool:
            joined = [not own.isdisjoint(heirs(it.army, lineup.step)) for it in armies[side]]
            return bool(joined) and all(joined)

        # In this order: where a faction fights itself, the other half is an army's enemy.
        for test in (fought, had_a_member, joined_whole):
            if sides := tuple(filter(test, SIDES)):
                return sides
        return ()

    def _is_against(self, army: str, lineup: Lineup) -> bool:
        own, side = self._sides(lineup), _last_side(lineup, army)
        return bool(own) and side is not None and side not in own

    def _own(self, witness: Witness, step: float) -> set[str]:
        if not witness.army:
            return {fold(witness.name)}
        if witness.until == TODAY:
            return self._belongs_to(witness.army, step)
        # An army that is gone never saw the inside of one that took it in.
        faction = self.allegiances.faction_at(witness.army, step) if step <= witness.until else ""
        return {witness.army, faction} - {""}

    def _belongs_to(self, army: str, step: float) -> set[str]:
        """The army itself, its faction then, and the heirs to that part of its past."""
        allegiances = self.allegiances
        return {army, allegiances.faction_at(army, step), *allegiances.heirs(army, step)} - {""}

    def _lineup(self, number: int) -> Lineup:
        """Only a finished battle has its armies in a table. Another has them in its record."""
        if number in self._finished:
            return self._finished[number]
        step = self.tx.session.get_one(Battle, number).step
        armies = [
            Enlisted(it.uid, side, self.allegiances.faction_on_arrival(it.uid, it.faction, step))
            for side, it in banners_of(self.battle_record(number))
            if it.uid
        ]
        return Lineup(step, armies)

    @cached_property
    def _finished(self) -> dict[int, Lineup]:
        session, armies = self.tx.session, defaultdict(list)
        rows = select(BattleArmy.battle_id, Army.uid, BattleArmy.side, BattleArmy.faction)
        for number, uid, side, faction in session.exec(
            rows.join(Army).order_by(col(BattleArmy.id))
        ):
            armies[number].append(Enlisted(uid, cast(Side, side), fold(faction)))
        finished = select(Battle.id, Battle.step).where(Battle.state == "finished")
        steps = session.exec(finished.order_by(col(Battle.step), col(Battle.id)))
        return {number: Lineup(step, armies[number]) for number, step in steps}

    @cached_property
    def _unfinished(self) -> list[Lineup]:
        """Sieges and the open battle, which make an enemy of an ally before any battle is over."""
        return self._sieges() + self._playing

    @cached_property
    def _playing(self) -> list[Lineup]:
        return [self._lineup(it.id) for it in [open_battle(self.tx.session)] if it]

    @cached_property
    def _open_sieges(self) -> list[Lineup]:
        return self._sieges(col(Siege.state) == "open", col(SiegeArmy.present).is_(True))

    def _sieges(self, *conditions: ColumnElement[bool]) -> list[Lineup]:
        sieges = defaultdict(list)
        rows = select(Siege.step, Army.uid, SiegeArmy.side).select_from(SiegeArmy)
        for step, uid, side in self.tx.session.exec(rows.join(Siege).join(Army).where(*conditions)):
            faction = self.allegiances.faction_at(uid, step)
            sieges[step].append(Enlisted(uid, cast(Side, side), faction))
        return [Lineup(*siege) for siege in sieges.items()]

    @cached_property
    def _numbers(self) -> list[int]:
        return sorted(self.battles)

    @cached_property
    def _meetings(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, lineup in self.battles.items():
            for army in dict.fromkeys(it.army for it in lineup.armies):
                found[army].append(number)
        return found

    @cached_property
    def _secrets(self) -> dict[str | None, str]:
        return {
            uid: secret
            for table in ((Army, Unit, Hero) if self.audience.gm else ())
            for uid, secret in self.tx.session.exec(
                select(table.uid, table.secret).where(table.secret != "")
            )
        }


def unknown_to_them(fact: str) -> Refusal:
    way_out = _("Choose another reader with --for, or see every side with --all or --gm.")
    return Refusal(f"{fact} {way_out}")


def banners_of(battle: BattleRecord) -> list[tuple[Side, Banner]]:
    """Those that left the field early, then those that stayed."""
    stayed = [(side, army) for side in SIDES for army in battle.force(side).armies]
    return [(it.side, it.army) for it in battle.withdrawals] + stayed


def _last_side(lineup: Lineup, army: str | None) -> Side | None:
    """An army that changed sides during a battle is listed on both."""
    return next((it.side for it in reversed(lineup.armies) if it.army == army), None)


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
    armies, faction = names.living_armies(tx), names.faction_named(tx, clean_name(reader))
    if faction and not names.army_named(tx, reader):
        return Witness(faction.name)
    name, own = names.army_or_faction(tx, reader)
    if not own:
        raise names.no_army_or_faction(armies, reader, _("See them all: campaign army list"))
    return Witness(name, own[0].uid if own[0].name == name else None)
