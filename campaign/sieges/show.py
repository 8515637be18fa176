"""Sieges."""

from collections.abc import Iterator, Sequence
from itertools import compress

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import listed, number
from campaign.members.show import Document
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import Clock
from campaign.sieges.queries import SiegeRecord
from campaign.story.news import News, credited, date_json, days, timeline, told, walls_name
from campaign.terminal.output import Block, Grid, Line, heading, hint

_STATES = {"open": N_("under way"), "lifted": N_("lifted"), "taken": N_("place taken")}


def siege_changed(siege: SiegeRecord, news: News) -> Iterator[Block]:
    for it in news.happenings:
        yield from told(news.rules, it)
    yield from credited(news)
    if siege.state == "open":
        yield from _facts(news.rules, news.clock, siege)
    if any(it.kind == "began" for it in news.happenings):
        yield from hint(_("Let it run until something happens:"), "campaign advance --until-event")


def siege_edited(before: SiegeRecord, siege: SiegeRecord, news: News) -> Iterator[Block]:
    yield heading(_("Siege of {place}", place=siege.place))
    for it in news.happenings:
        yield from told(news.rules, it, indent=2)
    changes = [
        (_("Place"), before.place, siege.place),
        (_("Walls"), _walls(news.rules, before.walls), _walls(news.rules, siege.walls)),
        (_("Food"), days(before.food), _food(news.clock, siege)),
    ]
    changed = (before.place != siege.place, before.walls != siege.walls, before.food != siege.food)
    for label, old, new in compress(changes, changed):
        yield Line(f"{label}: {old} → {new}", indent=2)
    if not any(changed) and not news.happenings:
        yield Line(_("Nothing changed."), indent=2)


def siege_view(siege: SiegeRecord, news: News) -> Iterator[Block]:
    title = _("Siege of {place}", place=siege.place)
    length = [days(siege.days)] if siege.days else []
    yield heading(f"{title}: {', '.join([_(_STATES[siege.state]), *length])}")
    yield from _facts(news.rules, news.clock, siege)
    yield from timeline(news)


def siege_table(
    rules: Rules, clock: Clock | None, sieges: Sequence[SiegeRecord]
) -> Iterator[Block]:
    if not sieges or not clock:
        yield from hint(_("There are no sieges yet. To start one:"), "campaign siege start --help")
        return
    rows = [
        (
            str(it.number),
            it.place,
            it.besieger,
            it.defender,
            _(_STATES[it.state]),
            it.days,
            walls_name(rules, it.walls) if it.state == "open" else "",
            it.food if it.state == "open" else None,
        )
        for it in sieges
    ]
    sides = [_("Besiegers"), _("Garrison")]
    yield Grid(["#", _("Place"), *sides, _("State"), _("Days"), _("Walls"), _("Food")], rows)


def _facts(rules: Rules, clock: Clock, siege: SiegeRecord) -> Iterator[Block]:
    rows = [
        (_("Besiegers"), listed(army.name for army in siege.besiegers)),
        (_("Garrison"), listed(army.name for army in siege.garrison)),
        (_("Walls"), _walls(rules, siege.walls)),
    ]
    if siege.state == "open":
        rows.append((_("Food"), _food(clock, siege)))
    yield Grid(["", ""], rows, indent=2)


def _walls(rules: Rules, walls: str | None) -> str:
    name = walls_name(rules, walls)
    power = rules.conditions[walls].power if walls in rules.conditions else None
    return f"{name} (×{number(power)})" if power else name


def _food(clock: Clock, siege: SiegeRecord) -> str:
    if siege.food:
        last = clock.write(clock.today + siege.food)
        return _("{days}, until {date}", days=days(siege.food), date=last)
    if siege.hungry_weeks:
        return ngettext("none; {n} week of hunger", "none; {n} weeks of hunger", siege.hungry_weeks)
    return _("no food")


def siege_json(clock: Clock | None, siege: SiegeRecord) -> Document:
    return {
        "id": siege.number,
        "place": siege.place,
        "state": siege.state,
        "walls": siege.walls,
        "food": siege.food,
        "besiegers": [army.name for army in siege.besiegers],
        "garrison": [army.name for army in siege.garrison],
        "began": date_json(clock, siege.day),
        "ended": date_json(clock, siege.end_day),
        "days": siege.days,
    }
