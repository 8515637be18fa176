"""The open battle: what just happened, and what the table is waiting for."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views import battle as views
from campaign.cli.views.rolls_due import rolls_due
from campaign.i18n import _, listed, ngettext, signed
from campaign.records.open_battle import Position
from campaign.rules.battle import events, moves
from campaign.rules.battle.awaited import Awaited
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, is_incapacitated
from campaign.wording import labels
from campaign.wording.awaited import ask, benny_offer, roller_name
from campaign.wording.story import recovery_summary, tell


def so_far(position: Position) -> Iterator[Block]:
    yield from views.whole_battle(position.battle)
    if not position.state.ending:
        yield ""
        yield from standing(position.state)


def standing(state: State) -> Iterator[Block]:
    """Everyone's wounds, Fatigue and Bennies, and the conditions, as they are now."""
    rows = []
    for side in SIDES:
        force = state.side(side).force
        for place, it in [(None, force.commander), *enumerate(force.heroes)]:
            doing = _doing(state, moves.Roller(side, place))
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
            yield from views.narration(battle, run)
            continue
        for side in dict.fromkeys(it.side for it in run if isinstance(it, events.RecoveryRolled)):
            if summary := recovery_summary(battle, side):
                yield from views.told_lines(summary)


def waiting_for(position: Position) -> Iterator[Block]:
    yield from on_offer(position)
    yield from ahead(position)


def ahead(position: Position) -> Iterator[Block]:
    """The tokens and the rolls that are due, or the losses to come."""
    battle, state = position.battle, position.state
    yield ""
    if battle.aftermath and battle.ending:
        yield heading(_("The battle is decided. Finishing it will do this:"))
        yield from views.losses(battle, battle.aftermath)
        # Again, since on a small screen the losses have pushed it out of sight.
        yield ""
        yield heading(tell(battle, battle.ending).sentence)
    elif awaited := battle.awaiting:
        # While the players are choosing, their lists need the room.
        choosing = not state.between_rounds and awaited.roll != "battle" and position.choosers
        if not state.ending and not choosing:
            yield heading(_phase(awaited))
            sides = map(state.side, SIDES)
            yield views.token_bars((it.force.name, it.tokens, it.tokens_had) for it in sides)
        yield from rolls_due(position)


def last_chance(state: State, bennies: Sequence[Awaited]) -> Iterator[Block]:
    """The Bennies that could undo a defeat which has not been announced yet."""
    yield ""
    yield heading(_("A Benny could still change how this ends."))
    for benny in bennies:
        yield Line(benny_offer([benny]), "yellow", indent=2)
        yield from (Line(working, indent=2) for working in ask(state, benny).working)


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


def verdict(position: Position) -> Iterator[Block]:
    if ending := position.battle.ending:
        yield from views.narration(position.battle, [ending])


def closed(position: Position) -> Iterator[Block]:
    """What finishing adds to all that the table has already seen."""
    if position.battle.toll:
        from campaign.cli.views.war import toll_lines

        yield from toll_lines(position.battle.toll)
    yield ""
    yield from views.report_hint(position.battle)


def finished(position: Position) -> Iterator[Block]:
    battle = position.battle
    if battle.ending and battle.aftermath:
        yield heading(tell(battle, battle.ending).sentence)
        yield from views.losses(battle, battle.aftermath)
    yield ""
    yield from views.report_hint(battle)


def on_offer(position: Position) -> Iterator[Block]:
    """The Benny for the last roll in full, then earlier rolls' Bennies, then heroes' choices."""
    state, last = position.state, position.benny
    bennies = position.bennies
    offers = [benny_offer([it for it in bennies if it.who == last.who])] if last else []
    if earlier := [roller_name(state, it.who) for it in bennies if not last or it.who != last.who]:
        offers.append(_("A Benny could still help {names}.", names=listed(dict.fromkeys(earlier))))
    if choosing := position.swaps:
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


def _doing(state: State, who: moves.Roller) -> str:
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
