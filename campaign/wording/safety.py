"""Backups, and what a check has found, in the current language."""

from campaign.i18n import N_, _
from campaign.records.safety import BackupKind, Problem
from campaign.wording import war_steps

_KINDS: dict[BackupKind, str] = {
    "daily": N_("start of the day"),
    "recent": N_("during play"),
    "manual": N_("made by you"),
    "undone": N_("undone steps"),
    "before-restore": N_("before a restore"),
    "before-upgrade": N_("before an upgrade"),
}

_PROBLEMS = {
    **war_steps.PROBLEMS,
    "damaged": N_("The file is damaged, or is no campaign: it cannot be read through."),
    "integrity": N_("The file is damaged. SQLite says: {finding}"),
    "schema": N_('The file has lost its part "{part}".'),
    "orphan": N_('Row {row} of "{table}" refers to a row of "{parent}" that is not there.'),
    "rules": N_("Version {number} of the rules cannot be read."),
    "name-key": N_("{name} cannot be found by that name."),
    "army-gone": N_("{name} still serves in {army}, which was removed."),
    "unknown-id": N_('{name} ({army}) has "{id}", which the rules do not know.'),
    "hero": N_("{name} ({army}) has a trait that is no die."),
    "service": N_("{name} ({army}) differs from the last entry of its service record."),
    "recount": N_(
        "{name} ({army}) is not what its record adds up to (soldiers {soldiers}, missions "
        "{missions})."
    ),
    "faction": N_("The faction of {army} is not the one on record."),
    "battle": N_("The record of battle {number} cannot be read."),
    "replay": N_("Battle {number} is open, but its rolls do not follow one from another."),
    "engaged": N_("Some are marked as fighting, though no battle is open."),
    "mission": N_("The record of mission {number} cannot be read."),
    "war-record": N_("The calendar, or the story of the war, cannot be read."),
    "step": N_("Step {number} of the log is missing, out of place or unreadable."),
}


def backup_kind(kind: BackupKind) -> str:
    return _(_KINDS[kind])


def problem_sentence(problem: Problem) -> str:
    return _(_PROBLEMS[problem.kind], **{key: str(it) for key, it in problem.details.items()})
