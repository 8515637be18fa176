"""A battle as one audience may know it."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from campaign.base.errors import notify
from campaign.base.i18n import _
from campaign.battles import stored
from campaign.battles.records import BattleRecord, battle_title
from campaign.battles.seen import Passage, passage, share_seen
from campaign.battles.telling import amendment_sentences, recovery_summary, risk_working
from campaign.handouts import sides
from campaign.handouts.audience import Knowledge, unknown_to_them
from campaign.handouts.field import blocks_of
from campaign.handouts.prose.phrases import Voice
from campaign.handouts.prose.story import story_of
from campaign.handouts.records import (
    ArmyRow,
    BattleHandout,
    BattleView,
    FoughtSide,
    Reader,
    RoundView,
)
from campaign.handouts.sides import banner_emblem, secrets_of_forces, side_view
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.arithmetic import tokens_working
from campaign.rules.battle.events import ArmyWithdrew
from campaign.rules.forces import SIDES, Side
from campaign.store.tables.battles import Battle
from campaign.store.transaction import Campaign, reading


def battle_handout(
    campaign: Campaign, number: int | None = None, reader: Reader = None, gm: bool = False
) -> BattleHandout:
    """With no number, the latest battle that the reader had a part in."""
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        battle = stored.battle_record(tx, battle_known(knowledge, number))
        known = knowledge.sides_in(battle.number)
        return BattleHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            battle=battle_view(knowledge, battle),
            secrets=secrets_of_forces(knowledge, map(battle.force, known)),
        )


def battle_view(knowledge: Knowledge, battle: BattleRecord, summary: bool = False) -> BattleView:
    """A `summary` leaves out the rounds, which take long to tell."""
    known = knowledge.sides_in(battle.number)
    in_full = len(known) == len(SIDES)
    told = not summary and not battle.recorded
    corrections = tuple(it for it in battle.amendments if it.kind != "story")
    return BattleView(
        number=knowledge.number_for(battle.number),
        state=battle.state,
        title=battle_title(battle),
        place=battle.place,
        date=battle.when,
        # The seed gives every die: the enemy's modifiers follow from it, and the rolls to come.
        seed=battle.seed if in_full and battle.state == "finished" else None,
        headline=_headline(battle),
        story=story_of(battle, known),
        notice=_notice(battle),
        corrections=amendment_sentences(
            replace(battle, amendments=corrections), set(SIDES) - set(known)
        ),
        sides=[_side(knowledge, battle, side, known) for side in SIDES],
        opening_sum=tokens_working(battle.rules, battle.opening) if in_full and told else [],
        rounds=round_views(battle, known) if told else [],
    )


def battle_known(knowledge: Knowledge, number: int | None) -> Battle:
    battle, reader = stored.find_battle(knowledge.tx, number), knowledge.audience.name
    if knowledge.sides_in(battle.id):
        return battle
    if reader is None:
        absent = _("The players had no part in battle {number}.", number=str(battle.id))
    else:
        absent = _("{reader} had no part in battle {number}.", reader=reader, number=str(battle.id))
    if number is not None or not knowledge.battles:
        raise unknown_to_them(absent)
    latest = max(knowledge.battles)
    notify(absent + " " + _("This is battle {number}.", number=str(latest)))
    return stored.find_battle(knowledge.tx, latest)


def _headline(battle: BattleRecord) -> str:
    if battle.state == "aborted":
        return _("Struck from the record")
    if battle.winner:
        return _("Victory for {side}", side=battle.final_name(battle.winner))
    return _("No victor") if battle.ending else _("The battle rages on")


def _notice(battle: BattleRecord) -> str:
    if battle.struck_out:
        return ""  # Its corrections say so.
    return {
        "open": _("This battle is still being fought. The report tells it so far."),
        "decided": _("Losses and promotions stand only once the GM closes the battle."),
        "aborted": _("This battle was called off, and changed nothing."),
        "finished": "",
    }[battle.state]


def _side(
    knowledge: Knowledge,
    battle: BattleRecord,
    side: Side,
    sides_known: Collection[Side],
) -> FoughtSide:
    force, fate, known = battle.force(side), battle.fate(side), side in sides_known
    stands, voice = battle.state != "aborted", Voice(battle, side)
    aftermath = battle.aftermath.side(side) if battle.aftermath and stands else None
    view = side_view(
        knowledge,
        battle.rules,
        side,
        force,
        known=known,
        tokens=battle.opening.tokens(side),
        aftermath=aftermath,
    )
    gone = [_army_gone(knowledge, it) for it in battle.withdrawals if it.side == side]
    return FoughtSide(
        **vars(replace(view, armies=view.armies + gone)),
        won=stands and battle.winner == side,
        fate=labels.fate_name(fate) if fate else "",
        reckoning=reckoning(battle, side, sides_known) if stands and not battle.recorded else [],
        command=sides.feat(voice, battle, side, force.commander, known),
        heroes=[sides.feat(voice, battle, side, hero, known) for hero in force.heroes],
        blocks=blocks_of(
            battle, side, aftermath, {it.name: it.emblem for it in view.armies}, view.emblem, known
        ),
        tokens_had=battle.tokens_had(side, battle.rounds_fought),
        has_walls=bool(force.walls),
        gave_ground=fate in ("retreated", "routed"),
    )


def _army_gone(knowledge: Knowledge, event: ArmyWithdrew) -> ArmyRow:
    """It counts in no total, so its row has no figures."""
    left = _("left the field before round {number}", number=event.round + 1)
    return ArmyRow(
        name=event.army.name,
        detail=left,
        soldiers="",
        power=None,
        lost=None,
        left=None,
        uid=event.army.uid,
        emblem=banner_emblem(knowledge, event.army),
    )


def round_views(battle: BattleRecord, known: Collection[Side]) -> list[RoundView]:
    views = []
    before = tuple(battle.opening.tokens(side) for side in SIDES)
    for number, happened in ((0, battle.prelude), *battle.rounds):
        tokens = tuple(battle.tokens(side, after_round=number) for side in SIDES)
        views.append(RoundView(number, before, tokens, passages(battle, happened, known)))
        before = tokens
    return views


def passages(
    battle: BattleRecord, happened: Iterable[events.Event], known: Collection[Side]
) -> list[Passage]:
    told = (passage(battle, event, known) for event in happened)
    return [it for it in told if it and it.kind != "round"]


def reckoning(battle: BattleRecord, side: Side, known: Collection[Side]) -> list[str]:
    """How a side's losses were arrived at: the recovery dice, the share, and the GM's last word."""
    lines = []
    if told := recovery_summary(battle, side):
        lines.append(f"{told.sentence.removesuffix('.')} ({told.working[0]}).")
    if battle.aftermath and battle.rules.aftermath.losses and side in known:
        if share := share_seen(battle, side, known):
            lines.append(_("Share lost: {working}.", working=share))
        if risks := risk_working(battle.aftermath.side(side)):
            lines.append(f"{risks}.")
    rulings = (
        event
        for event in battle.after_the_fighting
        if isinstance(event, events.MissionWaived)
        or (isinstance(event, events.LossesOverruled) and event.side == side)
    )
    return lines + [it.sentence for it in passages(battle, rulings, known)]
