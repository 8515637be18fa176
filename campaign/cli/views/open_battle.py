"""The open battle: what just happened, and what the table is waiting for."""

from collections.abc import Iterator
from itertools import groupby

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views import battle as views
from campaign.i18n import _
from campaign.records.open_battle import Position
from campaign.rules.battle import events, moves
from campaign.rules.battle.awaited import Awaited
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, is_incapacitated
from campaign.wording import labels
from campaign.wording.awaited import ask, benny_offer
from campaign.wording.story import recovery_summary, tell


def so_far(position: Position) -> Iterator[Block]:
    yield from views.whole_battle(position.battle)
    if not position.state.ending:
        yield ""
        yield from standing(position.state)


def standing(state: State) -> Iterator[Block]:
    """Everyone's wounds and Bennies, and the conditions, as they are now."""
    rows = []
    for side in SIDES:
        force = state.side(side).force
        for fighter in (force.commander, *force.heroes):
            doing = _("in command") if fighter is force.commander else _doing(state, fighter)
            name = labels.character_name(fighter.name)
            rows.append((name, force.name, doing, fighter.wounds, fighter.bennies))
    yield Grid([_("Hero"), _("Side"), "", _("Wounds"), _("Bennies")], rows, indent=2)
    for side in SIDES:
        own = state.side(side)
        if named := [labels.condition_in_full(state.rules, it) for it in own.conditions]:
            yield Line(f"{own.force.name}: {'; '.join(named)}.", indent=2)


def outcome(position: Position) -> Iterator[Block]:
    """What the last answer did. A round's heading has come already, with its first prompt."""
    battle = position.battle
    if position.withdrawn:
        yield from _withdrawn(position)
    if any(isinstance(entry.move, moves.Delegate) for entry in position.played):
        yield Line(_delegation(position.state), "italic", indent=2)
    happened = position.happened
    if happened and isinstance(happened[0], events.RoundBegan):
        happened = happened[1:]
    for recovering, run in groupby(happened, lambda it: isinstance(it, events.RecoveryRolled)):
        if not recovering:
            yield from views.narration(battle, run)
            continue
        for side in dict.fromkeys(it.side for it in run if isinstance(it, events.RecoveryRolled)):
            if told := recovery_summary(battle, side):
                yield from views.told_lines(told)


def waiting_for(position: Position) -> Iterator[Block]:
    """The Benny on offer, then the tokens and the roll that is due, or the losses to come."""
    battle, state = position.battle, position.state
    if position.benny:
        yield Line(benny_offer(position.benny), "yellow", indent=2)
    yield ""
    if battle.aftermath and battle.ending:
        yield heading(_("The battle is decided. Finishing it will do this:"))
        yield from views.losses(battle, battle.aftermath)
        # Again, since on a small screen the losses have pushed it out of sight.
        yield ""
        yield heading(tell(battle, battle.ending).sentence)
    elif awaited := battle.awaiting:
        if not state.ending:
            yield heading(_phase(awaited))
            yield views.token_rows(battle, state.attacker.tokens, state.defender.tokens)
        yield from request(state, awaited)


def request(state: State, awaited: Awaited) -> Iterator[Block]:
    told = ask(state, awaited)
    yield Line(told.sentence, f"bold {views.SIDE_STYLE[awaited.side]}")
    yield from (Line(working, indent=2) for working in told.working)


def next_step(position: Position) -> Iterator[Block]:
    """As `waiting_for`, with the commands that answer it."""
    yield from waiting_for(position)
    yield ""
    if position.battle.aftermath:
        yield from hint(_("To change a unit's losses:"), _("campaign battle losses UNIT N"))
        yield from hint(_("To apply all this:"), "campaign battle finish")
    else:
        answer = _("Type what the dice show, or leave DICE out and the tool rolls:")
        yield from hint(answer, _("campaign battle roll DICE"))
    if position.benny:
        yield from hint(_("To spend the Benny:"), _("campaign battle benny DICE"))


def finished(position: Position) -> Iterator[Block]:
    battle = position.battle
    if battle.ending and battle.aftermath:
        yield heading(tell(battle, battle.ending).sentence)
        yield from views.losses(battle, battle.aftermath)
    yield ""
    yield from views.report_hint()


def _phase(awaited: Awaited) -> str:
    if awaited.roll == "battle":
        return _("Round {number}: the Battle rolls", number=awaited.round)
    if awaited.roll == "morale":
        return _("Round {number}: morale", number=awaited.round)
    return _("Round {number}: the heroes", number=awaited.round)


def _withdrawn(position: Position) -> Iterator[Block]:
    undone = (it for entry in position.withdrawn for it in entry.events)
    first = next((it for it in undone if not isinstance(it, events.RoundBegan)), None)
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


def _doing(state: State, hero: Fighter) -> str:
    if is_incapacitated(state.rules, hero):
        return _("incapacitated")
    return _("resting") if hero.resting else labels.skill_with_die(hero.fights_with)
