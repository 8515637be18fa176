"""A unit's service record, as sentences."""

from collections.abc import Iterator

from campaign.i18n import N_, _, listed
from campaign.records.service import Engagement, Forebear, ServiceLine
from campaign.rules.ruleset import Rules
from campaign.wording import labels

_PLAIN = {
    "raised": N_("Raised in {army}: {kind}."),
    "imported": N_("Read into {army} from a spreadsheet: {kind}."),
    "detached": N_("Split from {other}."),
    "split": N_("Part leaves to form {other}."),
    "absorbed": N_("Takes in {other}."),
    "merged": N_("Becomes part of {other}."),
    "reinforced": N_("Reinforced."),
    "trained": N_("Trained."),
    "losses": N_("Losses."),
    "removed": N_("Disbanded."),
    "import": N_("Changed by a spreadsheet."),
    "rules": N_("The rules change."),
}


def service_sentence(rules: Rules, line: ServiceLine, previous: ServiceLine | None) -> str:
    """What happened, then whatever else it changed beside the numbers."""
    changes = [*_changes(rules, line, previous)] if previous else []
    if line.engagement:
        happened = _engaged(line, line.engagement)
    elif line.reason:
        happened = _("Losses: {reason}.", reason=line.reason.rstrip("."))
    elif line.kind in _PLAIN:
        kind = labels.troop_kind(rules, line.type, line.ranged)
        happened = _(_PLAIN[line.kind], army=line.army, kind=kind, other=line.related)
    else:
        happened = "" if changes else _("Edited.")
    if line.quality_before not in (None, line.quality):
        changes.append(_("Now {quality}.", quality=labels.quality_name(rules, line.quality)))
    return " ".join([happened, *changes]).strip()


def engagement_title(engagement: Engagement) -> str:
    if engagement.title or not engagement.sides:
        return engagement.title
    return labels.matchup(*engagement.sides)


def forebear_sentence(forebear: Forebear) -> str:
    names = {"unit": forebear.into, "other": forebear.name}
    if forebear.how == "split":
        origin = _("{unit} was split from {other}.", **names)
    else:
        origin = _("{unit} took in {other}.", **names)
    if not forebear.battles:
        return origin
    battles = listed(f"{engagement_title(it)} (#{it.number})" for it in forebear.battles)
    return origin + " " + _("Those soldiers had fought in: {battles}.", battles=battles)


def _engaged(line: ServiceLine, engagement: Engagement) -> str:
    number = str(engagement.number)
    if engagement.kind == "battle":
        deed = _("Battle {number}", number=number)
    else:
        deed = _("Mission {number}", number=number)
    if line.kind == "withdrawn" and engagement.struck_out:
        return _("{deed} is taken off its record.", deed=deed)
    if line.kind == "withdrawn":
        return _("{deed}, corrected: it took no part.", deed=deed)
    if line.kind == "enrolled":
        title = engagement_title(engagement)
        return _("{deed}, corrected: it also took part ({title}).", deed=deed, title=title)
    if line.kind == "corrected" and line.related:
        return _("{deed}, corrected for {other}.", deed=deed, other=line.related)
    if line.kind == "corrected":
        return _("{deed}, corrected.", deed=deed)
    remarks = (
        engagement.place,
        engagement.date,
        _("history alone") if engagement.history_only else "",
        _("struck out") if engagement.struck_out else "",
    )
    setting = "; ".join(filter(None, remarks))
    return f"{deed}: {engagement_title(engagement)}" + (f" ({setting})." if setting else ".")


def _changes(rules: Rules, line: ServiceLine, previous: ServiceLine) -> Iterator[str]:
    if line.army != previous.army:
        yield _("Moves from {before} to {after}.", before=previous.army, after=line.army)
    if line.name != previous.name:
        yield _("Renamed from {before} to {after}.", before=previous.name, after=line.name)
    if (line.type, line.ranged) != (previous.type, previous.ranged):
        yield _("Re-equipped as {kind}.", kind=labels.troop_kind(rules, line.type, line.ranged))
