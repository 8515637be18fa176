"""The war between battles in sentences, for the terminal and the handouts alike. No dice talk."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from campaign.i18n import N_, _, listed, listed_briefly, ngettext, number
from campaign.records.treasury import LedgerLine
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.rules.war.happenings import Happening, Share
from campaign.wording import labels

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
    "walls": N_("The engines batter {place}, whose defences are down to: {walls}."),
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
_LEDGER = {
    "income": N_("Income"),
    "pay": N_("Pay"),
    "recruits": N_("Recruits for {other}"),
    "merge": N_("Merger with {other}"),
}
_MONEY_IN = {"transfer": N_("From {other}"), "ransom": N_("Ransom from {other}")}
_MONEY_OUT = {"transfer": N_("To {other}"), "ransom": N_("Ransom to {other}")}


def tell(happening: Happening, rules: Rules) -> str:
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
                walls=walls_name(rules, it.walls),
            )
        )
    if it.kind == "released" and it.amount:
        sentences.append(_("The ransom is {amount}.", amount=money(rules, it.amount)))
    if it.heroes:
        sentences.append(_("Taken captive: {names}.", names=listed(it.heroes)))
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


def days(count: int) -> str:
    return ngettext("{n} day", "{n} days", count)


def figure(amount: Decimal) -> str:
    """With both decimals, or with none."""
    return number(amount, places=2 if amount % 1 else 0)


def money(rules: Rules, amount: Decimal) -> str:
    return f"{figure(amount)} {rules.treasury.coin}"


def ledger_text(line: LedgerLine) -> str:
    """What an entry was for."""
    label = (_LEDGER | (_MONEY_OUT if line.amount < 0 else _MONEY_IN)).get(line.kind)
    return ": ".join(filter(None, [label and _(label, other=line.other), line.reason]))


_RECOUNTED = {
    (False, True): N_("Wounded of {army} from that battle: {before} → {after}."),
    (True, True): N_("Prisoners of {army} from that battle: {before} → {after}."),
    (False, False): N_("Wounded of {army} from later fighting: {before} → {after}."),
    (True, False): N_("Prisoners of {army} who were taken later: {before} → {after}."),
}


def corrected_casualties(
    army: str, are_prisoners: bool, is_own: bool, before: int, after: int, fewer_back: int
) -> Iterator[str]:
    """`is_own` tells those of the corrected battle from those of what followed it."""
    if before != after:
        yield _(_RECOUNTED[are_prisoners, is_own], army=army, before=before, after=after)
    if fewer_back > 0:
        sentence = N_("Wounded of {army} who no longer count as having come back: {count}.")
        if are_prisoners:
            sentence = N_(
                "Prisoners of {army} who no longer count as released: {count}. Any ransom stands."
            )
        yield _(sentence, army=army, count=fewer_back)
