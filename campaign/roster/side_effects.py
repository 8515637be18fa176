"""What a change to the roster would cost besides what was typed. The GM is asked about it."""

from collections.abc import Collection, Iterable, Iterator

from campaign.base.i18n import _, ngettext
from campaign.base.questions import confirm
from campaign.casualties.accounts import absences
from campaign.sieges.endings import lift_abandoned
from campaign.store.tables.roster import Army
from campaign.store.transaction import Change, Reading
from campaign.story.news import money
from campaign.treasury import purses


def confirm_side_effects(
    tx: Change, losses: Iterable[str] = (), turned: Collection[int] = ()
) -> None:
    """Call it once the change is made. `turned` are the ids of armies that changed faction."""
    effects = list(losses)
    for it in lift_abandoned(tx, turned=turned).happenings:
        if it.kind == "lifted":
            effects.append(_("The siege of {place} would be lifted.", place=it.place))
        else:
            effects.append(
                _("{army} would leave the siege of {place}.", army=it.army, place=it.place)
            )
    if effects:
        confirm(" ".join([*effects, _("Go on all the same?")]), "--accept")


def lost_with_units(tx: Reading, name: str, uids: Collection[str]) -> Iterator[str]:
    away = [it for it in absences(tx) if it.unit_uid in uids]
    if wounded := sum(it.soldiers for it in away if not it.held_by):
        yield ngettext(
            "{n} wounded soldier of {name} would never come back.",
            "{n} wounded soldiers of {name} would never come back.",
            wounded,
            name=name,
        )
    if captured := sum(it.soldiers for it in away if it.held_by):
        yield ngettext(
            "{n} captured soldier of {name} would never come back.",
            "{n} captured soldiers of {name} would never come back.",
            captured,
            name=name,
        )


def lost_with_army(tx: Reading, army: Army, unit_uids: Collection[str]) -> Iterator[str]:
    yield from lost_with_units(tx, army.name, unit_uids)
    if held := sum(it.soldiers for it in absences(tx) if it.held_by and it.held_by.uid == army.uid):
        yield ngettext(
            "{n} prisoner held by {name} would go free.",
            "{n} prisoners held by {name} would go free.",
            held,
            name=army.name,
        )
    if balance := purses.balance_of(tx, army.id):
        yield _(
            "The purse of {name} would be lost, with its balance of {amount}.",
            name=army.name,
            amount=money(tx.rules, balance),
        )
