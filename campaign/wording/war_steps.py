"""What `log` and `check` say of the clock, the purses, the prisoners and the sieges."""

from decimal import Decimal
from typing import Any

from campaign.i18n import N_, _, ngettext

_STEPS = {
    "calendar.set": N_("The date is set: {date}."),
    "treasury.add": N_("Purse of {army}: {signed}."),
    "treasury.transfer": N_("{army} {army:pays|pay} {amount} to {to}."),
    "treasury.remove": N_("Entry {number} is struck out of the ledger of {army}."),
    "prisoners.release": N_("Prisoners freed by {army}: {soldiers}."),
    "prisoners.remove": N_("Prisoners of {army} who will never go home: {soldiers}."),
    "siege.start": N_("{army} {army:lays|lay} siege to {place}."),
    "siege.edit": N_("Siege edited: {place}."),
    "siege.lift": N_("The siege of {place} is lifted."),
    "siege.surrender": N_("The garrison of {place} surrenders."),
}
PROBLEMS = {
    "clock": N_("The clock and its calendar do not agree."),
    "ledger": N_("The ledger of {name} belongs to no purse."),
    "ledger-twin": N_("Ledger entry {name} does not match its other half."),
    "casualties": N_("The wounded and the prisoners of {name} do not add up."),
    "siege": N_("The siege of {name} lacks one of its sides."),
}


def war_sentence(action: str, details: dict[str, Any]) -> str | None:
    """None for a step of another kind."""
    if action == "advance":
        return ngettext("{n} day passes.", "{n} days pass.", details["days"])
    if action not in _STEPS:
        return None
    figures = {}
    if "amount" in details:
        from campaign.wording.war import figure  # Late, since every `status` reads the log.

        amount = Decimal(details["amount"])
        figures = {"amount": figure(amount), "signed": "+" * (amount >= 0) + figure(amount)}
    sentence = _(_STEPS[action], **details | figures)
    return f"{sentence.removesuffix('.')} ({why})." if (why := details.get("why")) else sentence
