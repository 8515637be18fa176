"""The open battle: what just happened, and what the table is waiting for."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed, signed
from campaign.battles import menu, show
from campaign.battles.awaited import ask_briefly, benny_offer, roll_request, roller_name, who_rolls
from campaign.battles.records import Position
from campaign.battles.show import SIDE_STYLE
from campaign.battles.telling import recovery_summary, tell
from campaign.rules import labels
from campaign.rules.battle import events, moves
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import awaiting
from campaign.rules.battle.state import Awaited, State
from campaign.rules.forces import SIDES, Side, is_incapacitated
from campaign.terminal.output import Block, Grid, Line, heading, hint

_WIDEST_NAME = 24


class Shown:
    """What the table has been told already, so that a conversation does not repeat itself."""

    def __init__(self) -> None:
        self._last: dict[Hashable, object] = {}

    def is_news(self, about: Hashable, value: object = True) -> bool:
        """Whether it differs from what was last shown about this. It then counts as shown."""
        before, self._last[about] = self._last.get(about), value
        return value != before


def so_far(position: Position) -> Iterator[Block]:
    yield from show.whole_battle(position.battle)
    if not position.state.ending:
        yield ""
        yield from standing(position.state)


def standing(state: State) -> Iterator[Block]:
    """Everyone's wounds, Fatigue and Bennies, and the conditions, as they are now."""
    rows = []
    for side in SIDES:
        force = state.side(side).force
        for place, it in [(None, force.commander), *enumerate(force.heroes)]:
            doing = _doing(state, Roller(side, place))
            name = labels.character_name(it.name)
            rows.append((name, force.name, doing, it.wounds, it.fatigue or None, it.bennies))
    yield Grid([_("Hero"), _("Side"), "", _("Wounds"), _("Fatigue"), _("Bennies")], rows, indent=2)
    for side in SIDES:
        own = state.side(side)
        if named := [labels.condition_in_full(state.rules, it) for it in own.conditions]:
            yield Line(f"{own.force.name}: {'; '.join(named)}.", indent=2)


def outcome(position: Position, with_verdict: bool = True) -> Iterator[Block]:
    """What the last answer did. It may stop short of saying who has won."""
    battle = position.battle
    if position.withdrawn:
        yield from _withdrawn(position)
    if any(isinstance(entry.move, moves.Delegate) for entry in position.played):
        yield Line(_delegation(position.state), "italic", indent=2)
    told = _worth_telling(position.happened)
    happened = [it for it in told if with_verdict or not isinstance(it, events.Ended)]
    for recovering, run in groupby(happened, lambda it: isinstance(it, events.RecoveryRolled)):
        if not recovering:
            yield from show.narration(battle, run)
            continue
        for side in dict.fromkeys(it.side for it in run if isinstance(it, events.RecoveryRolled)):
            if summary := recovery_summary(battle, side):
                yield from show.told_lines(summary)


def waiting_for(position: Position, shown: Shown | None = None) -> Iterator[Block]:
    shown = shown or Shown()
    yield from _on_offer(position, shown)
    yield from ahead(position, shown)


def ahead(position: Position, shown: Shown) -> Iterator[Block]:
    """The tokens and the rolls that are due, or the losses to come."""
    battle, state = position.battle, position.state
    yield ""
    if battle.aftermath and battle.ending:
        yield heading(_("The battle is decided. Finishing it will do this:"))
        yield from show.losses(battle, battle.aftermath)
        # Again, since on a small screen the losses have pushed it out of sight.
        yield ""
        yield heading(tell(battle, battle.ending).sentence)
    elif awaited := battle.awaiting:
        tokens = [(it.force.name, it.tokens, it.tokens_had) for it in map(state.side, SIDES)]
        if not state.ending and shown.is_news("step", _phase(awaited)):
            yield heading(_phase(awaited))
        if not state.ending and shown.is_news("tokens", (awaited.round, tokens)):
            yield show.token_bars(tokens)
        yield from _rolls_due(position, shown)


def last_chance(state: State, bennies: Sequence[Awaited]) -> Iterator[Block]:
    """The Bennies that could undo a defeat which has not been announced yet."""
    yield ""
    yield heading(_("A Benny could still change how this ends."))
    for benny in bennies:
        yield Line(benny_offer([benny]), "yellow", indent=2)
        yield from (Line(working, indent=2) for working in roll_request(state, benny).working)


