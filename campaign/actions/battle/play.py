"""A battle at the table: opening it, answering its rolls, taking them back, and closing it."""

from dataclasses import replace

from campaign.actions.battle.fight import choose_seed, conclude, new_battle
from campaign.actions.battle.open_battle import OpenBattle, answer, find_side
from campaign.actions.battle.setup import opening_for
from campaign.errors import Refusal
from campaign.i18n import _, ngettext
from campaign.records.battle import Setup
from campaign.records.open_battle import Position
from campaign.rules.battle import bennies, engine
from campaign.rules.battle.moves import Delegate, Roll, SpendBenny
from campaign.rules.dice import PlainDie
from campaign.rules.notation import parse_dice
from campaign.rules.terms import means_none
from campaign.store.file import Campaign
from campaign.store.open_battle import drop_last_entries, open_battle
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

    def moves(table: OpenBattle) -> None:
        awaited = engine.awaited_or_refuse(table.state)
        recovering = isinstance(awaited.dice, PlainDie)
        if dice is None:
            count = table.state.rolls_due(awaited.side) if recovering and whole_recovery else 1
            for _roll in range(count):
                table.play(Roll(engine.seeded_dice(table.state, awaited, table.seed)))
            return
        shown = parse_dice(dice, awaited.dice)
        if recovering and len(shown) > (left := len(table.state.turns)):
            raise Refusal(
                ngettext(
                    "Only {n} recovery die is left to roll. Give one number.",
                    "Only {n} recovery dice are left to roll. Give no more than that.",
                    left,
                )
            )
        for each in [(die,) for die in shown] if recovering else [shown]:
            table.play(Roll(each))

    return answer(campaign, "battle.roll", moves)


def spend_benny(campaign: Campaign, dice: str | None = None) -> Position:
    def moves(table: OpenBattle) -> None:
        bought = bennies.benny_roll(table.state)
        if dice is None:
            table.play(SpendBenny(engine.seeded_dice(table.state, bought, table.seed)))
        else:
            table.play(SpendBenny(parse_dice(dice, bought.dice)))

    return answer(campaign, "battle.benny", moves)


def delegate(campaign: Campaign, side: str) -> Position:
    """Leaves a side's dice to the tool from now on; "none" gives them back to the table."""

    def moves(table: OpenBattle) -> None:
        table.play(Delegate(None if means_none(side) else find_side(table.state, side)))

    return answer(campaign, "battle.order", moves)


def roll_the_rest(campaign: Campaign) -> Position:
    def moves(table: OpenBattle) -> None:
        table.roll_automatically()
        while table.state.turns:
            table.roll_automatically()

    return answer(campaign, "battle.roll", moves)


def take_back(campaign: Campaign) -> Position:
    """Withdraws the last answer, with the rolls that the tool made because of it."""
    with changing(campaign, "battle.back") as tx:
        table = OpenBattle(tx)
        answers = [at for at, entry in enumerate(table.entries) if not entry.follows]
        if not answers:
            raise Refusal(
                _("There is no answer to take back. To call the battle off: campaign battle abort")
            )
        withdrawn = tuple(table.entries[answers[-1] :])
        drop_last_entries(tx.session, table.battle, len(withdrawn))
        return replace(OpenBattle(tx).save(tx), withdrawn=withdrawn)


def finish(campaign: Campaign) -> Position:
    with changing(campaign, "battle.finish") as tx:
        table = OpenBattle(tx)
        if table.state.turns:
            raise Refusal(
                _(
                    'There are dice still to roll. Go on with "campaign battle play", or leave '
                    'them to the tool with "campaign battle auto".'
                )
            )
        conclude(tx, table.battle, table.state)
        return table.save(tx)


def abort(campaign: Campaign) -> Position:
    with changing(campaign, "battle.abort") as tx:
        table = OpenBattle(tx)
        table.battle.state = "aborted"
        return table.save(tx)
