"""The log's sentences, made from a step's action id and details in the current language."""

from campaign.i18n import N_, _
from campaign.records.history import StepRecord
from campaign.telling import labels

_SENTENCES = {
    "init": N_("The campaign {name} begins."),
    "army.add": N_("New army: {army}."),
    "army.edit": N_("Army edited: {army}."),
    "army.remove": N_("Army removed: {army}."),
    "unit.add": N_("New unit in {army}: {unit}, {soldiers} strong."),
    "unit.edit": N_("Unit edited in {army}: {unit}."),
    "unit.remove": N_("Unit removed from {army}: {unit}."),
    "hero.add": N_("New hero in {army}: {hero}."),
    "hero.edit": N_("Hero edited in {army}: {hero}."),
    "hero.remove": N_("Hero removed from {army}: {hero}."),
    "mission.add": N_("Mission for {army}: {title}."),
    "import": N_("Import of {file}: {added} added, {changed} changed, {removed} removed."),
    "rules.set": N_("House rule: {key} = {value}."),
    "rules.load": N_("Rules loaded from {file}."),
    "restore": N_("The campaign is restored from {file}."),
    "migration": N_("The file is upgraded to format {version}."),
    "battle.start": N_("Battle {number} begins: {attacker} against {defender}."),
    "battle.roll": N_("Battle {number}: dice rolled."),
    "battle.benny": N_("Battle {number}: a Benny spent."),
    "battle.order": N_("Battle {number}: an order from the GM."),
    "battle.back": N_("Battle {number}: an answer taken back."),
    "battle.abort": N_("Battle {number} is called off: {attacker} against {defender}."),
}


def step_sentence(step: StepRecord) -> str:
    details = step.details | ({"number": str(n)} if (n := step.details.get("number")) else {})
    if step.action in ("battle.fight", "battle.finish"):
        title = details["name"] or labels.matchup(details["attacker"], details["defender"])
        values = {"number": details["number"], "title": title}
        if side := details["winner"]:
            return _("Battle {number}, {title}: victory for {side}.", **values, side=details[side])
        return _("Battle {number}, {title}: nobody wins.", **values)
    return _(_SENTENCES[step.action], **details)
