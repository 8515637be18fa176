"""The log's sentences, made from a step's action id and details in the current language."""

from decimal import Decimal
from typing import Any

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import figure, listed, number
from campaign.members.show import field_label
from campaign.rules import labels
from campaign.rules.forces import TRAITS
from campaign.store.log import StepRecord

_SENTENCES = {
    "init": N_("The campaign {name} begins."),
    "army.add": N_("New army: {army}."),
    "army.edit": N_("Army edited: {army}."),
    "army.remove": N_("Army removed: {army}."),
    "army.copy": N_("New army: {army}, a copy of {other}."),
    "army.merge": N_("{other} {other:becomes|become} part of {army}."),
    "army.reinforce": N_("{army} {army:is|are} reinforced with {soldiers}."),
    "army.losses": N_("{army} {army:loses|lose} {soldiers}."),
    "faction.edit": N_("Faction edited: {faction}."),
    "players.name": N_("The GM says which armies are the players'."),
    "unit.copy": N_("New unit in {army}: {unit}, a copy of {other}."),
    "unit.add": N_("New unit in {army}: {unit}, with {soldiers}."),
    "unit.edit": N_("Unit edited in {army}: {unit}."),
    "unit.remove": N_("Unit removed from {army}: {unit}."),
    "unit.split": N_("In {army}, {other} is split from {unit}, with {soldiers}."),
    "unit.merge": N_("In {army}, {other} becomes part of {unit}."),
    "unit.reinforce": N_("{unit} ({army}) {unit:is|are} reinforced with {soldiers}."),
    "unit.move": N_("{unit} moves from {army} to {to}."),
    "unit.train": N_("Training for {unit} ({army})."),
    "unit.losses": N_("{unit} ({army}) {unit:loses|lose} {soldiers}."),
    "hero.add": N_("New hero in {army}: {hero}."),
    "hero.edit": N_("Hero edited in {army}: {hero}."),
    "hero.remove": N_("Hero removed from {army}: {hero}."),
    "hero.heal": N_("Wounds healed in {army}: {heroes}."),
    "hero.move": N_("{hero} moves from {army} to {to}."),
    "mission.add": N_("Mission for {army}: {title}."),
    "mission.edit": N_("Mission {number} is corrected: {title}."),
    "mission.remove": N_("Mission {number} is struck out: {title}."),
    "note.add": N_("Note {number} is written."),
    "note.edit": N_("Note {number} is edited."),
    "note.remove": N_("Note {number} is removed."),
    "chapter.close": N_("Chapter {number} is closed."),
    "chapter.edit": N_("Chapter {number} has a new title: {title}."),
    "rules.use": N_("Rules: the preset {preset}."),
    "rules.set": N_("House rule: {key} = {value}."),
    "rules.load": N_("Rules loaded from {file}."),
    "restore": N_("The campaign is restored from {file}."),
    "battle.start": N_("Battle {number} begins: {attacker} against {defender}."),
    "battle.roll": N_("Battle {number}: dice rolled."),
    "battle.benny": N_("Battle {number}: a Benny spent."),
    "battle.order": N_("Battle {number}: an order from the GM."),
    "battle.back": N_("Battle {number}: an answer taken back."),
    "battle.abort": N_("Battle {number} is called off: {attacker} against {defender}."),
    "battle.amend": N_("Battle {number} is corrected: {title}."),
    "battle.strike": N_("Battle {number} is struck out: {title}."),
    "calendar.set": N_("The date is set: {date}."),
    "treasury.add": N_("Purse of {army}: {signed}."),
    "treasury.transfer": N_("{army} {army:pays|pay} {amount} to {to}."),
    "treasury.remove": N_("Entry {number} is struck out of the ledger of {army}."),
    "prisoners.release": N_("{army} {army:frees|free} {prisoners}."),
    "prisoners.remove": N_("{army} {army:takes|take} {prisoners} off the list for good."),
    "prisoners.move": N_("{army} {army:hands|hand} {prisoners} over to {to}."),
    "siege.start": N_("{army} {army:lays|lay} siege to {place}."),
    "siege.edit": N_("Siege edited: {place}."),
    "siege.lift": N_("The siege of {place} is lifted."),
    "siege.surrender": N_("The garrison of {place} surrenders."),
}
_RESULTS = ("battle.fight", "battle.finish", "battle.record")

# Fields whose values read the same in any language, and under any rules.
_QUOTED_FIELDS = {
    "name",
    "faction",
    "soldiers",
    "missions",
    "toughness",
    "bennies",
    "wounds",
    "fatigue",
    "played_by",
    "parry",
    "edges",
    *TRAITS,
}
_NAMED_FIELDS = {
    "type": N_("Re-equipped."),
    "ranged": N_("Re-equipped."),
    "rank": N_("A new rank."),
    "notes": N_("New notes."),
    "conditions": N_("Other standing conditions."),
    "colour": N_("A new colour."),
    "arms": N_("New arms."),
}
_FLAGS = {
    ("commander", True): N_("Takes command."),
    ("commander", False): N_("Gives up command."),
    ("player", True): N_("Now belongs to the players."),
    ("player", False): N_("Now belongs to the GM."),
    ("trained", True): N_("Trained."),
    ("state", "active"): N_("Back in active service."),
    ("state", "captive"): N_("Falls into captivity."),
    ("state", "dead"): N_("Dies."),
    ("state", "retired"): N_("Retires."),
}


def step_sentence(step: StepRecord) -> str:
    """The bare action id for a step that this release cannot tell."""
    details = _readable(step.details)
    if step.action in _RESULTS:
        if side := details["winner"]:
            return _("Battle {number}, {title}: victory for {side}.", **details, side=details[side])
        return _("Battle {number}, {title}: nobody wins.", **details)
    if step.action == "import":
        return labels.imported(*(details[it] for it in ("file", "added", "changed", "removed")))
    if step.action == "advance":
        return ngettext("{n} day passes.", "{n} days pass.", details["days"])
    if step.action not in _SENTENCES:
        return step.action
    sentence = _(_SENTENCES[step.action], **details)
    if why := details.get("why"):
        sentence = f"{sentence.removesuffix('.')} ({why})."
    edits = dict.fromkeys(_edit(*change) for change in details.get("changes", {}).items())
    reason = _("Cause: {reason}.", reason=why.rstrip(".")) if (why := details.get("reason")) else ""
    return " ".join(filter(None, [sentence, reason, *edits]))


def _readable(details: dict[str, Any]) -> dict[str, Any]:
    written = details.copy()
    if "number" in details:
        written["number"] = str(details["number"])
    if "soldiers" in details:
        written["soldiers"] = labels.soldiers(details["soldiers"])
        written["prisoners"] = labels.prisoners(details["soldiers"])
    if "amount" in details:
        amount = Decimal(details["amount"])
        written |= {"amount": figure(amount), "signed": "+" * (amount >= 0) + figure(amount)}
    if isinstance(details.get("heroes"), list):
        written["heroes"] = listed(details["heroes"])
    if "attacker" in details:
        matchup = labels.matchup(details["attacker"], details["defender"])
        written["title"] = details.get("name") or matchup
    return written


def _edit(field: str, values: list[Any] | None) -> str | None:
    if field in _NAMED_FIELDS:
        return _(_NAMED_FIELDS[field])
    if values and field in _QUOTED_FIELDS:
        before, after = (number(it) if isinstance(it, int) else it or "—" for it in values)
        return f"{field_label(field)}: {before} → {after}."
    return _(_FLAGS[field, values[1]]) if values and (field, values[1]) in _FLAGS else None
