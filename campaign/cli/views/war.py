"""What happened while days passed, in a siege, or after a battle."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import compress, groupby

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views.roster import promotions
from campaign.cli.views.treasury import money_grid
from campaign.i18n import N_, _, listed, ngettext, pgettext
from campaign.records.war import News
from campaign.rules.ruleset import Rules
from campaign.rules.war.happenings import Happening
from campaign.wording import arithmetic, labels
from campaign.wording import war as wording

# These come round again and again, so they are added up and told once.
_ROUTINE = ("pay", "sickness", "bombardment", "roll-due")
_TOLL = ("dead", "wounded", "captured", "surrendered")
_GRAVE = ("dry", "desertion", "breach", "last-food", "surrender", "taken", "reminder", "worsened")
_ROLLED = {
    **dict.fromkeys(("healed", "fit", "worsened"), N_("Vigor")),
    **dict.fromkeys(("walls", "breach", "bombardment"), N_("Battle")),
    **dict.fromkeys(("held", "surrender"), N_("Spirit")),
}
_MODIFIERS = {"engines": N_("engines"), "hunger": N_("hunger")}


def timeline(news: News) -> Iterator[Block]:
    """Day by day, and then what the routine came to."""
    desertions = [it for it in news.happenings if it.kind == "desertion"]
    is_lasting = len({it.day for it in desertions}) > 1
    summed = (*_ROUTINE, "desertion") if is_lasting else _ROUTINE
    notable = [it for it in news.happenings if it.kind not in summed]
    for day, happenings in groupby(notable, key=lambda it: it.day):
        yield ""
        yield heading(news.clock.write(day))
        for kind, found in groupby(happenings, key=lambda it: it.kind):
            if kind == "returned":
                yield from _by_army(_("The wounded are back in the ranks:"), list(found))
            else:
                yield from (line for it in found for line in told(news.rules, it, indent=2))
    yield from _weeks_of_siege(news)
    yield from _pay_days(news)
    if is_lasting:
        yield ""
        yield from _by_army(_("Lost to desertion, for want of pay:"), wording.added_up(desertions))
    yield from _rolls_due(news)
    yield from credited(news)


def told(rules: Rules, it: Happening, indent: int = 0) -> Iterator[Block]:
    yield Line(wording.tell(it, rules), "yellow" if it.kind in _GRAVE else "", indent)
    if working := _working(rules, it):
        yield Line(working, "dim", indent + 2)


def credited(news: News) -> Iterator[Block]:
    if news.credited:
        armies = dict.fromkeys(change.after.army for change in news.credited)
        yield ""
        yield _("The siege counts as a mission for {armies}.", armies=" + ".join(armies))
        yield from promotions(news.rules, news.credited)


def toll_lines(toll: News | None) -> Iterator[Block]:
    """What became of a battle's losses, and of the siege that it was a part of."""
    if not toll:
        return
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    own = [it for it in toll.happenings if it.kind in _TOLL and not it.siege]
    for it in own:
        counts[it.army][it.kind] += it.soldiers
    if counts:
        yield ""
        yield Grid(
            [
                _("Army"),
                pgettext("soldiers", "Dead"),
                _("Wounded"),
                _("Captured"),
                _("Surrendered"),
            ],
            [(army, *(it[kind] or None for kind in _TOLL)) for army, it in counts.items()],
            indent=2,
        )
        yield from _shares(toll.rules, own)
    if toll.back_on is not None:
        yield _("The wounded are back on {date}.", date=toll.clock.write(toll.back_on))
    if captor := next((it.other for it in own if it.other), None):
        yield _("{army} {army:holds|hold} the prisoners.", army=captor)
    for it in toll.happenings:
        if it.siege and it.kind not in ("assault", "sortie"):
            yield from told(toll.rules, it)
    yield from credited(toll)


def _shares(rules: Rules, own: Sequence[Happening]) -> Iterator[Block]:
    """The rule behind a battle's toll, for each fate that was met."""
    table = rules.casualties
    for fate in dict.fromkeys(it.fate for it in own if it.fate):
        has_captor = any(it.other for it in own if it.fate == fate)
        parts = [
            _("{percent}% wounded", percent=table.wounded_percent[fate]),
            _("{percent}% captured", percent=table.captured_percent[fate]),
        ]
        applied = (table.wounded_percent[fate], table.captured_percent[fate] and has_captor)
        if shares := listed(compress(parts, applied)):
            yield Line(f"{labels.fate_name(fate)}: {shares}", "dim", indent=2)