def next_step(position: Position) -> Iterator[Block]:
    """As `waiting_for`, with the commands that answer it."""
    state = position.state
    yield from waiting_for(position)
    yield ""
    if position.battle.aftermath:
        yield from hint(_("To change a unit's losses:"), _("campaign battle losses UNIT N"))
        yield from hint(_("To apply all this:"), "campaign battle finish")
    else:
        answer = _("Type what the dice show, or leave DICE out and the tool rolls:")
        yield from hint(answer, _("campaign battle roll DICE") + _who(len(position.due) > 1))
    if state.between_rounds and position.choosers:
        yield from hint(_("To lead a unit:"), _("campaign battle lead HERO MANOEUVRE UNIT"))
    if bennies := position.bennies:
        by_name = not position.benny or any(it.who != position.benny.who for it in bennies)
        either = len({it.who for it in bennies}) < len(bennies)
        line = _("campaign battle benny DICE") + _who(by_name) + " [--soak]" * either
        yield from hint(_("To spend the Benny:"), line)
    if position.swaps:
        yield from hint(_("To take the bonus instead:"), _("campaign battle swap HERO"))


def verdict_lines(position: Position) -> Iterator[Block]:
    if ending := position.battle.ending:
        yield from show.narration(position.battle, [ending])


def closed(position: Position) -> Iterator[Block]:
    """What finishing adds to all that the table has already seen."""
    if position.battle.toll:
        from campaign.story.news import toll_lines

        yield from toll_lines(position.battle.toll)
    yield ""
    yield from show.report_hint(position.battle)


def finished(position: Position) -> Iterator[Block]:
    battle = position.battle
    if battle.ending and battle.aftermath:
        yield heading(tell(battle, battle.ending).sentence)
        yield from show.losses(battle, battle.aftermath)
    yield ""
    yield from show.report_hint(battle)


def _on_offer(position: Position, shown: Shown) -> Iterator[Block]:
    """The Benny for the last roll, and the battle effects that may be swapped."""
    state, last = position.state, position.benny
    offers = [benny_offer([it for it in position.bennies if it.who == last.who])] if last else []
    if shown.is_news("swaps", position.swaps) and (choosing := position.swaps):
        offers.append(
            ngettext(
                "{names} may swap the battle effect for {bonus} to the Battle roll.",
                "{names} may each swap the battle effect for {bonus} to the Battle roll.",
                len(choosing),
                names=listed(str(it.who) for it in choosing),
                bonus=signed(state.rules.support.raise_bonus),
            )
        )
    yield from (Line(offer, "yellow", indent=2) for offer in offers)


def _worth_telling(happened: Sequence[events.Event]) -> list[events.Event]:
    told = list(happened)
    if any(isinstance(it, events.ManoeuvreRolled) for it in told):  # The roll tells the order too.
        told = [it for it in told if not isinstance(it, events.ManoeuvreOrdered)]
    # This round's heading has come already, with its first prompt.
    first = next((it for it in told if isinstance(it, events.RoundBegan | events.Rolled)), None)
    if isinstance(first, events.RoundBegan):
        told.remove(first)
    return told


def _who(several: bool) -> str:
    return " " + _("[--who NAME]") if several else ""


def _phase(awaited: Awaited) -> str:
    if awaited.roll == "battle":
        return _("Round {number}: the Battle rolls", number=awaited.round)
    if awaited.roll == "morale":
        return _("Round {number}: morale", number=awaited.round)
    return _("Round {number}: the heroes", number=awaited.round)


def _withdrawn(position: Position) -> Iterator[Block]:
    undone = _worth_telling([it for entry in position.withdrawn for it in entry.events])
    first = next(iter(undone), None)
    if isinstance(position.withdrawn[0].move, moves.SpendBenny):
        what = _("The Benny is given back.")
    elif first and not isinstance(position.withdrawn[0].move, moves.Delegate):
        what = _("Taken back: {answer}", answer=tell(position.battle, first).sentence)
    else:
        what = _delegation(position.state)
    yield Line(what, "italic", indent=2)


def _delegation(state: State) -> str:
    if state.delegated:
        return _("The tool rolls for {side}.", side=state.side(state.delegated).force.name)
    return _("The table rolls for both sides.")


