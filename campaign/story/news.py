"""What happens between battles, as sentences and as JSON, for the terminal and the handouts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from itertools import compress, groupby

from campaign.base.i18n import N_, _, listed_briefly, ngettext, pgettext
from campaign.base.immutable import immutable
from campaign.base.language import figure, listed, number
from campaign.members.records import UnitChange
from campaign.members.show import Document, promotions, promotions_json
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.rules.war.calendar import GREGORIAN, Clock
from campaign.rules.war.happenings import Happening, Share
from campaign.terminal.output import Block, Grid, Line, heading, hint

BREACH = N_("Breach")

_MOST_UNITS = 6
_SENTENCES = {
    "fit": N_("{who} has no wounds left."),
    "healed": N_("{who} is healing, and still has {wounds}."),
    "worsened": N_("{who} gets worse, and now has {wounds}."),
    "rested": N_("{who} is free of Fatigue."),
    "up-again": N_("{who} has rested, and can fight again."),
    "roll-due": N_("{who} is due a Vigor roll to heal."),
    "dead": N_("{army} {army:loses|lose} {soldiers} for good."),
    "wounded": N_("{army} {army:has|have} {soldiers} in the surgeons' care."),
    "captured": N_("{other} {other:captures|capture} {soldiers} of {army}."),
    "surrendered": N_("{other} {other:takes|take} the surrender of {soldiers} of {army}."),
    "returned": N_("{army} {army:gets|get} {soldiers} back from the surgeons."),
    "released": N_("{other} {other:frees|free} {soldiers} of {army}."),
    "removed": N_("{army} will never get back {soldiers} held by {other}."),
    "pay": N_("It is pay day for {army}."),
    "dry": N_("The purse of {army} has run dry."),
    "desertion": N_("{army} {army:loses|lose} {soldiers} to desertion, for want of pay."),
    "began": N_("{other} {other:lays|lay} siege to {place}, held by {army}."),
    "joined": N_("{army} {army:arrives|arrive} at the siege of {place}."),
    "left": N_("{army} {army:leaves|leave} the siege of {place}."),
    "bombardment": N_("The walls of {place} stand up to the engines."),
    "walls": N_("The engines batter {place}, and leave its defenders only the {walls}."),
    "breach": N_("The engines open a breach in {place}."),
    "sickness": N_("{army} {army:loses|lose} {soldiers} to sickness outside {place}."),
    "last-food": N_("The last food in {place} is eaten."),
    "hunger": N_("{army} {army:loses|lose} {soldiers} to hunger in {place}."),
    "held": N_("The garrison of {place} is starving, but holds out."),
    "surrender": N_("The garrison of {place} surrenders."),
    "assault": N_("{other} {other:assaults|assault} {place} (battle {battle})."),
    "sortie": N_("The garrison of {place} makes a sortie (battle {battle})."),
    "relief": N_("{army} {army:comes|come} to the relief of {place} (battle {battle})."),
    "taken": N_("{other} {other:takes|take} {place}."),
    "lifted": N_("The siege of {place} is lifted."),
    "reminder": N_("Reminder: {text}"),
}
_LEFT_BEHIND = N_("{other} also {other:captures|capture} {soldiers} of {army}, lying wounded.")

_RECOUNTED = {
    (False, True): N_("Wounded of {army} from that battle: {before} → {after}."),
    (True, True): N_("Prisoners of {army} from that battle: {before} → {after}."),
    (False, False): N_("Wounded of {army} from later fighting: {before} → {after}."),
    (True, False): N_("Prisoners of {army} who were taken later: {before} → {after}."),
}

_ABOUT_HEROES = ("healed", "fit", "worsened", "roll-due")
_ABOUT_WALLS = ("began", "walls", "breach", "bombardment", "assault")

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


@immutable(kw_only=True)
class News:
    """What a command made happen."""

    rules: Rules
    clock: Clock
    happenings: tuple[Happening, ...]
    credited: tuple[UnitChange, ...] = ()
    """The units for which a siege has just counted as a mission."""
    back_on: int | None = None
    """When a battle's wounded return, while they are still away."""


def happening_text(happening: Happening, rules: Rules) -> str:
    it = happening
    if it.kind == "relief" and not it.battle:
        return _("An army comes to the relief of {place}.", place=it.place)
    after_assault = it.kind == "surrendered" and it.siege and it.battle
    sentences = []
    if it.units or not it.heroes:
        sentences.append(
            _(
                _LEFT_BEHIND if after_assault else _SENTENCES[it.kind],
                army=it.army,
                other=it.other,
                who=it.who,
                place=it.place,
                text=it.text,
                battle=str(it.battle),
                soldiers=labels.soldiers(it.soldiers),
                wounds=labels.wounds(it.wounds),
                walls=_walls_in_a_sentence(rules, it.walls),
            )
        )
    if it.kind == "released" and it.amount:
        sentences.append(_("The ransom is {amount}.", amount=money(rules, it.amount)))
    if it.heroes:
        names, count = listed(it.heroes), len(it.heroes)
        sentences.append(
            ngettext("{names} is taken captive.", "{names} are taken captive.", count, names=names)
        )
    return " ".join(sentences)


def added_up(happenings: Iterable[Happening]) -> list[Happening]:
    """One for each kind, army and siege, with the day of the last and the soldiers of all."""
    last: dict[object, Happening] = {}
    totals: dict[object, Counter[str]] = defaultdict(Counter)
    for it in happenings:
        key = it.kind, tuple(army.uid for army in it.armies), it.siege
        last[key] = it
        for unit in it.units:
            totals[key][unit.name] += unit.soldiers
    return [
        replace(it, units=tuple(Share(*share) for share in totals[key].items()))
        for key, it in last.items()
    ]


