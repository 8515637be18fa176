"""The service records of units and heroes, as sentences."""

from collections.abc import Iterator

from campaign.i18n import N_, _, listed, signed
from campaign.records.service import Engagement, Forebear, HeroLine, RecordLine, ServiceLine
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.fields import hero_rank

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
    "returned": N_("The wounded come back."),
    "released": N_("Prisoners come back."),
    "captured": N_("Taken prisoner."),
    "forsaken": N_("Some of its prisoners will never come back."),
    "deserted": N_("Unpaid soldiers desert."),
    "sickness": N_("Sickness in the siege camp."),
    "hunger": N_("Hunger under siege."),
}
_OF_A_HERO = {
    "raised": N_("Joins {army}."),
    "imported": N_("Read into {army} from a spreadsheet."),
    "recorded": N_("Already serving in {army} when this record begins."),
    "healed": N_("Healed."),
    "worsened": N_("A wound gets worse."),
    "rested": N_("Rests."),
    "captured": N_("{who} is taken prisoner."),
    "freed": N_("{who} is set free."),
    "removed": N_("Leaves the campaign."),
    "import": N_("A spreadsheet brings changes."),
    "rules": N_("The rules change."),
}
_NEW_STATES = {
    "active": N_("Back in active service."),
    "captive": N_("{who} is taken prisoner."),
    "dead": N_("Dies."),
    "retired": N_("Retires."),
}


def service_sentence(rules: Rules, line: ServiceLine, previous: ServiceLine | None) -> str:
    """What happened, then whatever else it changed beside the numbers."""
    changes = [*_changes(rules, line, previous)] if previous else []
    if line.engagement and line.kind not in _PLAIN:
        happened = " ".join([_engaged(line, line.engagement, line.related), *_led(line)])
    elif line.kind == "difference" and line.away_change:
        happened = _(
            "At the upgrade its wounded and prisoners differed from its record ({soldiers}), and "
            "were left as they were.",
            soldiers=signed(line.away_change),
        )
    elif line.kind == "difference" and not (line.extra_soldiers or line.extra_missions):
        happened = _(
            "At the upgrade its training differed from its record, and was left as it was."
        )
    elif line.kind == "difference":
        happened = _(
            "At the upgrade it differed from its record (soldiers {soldiers}, missions "
            "{missions}), and was left as it was.",
            soldiers=signed(line.extra_soldiers or 0),
            missions=signed(line.extra_missions or 0),
        )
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


def hero_sentence(rules: Rules, line: HeroLine, previous: HeroLine | None) -> str:
    changes = [*_hero_changes(rules, line, previous)] if previous else []
    if line.engagement and line.kind not in _OF_A_HERO:
        happened = [_engaged(line, line.engagement, None), *_led(line)]
    elif line.kind in _OF_A_HERO:
        happened = [_(_OF_A_HERO[line.kind], army=line.army, who=line.name)]
    else:
        happened = [] if changes else [_("Details edited.")]
    cause = [_("Cause: {reason}.", reason=line.reason.rstrip("."))] if line.reason else []
    return " ".join([*happened, *cause, *changes])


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


def _engaged(line: RecordLine, engagement: Engagement, related: str | None) -> str:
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
    if line.kind == "corrected" and related:
        return _("{deed}, corrected for {other}.", deed=deed, other=related)
    if line.kind == "corrected" and isinstance(line, HeroLine):
        return _("{deed} is taken off the record.", deed=deed)
    if line.kind == "corrected":
        return _("{deed}, corrected.", deed=deed)
    remarks = (
        "" if engagement.place in engagement.title else engagement.place,
        "" if engagement.shown_date == line.shown_date else engagement.shown_date,
        _("history alone") if engagement.history_only else "",
        _("struck out") if engagement.struck_out else "",
    )
    setting = "; ".join(filter(None, remarks))
    return f"{deed}: {engagement_title(engagement)}" + (f" ({setting})." if setting else ".")


def _led(line: RecordLine) -> Iterator[str]:
    """Who charged and who held, round by round."""
    for it in line.manoeuvres:
        values = {"round": it.round, "manoeuvre": it.name}
        if isinstance(line, HeroLine):
            told = _("Round {round}: {manoeuvre}, leading {unit}", **values, unit=it.unit)
        elif it.leader:
            told = _("Round {round}: {manoeuvre}, led by {who}", **values, who=it.leader)
        else:
            told = _("Round {round}: {manoeuvre}", **values)
        yield f"{told}." if it.succeeded else _("{manoeuvre} (it failed).", manoeuvre=told)


def _hero_changes(rules: Rules, line: HeroLine, previous: HeroLine) -> Iterator[str]:
    yield from _moves(line, previous)
    if line.rank != previous.rank:
        yield _("Now {quality}.", quality=hero_rank(rules, line.name, line.rank))
    if line.state != previous.state and line.kind not in ("captured", "freed"):
        yield _(_NEW_STATES[line.state], who=line.name)


def _changes(rules: Rules, line: ServiceLine, previous: ServiceLine) -> Iterator[str]:
    yield from _moves(line, previous)
    if (line.type, line.ranged) != (previous.type, previous.ranged):
        yield _("Re-equipped as {kind}.", kind=labels.troop_kind(rules, line.type, line.ranged))


def _moves(line: RecordLine, previous: RecordLine) -> Iterator[str]:
    if line.army != previous.army:
        yield _("Moves from {before} to {after}.", before=previous.army, after=line.army)
    if line.name != previous.name:
        yield _("Renamed from {before} to {after}.", before=previous.name, after=line.name)
