"""Asking the odds of a battle, open or only thought of. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import replace

from campaign.base.counts import MAX_SOLDIERS, parse_whole, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.base.text import excerpt
from campaign.battles.names import find_side, pick
from campaign.battles.play import OpenBattle
from campaign.battles.records import Setup
from campaign.battles.setup import muster, rules_for
from campaign.rules.battle import engine
from campaign.rules.battle.moves import ChangeCondition, OrderHero
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, Opening, Side, Troop, resized
from campaign.rules.notation import parse_condition, parse_passing_foe
from campaign.rules.odds.forecast import (
    BESIDE_A_TABLE,
    IN_PASSING,
    THOROUGH,
    Forecast,
    Needed,
    WinChances,
    by_token,
    forecast,
    troops_needed,
    unseen,
)
from campaign.rules.odds.solvers import Progress
from campaign.rules.ruleset import Rules
from campaign.store.open_battle import open_battle
from campaign.store.transaction import Campaign, Reading, reading


@immutable(kw_only=True)
class Questions:
    """What the GM typed beside the set-up."""

    soldiers: Sequence[str] = ()
    by_token: bool = False
    how_many: str | None = None
    side: str | None = None
    chance: str = "50"
    without_players: bool = False
    """Whether the odds of an automatic battle are wanted too."""


@immutable()
class WithoutPlayers:
    """The battle as `fight` would have it."""

    sitting_out: tuple[Fighter, ...]
    chances: WinChances


@immutable(kw_only=True)
class Odds:
    state: State
    is_open: bool
    forecast: Forecast
    by_token: tuple[WinChances, ...]
    needed: Needed | None
    without_players: WithoutPlayers | None


def get_odds(
    campaign: Campaign, setup: Setup, questions: Questions, progress: Progress = unseen
) -> Odds:
    """With no sides named, those of the open battle."""
    is_open, mustered = not setup.attacker, None
    with reading(campaign) as tx:
        if is_open:
            state = _open_battle(tx, setup, questions)
        else:
            mustered, rules = muster(tx, setup), rules_for(tx, setup)
            opening = _with_soldiers(rules, mustered.opening, questions.soldiers)
            mustered, state = replace(mustered, opening=opening), engine.begin(rules, opening)
    effort = BESIDE_A_TABLE if questions.by_token else THOROUGH
    present, needed = forecast(state, progress=progress, effort=effort), None
    if questions.how_many is not None:
        like = _troop_like(state, questions.how_many)
        weaker = min(SIDES, key=lambda side: present.side(side).wins)
        side = find_side(state, questions.side) if questions.side else _owner(state, like) or weaker
        wanted = read_count(questions.chance.rstrip("% "), _("Chance"), 1, 99) / 100
        needed = troops_needed(state, is_open, side, like, wanted, progress)
    rows = by_token(state, is_open, progress) if questions.by_token and not state.ending else ()
    table = tuple(present.chances if it.tokens == present.chances.tokens else it for it in rows)
    automatic = None
    if questions.without_players and mustered and mustered.sitting_out:
        alone = engine.begin(state.rules, mustered.without_players())
        effort = IN_PASSING if questions.by_token else THOROUGH
        automatic = WithoutPlayers(mustered.sitting_out, forecast(alone, effort=effort).chances)
    return Odds(
        state=state,
        is_open=is_open,
        forecast=present,
        by_token=table,
        needed=needed,
        without_players=automatic,
    )


def _open_battle(tx: Reading, setup: Setup, questions: Questions) -> State:
    """Its what-ifs are the orders that the GM could give now."""
    if not open_battle(tx.session):
        raise Refusal(_("No battle is open. Name two sides: campaign odds ATTACKER DEFENDER"))
    state = OpenBattle(tx).state
    if setup.rules:
        raise Refusal(
            _(
                "An open battle keeps the rules that it began with. To ask about other rules, name "
                "two sides: campaign odds ATTACKER DEFENDER --rules PRESET"
            )
        )
    rest = replace(setup, attacker_conditions=(), defender_conditions=(), without=())
    if questions.soldiers or rest != Setup(attacker="", defender=""):
        raise Refusal(
            _(
                "An open battle's sides are set. Ask with -a, -d, --without HERO, --by-token "
                "or --how-many, or name two sides for another battle."
            )
        )
    for side, typed in zip(
        SIDES, (setup.attacker_conditions, setup.defender_conditions), strict=True
    ):
        for text in typed:
            order = ChangeCondition(side, parse_condition(state.rules, text), "set")
            state, _events = engine.apply(state, order)
    for name in setup.without:
        heroes = {side: state.side(side).force.heroes for side in SIDES}
        hero = pick(heroes["attacker"] + heroes["defender"], name)
        side = next(it for it in SIDES if hero in heroes[it])
        state, _events = engine.apply(
            state, OrderHero(side, heroes[side].index(hero), resting=True)
        )
    return state


def _with_soldiers(rules: Rules, opening: Opening, typed: Sequence[str]) -> Opening:
    sizes: dict[Troop, int] = {}
    for text in typed:
        name, _equals, count = (part.strip() for part in text.rpartition("="))
        if not name or (number := parse_whole(count)) is None:
            raise Refusal(
                _(
                    '"{text}" is not a number of soldiers. Write "Guard=600", "Guard=+200" or '
                    '"Guard=-100".',
                    text=excerpt(text),
                )
            )
        troop = pick(opening.attacker.troops + opening.defender.troops, name)
        size = number if count[0].isdigit() else sizes.get(troop, troop.soldiers) + number
        sizes[troop] = read_count(size, troop.name, 0, MAX_SOLDIERS)

    def as_asked(troop: Troop) -> Troop:
        return resized(rules, troop, sizes.get(troop, troop.soldiers))

    attacker, defender = (
        replace(force, troops=tuple(map(as_asked, force.troops)))
        for force in (opening.attacker, opening.defender)
    )
    return engine.deploy(rules, attacker, defender)


def _troop_like(state: State, typed: str) -> Troop:
    """A unit on the field, or a kind of troop as for a passing foe."""
    troops = state.attacker.force.troops + state.defender.force.troops
    if "/" in typed or any(fold(troop.name) == fold(typed) for troop in troops):
        return pick(troops, typed)
    return parse_passing_foe(state.rules, f"?: 1 {typed}")[1][0]


def _owner(state: State, troop: Troop) -> Side | None:
    return next((side for side in SIDES if troop in state.side(side).force.troops), None)