def by_unit(units: Iterable[Share]) -> str:
    shares = [f"{unit.name}\u00a0{number(unit.soldiers)}" for unit in units]
    return listed_briefly(shares, _MOST_UNITS)


def walls_name(rules: Rules, walls: str | None) -> str:
    return term_name(rules.conditions, walls) if walls else _(BREACH)


def defences(rules: Rules, walls: str | None) -> str:
    if not walls:
        return _("The walls are breached.")
    return _("The defenders hold the {walls}.", walls=_walls_in_a_sentence(rules, walls))


def _walls_in_a_sentence(rules: Rules, walls: str | None) -> str:
    name = walls_name(rules, walls)
    return name[:1].lower() + name[1:]


def days(count: int) -> str:
    return ngettext("{n} day", "{n} days", count)


def money(rules: Rules, amount: Decimal) -> str:
    return f"{figure(amount)} {rules.treasury.coin}"


def corrected_casualties(
    army: str, are_prisoners: bool, is_own: bool, before: int, after: int, fewer_back: int
) -> Iterator[str]:
    """`is_own` tells those of the corrected battle from those of what followed it."""
    if before != after:
        yield _(_RECOUNTED[are_prisoners, is_own], army=army, before=before, after=after)
    if fewer_back > 0 and are_prisoners:
        yield ngettext(
            "The release of {n} soldier of {army} no longer counts. Any ransom stands.",
            "The release of {n} soldiers of {army} no longer counts. Any ransom stands.",
            fewer_back,
            army=army,
        )
    elif fewer_back > 0:
        yield ngettext(
            "The return of {n} wounded soldier of {army} no longer counts.",
            "The return of {n} wounded soldiers of {army} no longer counts.",
            fewer_back,
            army=army,
        )


def date_json(clock: Clock | None, day: int | None) -> Document | None:
    return None if clock is None or day is None else clock.calendar.date_of(day)._asdict()


def clock_json(clock: Clock | None) -> Document:
    calendar = clock.calendar if clock else GREGORIAN
    return {
        "today": clock and date_json(clock, clock.today),
        "months": [month._asdict() for month in calendar.months],
        "leap": calendar.leap or None,
    }


def news_json(news: News) -> Document:
    return {
        "events": [_happening(news.clock, it) for it in news.happenings],
        "promotions": promotions_json(news.credited),
    }


def toll_json(toll: News | None) -> Document:
    """To be merged into a battle's document."""
    return {"toll": [_happening(toll.clock, it) for it in toll.happenings]} if toll else {}


def _happening(clock: Clock, it: Happening) -> Document:
    """Only the keys that its kind has."""
    facts = {
        "army": it.army,
        "other": it.other,
        "who": it.who,
        "soldiers": it.soldiers or None,
        "units": [{"unit": unit.name, "soldiers": unit.soldiers} for unit in it.units],
        "heroes": list(it.heroes),
        "wounds": it.wounds if it.kind in _ABOUT_HEROES else None,
        "check": it.check and asdict(it.check),
        "place": it.place,
        "battle": it.battle,
        "fate": it.fate,
        "amount": it.amount,
        "income": it.income,
        "balance": it.balance,
        "text": it.text,
    }
    return {
        "kind": it.kind,
        "day": date_json(clock, it.day),
        **{key: value for key, value in facts.items() if value not in (None, "", [])},
        **({"walls": it.walls} if it.kind in _ABOUT_WALLS else {}),
    }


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
        yield from _by_army(_("Lost to desertion, for want of pay:"), added_up(desertions))
    yield from _rolls_due(news)
    yield from credited(news)


def told(rules: Rules, it: Happening, indent: int = 0) -> Iterator[Block]:
    yield Line(happening_text(it, rules), "yellow" if it.kind in _GRAVE else "", indent)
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
    rows = [(it.army, it.soldiers, by_unit(it.units)) for it in happenings]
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
        from campaign.rules.battle import arithmetic  # It loads every event of a battle.

        dice = arithmetic.check_working(rules, replace(it.check, modifiers=named))
        roller = f"{it.who}, " if it.who and it.siege else ""
        return f"{roller}{_(_ROLLED[it.kind])} {dice}: {arithmetic.check_result(it.check)}"
    units = by_unit(it.units)
    match it.kind:
        case "hunger":
            percent = rules.siege.hunger_percent
            return _("{percent}% a week: {units}", percent=percent, units=units)
        case "desertion" if it.amount and it.balance:
            return _(
                "{percent}% × {unpaid} unpaid ÷ {bill} due: {units}",
                percent=rules.treasury.desertion_percent,
                unpaid=figure(min(-it.balance, it.amount)),
                bill=figure(it.amount),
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
        if sick := added_up(it for it in happenings if it.kind == "sickness"):
            percent = news.rules.siege.sickness_percent
            yield from _by_army(_("Lost to sickness, at {percent}% a week:", percent=percent), sick)


def _misses(rules: Rules, misses: Sequence[Happening]) -> Iterator[Block]:
    if len(misses) == 1:
        yield from told(rules, misses[0], indent=2)
        return
    yield Line(
        _(
            "In {count} of these weeks the engines got no raise, and did the walls no harm.",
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
    headers = [_("Army"), _("Before"), _("Income"), _("Pay"), _("Balance")]
    yield Grid(headers, rows, indent=2, money_from=1)


def _rolls_due(news: News) -> Iterator[Block]:
    if rolls := Counter(it.who for it in news.happenings if it.kind == "roll-due"):
        each = listed(f"{who} ({count})" for who, count in rolls.items())
        yield ""
        yield from hint(
            _("Vigor rolls to heal are due from {names}. Enter what they heal:", names=each),
            _("campaign hero heal HERO --wounds N"),
        )
