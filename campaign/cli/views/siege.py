"""Sieges."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views.war import credited, timeline, told
from campaign.i18n import N_, _, listed, ngettext, number
from campaign.records.clock import Clock
from campaign.records.war import News, SiegeRecord
from campaign.rules.ruleset import Rules
from campaign.wording import war as wording

if TYPE_CHECKING:
    from campaign.actions.war.siege_lookup import Assault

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
        (_("Food"), wording.days(before.food), _food(news.clock, siege)),
    ]
    changed = (before.place != siege.place, before.walls != siege.walls, before.food != siege.food)
    for label, old, new in compress(changes, changed):
        yield Line(f"{label}: {old} → {new}", indent=2)
    if not any(changed) and not news.happenings:
        yield Line(_("Nothing changed."), indent=2)


def siege_view(siege: SiegeRecord, news: News, assault: "Assault | None") -> Iterator[Block]:
    title = _("Siege of {place}", place=siege.place)
    length = [wording.days(siege.days)] if siege.days else []
    yield heading(f"{title}: {', '.join([_(_STATES[siege.state]), *length])}")
    yield from _facts(news.rules, news.clock, siege)
    yield from timeline(news)
    if assault:
        yield ""
        yield from _assault(assault)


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
            wording.walls_name(rules, it.walls) if it.state == "open" else "",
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
    name = wording.walls_name(rules, walls)
    power = rules.conditions[walls].power if walls in rules.conditions else None
    return f"{name} (×{number(power)})" if power else name


def _food(clock: Clock, siege: SiegeRecord) -> str:
    if siege.food:
        last = clock.write(clock.today + siege.food)
        return _("{days}, until {date}", days=wording.days(siege.food), date=last)
    if siege.hungry_weeks:
        return ngettext("none; {n} week of hunger", "none; {n} weeks of hunger", siege.hungry_weeks)
    return _("no food")


def _assault(assault: "Assault") -> Iterator[Block]:
    from campaign.cli.views.odds import percent

    odds, (attacker, *its_allies), (defender, *their_allies) = assault
    words = [
        f'"{attacker}" "{defender}"',
        *(f'--attacker-ally "{name}"' for name in its_allies),
        *(f'--defender-ally "{name}"' for name in their_allies),
    ]
    yield from hint(
        _(
            "An assault today, at {attacker} tokens against {defender}, has a {chance} chance of "
            "taking the place. To play it:",
            attacker=odds.attacker.tokens,
            defender=odds.defender.tokens,
            chance=percent(odds.attacker.wins).strip(),
        ),
        " ".join(["campaign battle play", *words]),
    )