def _by_army(title: str, happenings: Sequence[Happening]) -> Iterator[Block]:
    yield Line(title, indent=2)
    rows = [(it.army, it.soldiers, wording.by_unit(it.units)) for it in happenings]
    yield Grid(["", "", ""], rows, indent=4)


def _working(rules: Rules, it: Happening) -> str:
    """The roll, or the sum, behind a sentence."""
    if it.check:
        named = tuple(
            replace(modifier, source="gm", name=_(_MODIFIERS[modifier.name]))
            if modifier.name in _MODIFIERS
            else modifier
            for modifier in it.check.modifiers
        )
        dice = arithmetic.check_working(rules, replace(it.check, modifiers=named))
        roller = f"{it.who}, " if it.who and it.siege else ""
        return f"{roller}{_(_ROLLED[it.kind])} {dice}: {arithmetic.check_result(it.check)}"
    units = wording.by_unit(it.units)
    match it.kind:
        case "hunger":
            percent = rules.siege.hunger_percent
            return _("{percent}% a week: {units}", percent=percent, units=units)
        case "desertion" if it.amount and it.balance:
            return _(
                "{percent}% × {unpaid} unpaid ÷ {bill} due: {units}",
                percent=rules.treasury.desertion_percent,
                unpaid=wording.figure(min(-it.balance, it.amount)),
                bill=wording.figure(it.amount),
                units=units,
            )
    return units


def _weeks_of_siege(news: News) -> Iterator[Block]:
    routine = [it for it in news.happenings if it.kind in ("bombardment", "sickness")]
    for _siege, found in groupby(sorted(routine, key=_siege_of), key=_siege_of):
        happenings = list(found)
        weeks = len({it.day for it in happenings})
        yield ""
        yield heading(
            ngettext(
                "{n} week outside {place}",
                "{n} weeks outside {place}",
                weeks,
                place=happenings[-1].place,
            )
        )
        if misses := [it for it in happenings if it.kind == "bombardment"]:
            yield from _misses(news.rules, misses)
        if sick := wording.added_up(it for it in happenings if it.kind == "sickness"):
            percent = news.rules.siege.sickness_percent
            yield from _by_army(_("Lost to sickness, at {percent}% a week:", percent=percent), sick)


def _misses(rules: Rules, misses: Sequence[Happening]) -> Iterator[Block]:
    if len(misses) == 1:
        yield from told(rules, misses[0], indent=2)
        return
    yield Line(
        _(
            "Weeks in which the engines got no raise, and did the walls no harm: {count}.",
            count=len(misses),
        ),
        indent=2,
    )


def _siege_of(happening: Happening) -> int:
    return happening.siege or 0


def _pay_days(news: News) -> Iterator[Block]:
    paid: dict[str, list[Happening]] = defaultdict(list)
    for it in news.happenings:
        if it.kind == "pay":
            paid[it.army].append(it)
    if not paid:
        return
    days = sorted({it.day for pay_days in paid.values() for it in pay_days})
    yield ""
    yield heading(
        ngettext(
            "Pay day, {date}",
            "{n} pay days, the last on {date}",
            len(days),
            date=news.clock.write(days[-1]),
        )
    )
    rows = []
    for army, pay_days in paid.items():
        income = sum((it.income or 0 for it in pay_days), Decimal(0))
        pay = sum((it.amount or 0 for it in pay_days), Decimal(0))
        balance = pay_days[-1].balance or Decimal(0)
        rows.append((army, balance - income + pay, income or None, -pay or None, balance))
    yield money_grid([_("Army"), _("Before"), _("Income"), _("Pay"), _("Balance")], rows, indent=2)


def _rolls_due(news: News) -> Iterator[Block]:
    if rolls := Counter(it.who for it in news.happenings if it.kind == "roll-due"):
        each = listed(f"{who} ({count})" for who, count in rolls.items())
        yield ""
        yield from hint(
            _("Vigor rolls to heal are due from {names}. Enter what they heal:", names=each),
            _("campaign hero heal HERO --wounds N"),
        )
