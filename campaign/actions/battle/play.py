"""A battle at the table: opening it, answering its rolls, taking them back, and closing it."""

from dataclasses import replace

from campaign.actions.battle.fight import choose_seed, conclude, describe_battle, new_battle
from campaign.actions.battle.names import find_side
from campaign.actions.battle.open_battle import OpenBattle, answer, require_open
from campaign.actions.battle.setup import opening_for
from campaign.errors import Refusal
from campaign.i18n import _, ngettext
from campaign.records.battle import BattleRecord, Setup
from campaign.records.open_battle import Position
from campaign.rules.battle import bennies, engine
from campaign.rules.battle.moves import Delegate, Roll, SpendBenny
from campaign.rules.dice import PlainDie
from campaign.rules.notation import parse_dice
from campaign.rules.terms import means_none
from campaign.store import battles
from campaign.store.file import Campaign
from campaign.store.open_battle import drop_last_entries, engage, open_battle
from campaign.store.transaction import changing


def start(campaign: Campaign, setup: Setup, seed: str | int | None = None) -> Position:
    with changing(campaign, "battle.start") as tx:
        if already := open_battle(tx.session):
            raise Refusal(
                _(
                    'Battle {number} is still open. Go on with "campaign battle play", or call it '
                    'off with "campaign battle abort".',
                    number=str(already.id),
                )
            )
        opening = opening_for(tx, setup, players_present=True)
        tx.add(new_battle(tx, setup, opening, choose_seed(seed)))
        return OpenBattle(tx).save(tx)


def roll(campaign: Campaign, dice: str | None = None, whole_recovery: bool = False) -> Position:
    """With no dice the tool rolls: one roll or, if asked, all of a side's recovery dice."""

    def moves(current: OpenBattle) -> None:
        awaited = engine.awaited_or_refuse(current.state)
        recovering = isinstance(awaited.dice, PlainDie)
        if dice is None:
            count = current.state.rolls_due(awaited.side) if recovering and whole_recovery else 1
            for _roll in range(count):
                current.play(Roll(engine.seeded_dice(current.state, awaited, current.seed)))
            return
        shown = parse_dice(dice, awaited.dice)
        if recovering and len(shown) > (left := len(current.state.turns)):
            raise Refusal(
                ngettext(
                    "Only {n} recovery die is left to roll. Give one number.",
                    "Only {n} recovery dice are left to roll. Give no more than that.",
                    left,
                )
            )
        for each in [(die,) for die in shown] if recovering else [shown]:
            current.play(Roll(each))

    return answer(campaign, "battle.roll", moves)


def spend_benny(campaign: Campaign, dice: str | None = None) -> Position:
    def moves(current: OpenBattle) -> None:
        bought = bennies.benny_roll(current.state)
        if dice is None:
            current.play(SpendBenny(engine.seeded_dice(current.state, bought, current.seed)))
        else:
            current.play(SpendBenny(parse_dice(dice, bought.dice)))

    return answer(campaign, "battle.benny", moves)


def delegate(campaign: Campaign, side: str) -> Position:
    """Leaves a side's dice to the tool from now on; "none" gives them back to the table."""

    def moves(current: OpenBattle) -> None:
        current.play(Delegate(None if means_none(side) else find_side(current.state, side)))

    return answer(campaign, "battle.order", moves)


def roll_the_rest(campaign: Campaign) -> Position:
    def moves(current: OpenBattle) -> None:
        current.roll_automatically()
        while current.state.turns:
            current.roll_automatically()

    return answer(campaign, "battle.roll", moves)


def take_back(campaign: Campaign) -> Position:
    """Withdraws the last answer, with the rolls that the tool made because of it."""
    with changing(campaign, "battle.back") as tx:
        # Read without a replay, since the last answer may be the very one that no longer fits.
        battle = require_open(tx)
        entries = battles.entries_of(tx, battle)
        answers = [at for at, entry in enumerate(entries) if not entry.follows]
        if not answers:
            raise Refusal(
                _("There is no answer to take back. To call the battle off: campaign battle abort")
            )
        withdrawn = tuple(entries[answers[-1] :])
        drop_last_entries(tx.session, battle, len(withdrawn))
        return replace(OpenBattle(tx).save(tx), withdrawn=withdrawn)


def finish(campaign: Campaign) -> Position:
    with changing(campaign, "battle.finish") as tx:
        current = OpenBattle(tx)
        if current.state.turns:
            raise Refusal(
                _(
                    'There are dice still to roll. Go on with "campaign battle play", or leave '
                    'them to the tool with "campaign battle auto".'
                )
            )
        conclude(tx, current.battle, current.state)
        return current.save(tx)


def abort(campaign: Campaign) -> BattleRecord:
    """Needs no replay, so a battle that cannot go on can always be called off."""
    with changing(campaign, "battle.abort") as tx:
        battle = require_open(tx)
        battle.state = "aborted"
        engage(tx.session, set())
        describe_battle(tx, battle)
        return battles.stored_record(tx, battle)
