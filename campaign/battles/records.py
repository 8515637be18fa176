"""A battle as it is on record. All of it comes from what was stored, none from today's armies."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from campaign.base.i18n import pgettext
from campaign.base.immutable import immutable
from campaign.members.records import Amendment
from campaign.rules.battle.aftermath import Aftermath
from campaign.rules.battle.engine import Entry, offered_bennies
from campaign.rules.battle.events import (
    AFTER_THE_FIGHTING,
    ArmyWithdrew,
    EffectRolled,
    Ended,
    Event,
    HeroJoined,
    MissionWaived,
    MoraleRolled,
    RecoveryRolled,
    Reinforced,
    RoundBegan,
    TokensChanged,
    TokensLost,
)
from campaign.rules.battle.heroes import open_choices
from campaign.rules.battle.leading import ManoeuvreChoice, choices, undecided
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import due
from campaign.rules.battle.state import Awaited, State
from campaign.rules.dice import Check
from campaign.rules.forces import SIDES, Fighter, Force, Forces, Opening, Side
from campaign.rules.labels import matchup
from campaign.rules.ruleset import Fate, Rules

if TYPE_CHECKING:
    from campaign.story.news import News


BattleState = Literal["open", "decided", "finished", "aborted"]
TieBreak = Literal["critical", "total", "tokens", "tie"]


class Round(NamedTuple):
    """A round's events, then what the GM did before the next. Round 0 is before the first."""

    number: int
    events: tuple[Event, ...]


@immutable(kw_only=True)
class BattleRecord:
    number: int
    state: BattleState
    name: str
    place: str
    date: str
    day: int | None = None
    when: str = ""
    """The date to print: its day in the calendar, or else the text as typed."""
    seed: int | None
    rules: Rules
    opening: Opening
    events: tuple[Event, ...]
    awaiting: Awaited | None
    aftermath: Aftermath | None
    """What `finish` will do, while the battle is decided; what it did, once finished.

    After an amendment, it holds the corrected figures.
    """
    amendments: tuple[Amendment, ...] = ()
    corrected_forces: Forces | None = None
    history_only: bool = False
    """Recorded when its losses and missions were already in the roster."""
    toll: "News | None" = None
    """Its wounded and prisoners, where the clock runs. Only the battle commands fill it in."""
    sat_out: tuple[Fighter, ...] = ()
    """The players' heroes who were left out of an automatic battle. Only `fight` fills it in."""

    @property
    def struck_out(self) -> bool:
        return any(amendment.kind == "struck" for amendment in self.amendments)

    @property
    def later_stories(self) -> list[str]:
        """The lines that the GM added once it was on record."""
        return [str(it.after) for it in self.amendments if it.kind == "story"]

    @property
    def recorded(self) -> bool:
        """Fought without the tool, so it has no rounds."""
        return self.ending is not None and self.ending.reason == "recorded"

    @property
    def counts_mission(self) -> bool:
        waived = any(isinstance(event, MissionWaived) for event in self.events)
        rulings = [bool(it.after) for it in self.amendments if it.kind == "counts"]
        return rulings[-1] if rulings else self.opening.counts_mission and not waived

    @property
    def forces(self) -> Forces:
        return Forces(self.force("attacker"), self.force("defender"))

    @cached_property
    def ending(self) -> Ended | None:
        return next((event for event in self.events if isinstance(event, Ended)), None)

    @property
    def winner(self) -> Side | None:
        return self.ending.winner if self.ending else None

    def fate(self, side: Side) -> Fate | None:
        return self.ending.fate(side) if self.ending else None

    @property
    def last_morale_rolls(self) -> list[Check]:
        """Of each side that rolled."""
        rolls = {it.side: it.check for it in self.events if isinstance(it, MoraleRolled)}
        return list(rolls.values())

    @property
    def tie_break(self) -> TieBreak | None:
        """What decided who broke, where both sides failed morale and that ended the battle."""
        reason = self.ending.reason if self.ending else None
        if reason not in ("worse-roll", "both-broke") or self.rules.morale.both_fail != "worse":
            return None
        first, second = self.last_morale_rolls
        if first.critical or second.critical:
            return "critical"
        if first.total != second.total:
            return "total"
        return "tokens" if reason == "worse-roll" else "tie"

    @cached_property
    def withdrawals(self) -> tuple[ArmyWithdrew, ...]:
        return tuple(event for event in self.events if isinstance(event, ArmyWithdrew))

    def side_name(self, side: Side, after_round: int = -1) -> str:
        """As the battle began; or after a round, when some of its armies may have left."""
        if self.corrected_forces:
            name = self.corrected_forces.side(side).name
            if name != replace(self, corrected_forces=None).force(side).name:
                return name  # A correction has left out an army that the side was named after.
        names = (
            it.side_name for it in self.withdrawals if it.side == side and it.round <= after_round
        )
        return [self.opening.force(side).name, *names][-1]

    def final_name(self, side: Side) -> str:
        return self.side_name(side, self.rounds_fought)

    def force(self, side: Side) -> Force:
        """Everyone who took the field, latecomers too, each as they arrived.

        An army that withdrew is left out with its troops, which lost nothing. Its heroes stay.
        """
        if self.corrected_forces:
            return self.corrected_forces.side(side)
        force = self.opening.force(side)
        for event in self.events:
            if isinstance(event, Reinforced) and event.side == side:
                armies = tuple(dict.fromkeys((*force.armies, event.army)))
                force = replace(force, armies=armies, troops=force.troops + event.troops)
            elif isinstance(event, HeroJoined) and event.side == side:
                if not any(map(event.hero.is_same, (force.commander, *force.heroes))):
                    force = replace(force, heroes=(*force.heroes, event.hero))
            elif isinstance(event, ArmyWithdrew) and event.side == side:
                force = force.without(event.army)
        return force

    def tokens(self, side: Side, after_round: int | None = None) -> int:
        """Left on the field: now, or after a round and the GM's orders that followed it."""
        tokens = self.opening.tokens(side)
        for event in self.events:
            if after_round is not None and event.round > after_round:
                break
            if isinstance(event, TokensLost):
                tokens = event.attacker_tokens if side == "attacker" else event.defender_tokens
            elif (
                isinstance(event, TokensChanged | Reinforced | ArmyWithdrew) and event.side == side
            ):
                tokens = event.tokens
        return tokens

    def tokens_had(self, side: Side, after_round: int) -> int:
        """Those left and those lost: the opening ones, with all that came or withdrew since."""
        had = self.opening.tokens(side)
        for event in self.events:
            if event.round > after_round:
                break
            if isinstance(event, TokensChanged | Reinforced | ArmyWithdrew) and event.side == side:
                had += event.change if isinstance(event, ArmyWithdrew) else max(event.change, 0)
        return had

    @property
    def recovery_dice_left(self) -> int:
        """Once the fighting is over. It is read from the events, so it needs no replay."""
        if self.recorded or not (self.rules.aftermath.losses and self.rules.aftermath.recovery):
            return 0
        left = 0
        for event in self.events:
            if isinstance(event, TokensLost):
                left += event.attacker_lost + event.defender_lost
                left -= event.attacker_returned + event.defender_returned
            elif isinstance(event, TokensChanged):
                left += max(-event.change, 0)
            elif isinstance(event, RecoveryRolled):
                left -= 1
        return left

    @cached_property
    def rounds_fought(self) -> int:
        return sum(isinstance(event, RoundBegan) for event in self.events)

    @property
    def prelude(self) -> tuple[Event, ...]:
        return self._during(0)

    @property
    def rounds(self) -> tuple[Round, ...]:
        return tuple(Round(it, self._during(it)) for it in range(1, self.rounds_fought + 1))

    @property
    def after_the_fighting(self) -> tuple[Event, ...]:
        return tuple(event for event in self.events if isinstance(event, AFTER_THE_FIGHTING))

    def _during(self, number: int) -> tuple[Event, ...]:
        return tuple(
            event
            for event in self.events
            if event.round == number and not isinstance(event, AFTER_THE_FIGHTING)
        )


