"""The corrections made to a battle or a mission, as sentences."""

from collections.abc import Collection
from typing import cast

from campaign.i18n import _
from campaign.records.amendment import Amendment
from campaign.records.battle import BattleRecord
from campaign.rules.forces import SIDES, Side
from campaign.rules.ruleset import Fate
from campaign.wording import labels


def amendment_sentences(battle: BattleRecord, withheld: Collection[Side] = ()) -> list[str]:
    """Oldest first. Nothing is told of the units and heroes of a `withheld` side."""
    return [
        _winner(battle, amendment) if amendment.kind == "winner" else amendment_sentence(amendment)
        for amendment in battle.amendments
        if amendment.side not in withheld
    ]


def amendment_sentence(amendment: Amendment) -> str:
    who = f"{amendment.who} ({amendment.army})" if amendment.side else amendment.who
    values = {"before": amendment.before, "after": amendment.after}
    match amendment.kind:
        case "losses":
            return _("Correction: {who} lost {after}, not {before}.", who=who, **values)
        case "joined":
            return _("Correction: {who} also took part.", who=who)
        case "left":
            return _("Correction: {who} took no part.", who=who)
        case "counts" if amendment.after:
            return _("Correction: the battle counts as a mission.")
        case "counts":
            return _("Correction: the battle counts as no mission.")
        case "raid" if amendment.after:
            return _("Correction: it was a raid, which decides no siege.")
        case "raid":
            return _("Correction: it was no raid, and can decide a siege.")
        case "fate":
            fate = labels.fate_name(cast(Fate, amendment.after))
            return _("Correction, the fate of the beaten side: {fate}.", fate=fate)
        case "struck":
            return _("Struck from the record: its losses and missions no longer count.")
    label = {"name": _("Name"), "place": _("Place"), "date": _("Date")}[amendment.kind]
    shown = {key: f'"{text}"' if text else "—" for key, text in values.items()}
    return _("Correction, {what}: {before} → {after}.", what=label.lower(), **shown)


def _winner(battle: BattleRecord, amendment: Amendment) -> str:
    if winner := next((side for side in SIDES if side == amendment.after), None):
        return _("Correction: the winner was {side}.", side=battle.side_name(winner))
    return _("Correction: nobody won.")