def _doing(state: State, who: Roller) -> str:
    own = state.side(who.side)
    hero = own.fighter(who.hero)
    leading = [
        f"{labels.manoeuvre_name(state.rules, plan.manoeuvre)} ({plan.troop.name})"
        for plan in own.plans
        if plan.hero == who.hero
    ]
    if who.hero is None or leading:
        return "; ".join([_("in command")] * (who.hero is None) + leading)
    if is_incapacitated(state.rules, hero):
        return _("incapacitated")
    return _("resting") if hero.resting else labels.skill_with_die(hero.fights_with)


def _rolls_due(position: Position, shown: Shown) -> Iterator[Block]:
    state, (first, *others) = position.state, position.due
    for side in SIDES if state.between_rounds else ():
        if (text := _announcement(state, side)) and shown.is_news(side, (first.round, text)):
            yield Line(text, f"bold {SIDE_STYLE[side]}")
    if position.choosers:
        yield from _choices(position, shown)
    brief = _(
        "Enter rolls for {who}: {roll}.",
        who=who_rolls(state, first),
        roll=ask_briefly(state, first, with_unit=False),
    )
    is_new = shown.is_news("next", (first.round, brief))
    if not position.choosers or first.roll == "battle" or _is_a_players(position, first):
        yield from request(state, first)
    elif is_new:
        yield Line(brief, "dim")
    if others and not position.choosers:
        yield from _also_due(state, others, shown)


def _announcement(state: State, side: Side) -> str:
    own = state.side(side)
    planned = dict.fromkeys(plan.manoeuvre for plan in own.plans if plan.by_tool)
    names = listed(labels.manoeuvre_name(state.rules, it).lower() for it in planned)
    return names and _(
        "{side} {side:announces|announce}: {names}.", side=own.force.name, names=names
    )


def _is_a_players(position: Position, awaited: Awaited) -> bool:
    """A roll that a player has to make, with nothing left to choose."""
    has_chosen = awaited.who not in position.choosers or awaited.plan
    return bool(has_chosen and awaited.fighter and awaited.fighter.player)


def _choices(position: Position, shown: Shown) -> Iterator[Block]:
    """A player's line comes once a round, and again only if one of its dice has changed."""
    state, choosers, lines = position.state, position.choosers, []
    for who, options in choosers.items():
        dice = {it.manoeuvre: it.die.sides for it in menu.on_the_menu(state, who, options)}
        if shown.is_news(who, (state.round_due, dice)):
            lines.append(Line(menu.players_line(state, who, options), SIDE_STYLE[who.side], 2))
    yield from lines
    names = listed(_chooser_name(state, it) for it in choosers)
    if shown.is_news("choosing", (state.round_due, names)) and (
        len(lines) < len(choosers) or not state.between_rounds
    ):
        yield _("Still to choose: {names}.", names=names)
    for side in dict.fromkeys(who.side for who in choosers):
        for place, line in enumerate(menu.limits(state, side)):
            if shown.is_news((side, place), (state.round_due, line)):
                yield line


def _chooser_name(state: State, who: Roller) -> str:
    name = roller_name(state, who)
    has_led = any(it.hero == who.hero for it in state.side(who.side).plans)
    return _("{who} (second unit)", who=name) if has_led else name


def prompt(position: Position) -> str:
    """While players choose in any order, it says whose roll bare dice would be."""
    return f"{who_rolls(position.state, position.due[0])} > " if position.choosers else "> "


def _also_due(state: State, others: Sequence[Awaited], shown: Shown) -> Iterator[Block]:
    """Each is listed once, or again if what it needs has changed."""
    width = min(max(len(who_rolls(state, it)) for it in others), _WIDEST_NAME)
    rows = [
        Line(f"{who_rolls(state, it):{width}}  {roll}", SIDE_STYLE[it.side], indent=2)
        for it in others
        if shown.is_news(("due", it.who), (it.round, roll := ask_briefly(state, it)))
    ]
    if rows:
        yield _("Also to roll, in any order:")
        yield from rows


def request(state: State, awaited: Awaited) -> Iterator[Block]:
    told = roll_request(state, awaited)
    yield Line(told.sentence, f"bold {SIDE_STYLE[awaited.side]}")
    yield from (Line(working, indent=2) for working in told.working)


def one_person(state: State, who: Roller) -> Iterator[Block]:
    """That person's roll, and every choice in full."""
    awaited, options = awaiting(state, who), menu.choices_of(state, who)
    if awaited:
        yield from request(state, awaited)
    if options:
        yield from menu.in_full(state, who, options)
    if not awaited and not options:
        yield _("{who} has no roll to make now.", who=roller_name(state, who))