@immutable(kw_only=True)
class BattleSummary:
    number: int
    state: BattleState
    name: str
    place: str
    date: str
    when: str = ""
    attacker: str
    defender: str
    winner: Side | None
    struck_out: bool


@immutable(kw_only=True)
class Setup:
    """A battle as the GM asked for it, before any name in it is looked up."""

    attacker: str
    defender: str
    attacker_conditions: tuple[str, ...] = ()
    defender_conditions: tuple[str, ...] = ()
    attacker_allies: tuple[str, ...] = ()
    defender_allies: tuple[str, ...] = ()
    commanders: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    with_heroes: tuple[str, ...] = ()
    no_mission: bool = False
    siege_goes_on: bool = False
    elsewhere: bool = False
    rules: tuple[str, ...] = ()
    name: str = ""
    place: str = ""
    date: str = ""


@immutable(kw_only=True)
class Position:
    battle: BattleRecord
    state: State
    version: int
    """Differs once any move has been made or taken back."""
    benny: Awaited | None
    """The roll that a Benny would buy, where one could help."""
    played: tuple[Entry, ...] = ()
    """What the last command added to the record."""
    withdrawn: tuple[Entry, ...] = ()
    """What the last command took back."""

    @property
    def happened(self) -> tuple[Event, ...]:
        return tuple(event for entry in self.played for event in entry.events)

    @property
    def ended_now(self) -> bool:
        """Whether it was the last command that ended the fighting."""
        return any(isinstance(event, Ended) for event in self.happened)

    @cached_property
    def due(self) -> tuple[Awaited, ...]:
        return due(self.state)

    @cached_property
    def bennies(self) -> tuple[Awaited, ...]:
        """Every Benny that could help someone at the table."""
        return offered_bennies(self.state)

    @cached_property
    def swaps(self) -> list[EffectRolled]:
        """The battle effects that someone at the table may swap for a bonus that differs."""
        rules = self.state.rules
        bonus = ("battle", rules.support.raise_bonus)
        return [
            it
            for it in open_choices(self.state)
            if it.side != self.state.delegated
            and (rules.effects[it.effect].affects, rules.effects[it.effect].amount) != bonus
        ]

    @cached_property
    def choosers(self) -> dict[Roller, tuple[ManoeuvreChoice, ...]]:
        """The players who have no order yet this round, with what they could lead."""
        found = {}
        for side in SIDES:
            own = self.state.side(side)
            for hero in undecided(self.state, side):
                if own.fighter(hero).player and (options := choices(self.state, side, hero)):
                    found[Roller(side, hero)] = options
        return found


def battle_state_name(state: BattleState) -> str:
    return {
        "open": pgettext("battle", "open"),
        "decided": pgettext("battle", "decided"),
        "finished": pgettext("battle", "finished"),
        "aborted": pgettext("battle", "aborted"),
    }[state]


def battle_title(battle: BattleRecord) -> str:
    return battle.name or matchup(battle.side_name("attacker"), battle.side_name("defender"))
