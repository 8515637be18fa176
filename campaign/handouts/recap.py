"""One game night in a few lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from sqlmodel import col, func, select

from campaign.base.i18n import N_, _, listed_briefly, ngettext
from campaign.base.language import figure, listed, number
from campaign.battles.seen import roughly
from campaign.handouts import timeline
from campaign.handouts.audience import Knowledge
from campaign.handouts.records import ArmyRow, Episode, Reader, RecapHandout, RecapLine
from campaign.handouts.timeline import chapter_title, episodes, find_chapter
from campaign.members.show import hero_state, promotions_by_army
from campaign.rules import labels
from campaign.rules.war.happenings import Happening
from campaign.sieges.queries import siege_records
from campaign.store import log
from campaign.store.clock import date_label, day_at
from campaign.store.happenings import happenings
from campaign.store.tables.calendar import ClockEntry
from campaign.store.tables.missions import Mission
from campaign.store.tables.service import HeroEntry, ServiceEntry
from campaign.store.transaction import Campaign, Reading, reading
from campaign.story import actions as story
from campaign.story.actions import ChapterRecord
from campaign.story.news import happening_text, money
from campaign.treasury import purses
from campaign.treasury.purses import LedgerLine

_MOST_NAMES = 8
_LOSSES = {
    "deserted": N_("Deserted"),
    "sickness": N_("Lost to sickness"),
    "hunger": N_("Lost to hunger"),
    "losses": N_("Other losses"),
}
_RETURNS = ("returned", "released")


def recap_handout(
    campaign: Campaign, chapter: str | None = None, reader: Reader = None, gm: bool = False
) -> RecapHandout:
    """With no chapter, the open one; or the last one closed, if the reader has no news since."""
    with reading(campaign) as tx:
        knowledge, chapters = Knowledge(tx, reader, gm), story.chapters(tx)
        choices = chapters[:-3:-1] if chapter is None else [find_chapter(chapters, chapter)]
        for chosen in choices:
            night = _Night(knowledge, chosen)
            if lines := [line for line in night.lines() if line.text]:
                break
        return RecapHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            chapter=chosen.number,
            title=f"{tx.info.name} — {chapter_title(chosen)}",
            dates=_dates(tx, chosen),
            lines=lines or [RecapLine("", _("Nothing has happened yet."))],
            hides_purses=night.hides_purses,
        )


def _dates(tx: Reading, chapter: ChapterRecord) -> str:
    start = select(ClockEntry.day).where(ClockEntry.step > chapter.opened).order_by("id")
    first = day_at(tx, chapter.opened) or tx.session.exec(start).first()
    last = chapter.day if chapter.closed else tx.today
    days = () if last is None else (first, last)
    return " – ".join(dict.fromkeys(date_label(tx, "", day) for day in days if day is not None))


class _Night:
    """What one audience knows of one chapter."""

    def __init__(self, knowledge: Knowledge, chapter: ChapterRecord) -> None:
        self.knowledge, self.tx = knowledge, knowledge.tx
        last = chapter.closed or log.last_standing(self.tx.connection)
        self.steps = range(chapter.opened + 1, last + 1)
        self.episodes = episodes(knowledge, lambda step, _day: step in self.steps)
        self.battles = [it.battle for it in self.episodes if it.battle]
        self.happenings = happenings(self.tx, self.steps)
        self.hides_purses = False

    def lines(self) -> Iterator[RecapLine]:
        for episode in (it for it in self.episodes if it.battle):
            yield from self._battle(episode)
        yield from self._sieges()
        missions = dict.fromkeys(it.title for it in self.episodes if it.kind == "mission")
        yield RecapLine(_("Missions"), _sentence(missions))
        entries = self._service_entries()
        for kind, label in _LOSSES.items():
            yield RecapLine(_(label), self._by_army(self._lost(kind, entries)))
        yield RecapLine(_("Prisoners taken"), self._by_army(self._prisoners_taken()))
        returns = ((it.army_id, it.soldiers_change) for it in entries if it.kind in _RETURNS)
        yield RecapLine(_("Back in the ranks"), self._by_army(returns))
        yield RecapLine(_("Heroes"), _sentence(self._heroes(), most=20))
        yield RecapLine(_("Promotions"), self._promotions(entries))
        yield self._pay()
        for it in self.episodes:
            is_ahead = it.day is not None and it.day > (self.tx.today or 0)
            if it.kind in ("side", "note", "secret") and not is_ahead:
                yield RecapLine(_("For the GM's eyes") if it.kind == "secret" else "", it.account)

    def _battle(self, episode: Episode) -> Iterator[RecapLine]:
        assert episode.battle
        yield RecapLine(episode.title, episode.account)
        toll = [it for it in self.happenings if it.battle and it.step == episode.step]
        losses = [
            _losses(army, toll if side.known else ())
            for side in episode.battle.sides
            for army in side.armies
            if army.lost not in (None, 0, roughly(0))
        ]
        yield RecapLine(_("Losses"), "; ".join(losses) + "." * bool(losses))

    def _prisoners_taken(self) -> Iterator[tuple[int, int]]:
        for it in self.happenings:
            if it.kind in ("captured", "surrendered"):
                captors = (
                    army for army in it.others if self.knowledge.is_friend(army.uid, it.step)
                )
                yield from ((self.knowledge.armies[army.uid].id, it.soldiers) for army in captors)

    def _sieges(self) -> Iterator[RecapLine]:
        told_elsewhere = {"assault", "sortie", "sickness", "hunger"}
        for siege in siege_records(self.tx):
            story = [
                it for it in timeline.story_known(self.knowledge, siege) if it.step in self.steps
            ]
            news = (
                happening_text(it, self.tx.rules) for it in story if it.kind not in told_elsewhere
            )
            text = " ".join(dict.fromkeys(news)) or _("It goes on.") * bool(story)
            yield RecapLine(_("Siege of {place}", place=siege.place), text)

    def _service_entries(self) -> list[ServiceEntry]:
        """Of the armies seen in full, and of no battle or mission that has been struck out."""
        entry, removed = ServiceEntry, select(Mission.id).where(Mission.removed)
        query = select(entry).where(
            entry.step >= self.steps.start,
            entry.step < self.steps.stop,
            col(entry.kind).in_(("mission", *_LOSSES, *_RETURNS)),
            col(entry.mission_id).is_(None) | col(entry.mission_id).not_in(removed),
        )
        return [it for it in self.tx.session.exec(query.order_by("id")) if self._is_friend(it)]

    def _lost(self, kind: str, entries: Sequence[ServiceEntry]) -> Iterator[tuple[int, int]]:
        yield from ((it.army_id, -it.soldiers_change) for it in entries if it.kind == kind)
        if kind == "losses":
            for mission in (it for it in self.episodes if it.kind == "mission"):
                yield self.knowledge.armies[mission.armies[0]].id, mission.lost

    def _heroes(self) -> Iterator[str]:
        """What befell each, in order, and then the wounds that they are left with."""
        news: dict[str, list[tuple[int, str]]] = defaultdict(list)
        wounds_told: Counter[str] = Counter()
        for episode in self.episodes:
            sides = episode.battle.sides if episode.battle else ()
            for feat in (it for side in sides for it in side.feats if it.harm):
                news[feat.hero].append((episode.step, feat.harm))
                wounds_told[feat.hero] += feat.wounds
        wounds_changed: dict[int, HeroEntry] = {}
        for before, it in self._hero_changes():
            if it.state != before.state:
                news[it.name].append((it.step, hero_state(it.name, it.state)))
            if it.wounds_change:
                wounds_changed[it.hero_id] = it
        for it in wounds_changed.values():
            if it.wounds and it.wounds != wounds_told[it.name]:
                words = _("now with {wounds}", wounds=labels.wounds(it.wounds))
                news[it.name].append((it.step, words))
            elif not it.wounds and it.kind != "corrected":
                news[it.name].append((it.step, _("{hero:healed/healed}", hero=it.name)))
        for hero, told in news.items():
            told.sort(key=lambda it: it[0])
            yield f"{hero} ({', '.join(words for _step, words in told)})"

    def _hero_changes(self) -> Iterator[tuple[HeroEntry, HeroEntry]]:
        """Each entry of the chapter that the reader knows of, after the one that came before it."""
        entry = HeroEntry
        tonight = col(entry.step).between(self.steps.start, self.steps.stop - 1)
        latest = select(func.max(entry.id)).where(entry.step < self.steps.start)
        before = col(entry.id).in_(latest.group_by(col(entry.hero_id)))
        last: dict[int, HeroEntry] = {}
        for it in self.tx.session.exec(select(entry).where(tonight | before).order_by("id")):
            if it.hero_id in last and it.step in self.steps and self._is_friend(it):
                yield last[it.hero_id], it
            last[it.hero_id] = it

    def _promotions(self, entries: Sequence[ServiceEntry]) -> str:
        rules, found = self.tx.rules, []
        for episode in (it for it in self.episodes if it.battle):
            assert episode.battle
            units = (unit for side in episode.battle.sides for unit in side.promotions)
            found += [(episode.step, it.army, it.name, it.quality) for it in units]
        for it in entries:
            if it.kind == "mission" and it.quality_before not in ("", it.quality):
                army = self._name(it.army_id)
                found.append((it.step, army, it.name, labels.quality_name(rules, it.quality)))
        told = promotions_by_army(it[1:] for it in sorted(found, key=lambda it: it[0]))
        return told and f"{told}."

    def _pay(self) -> RecapLine:
        knowledge, tx = self.knowledge, self.tx
        shown = knowledge.knows_purses(it for it in knowledge.armies.values() if not it.gone)
        known: dict[str, list[LedgerLine]] = defaultdict(list)
        was_pay_day = False
        for line in (it for it in purses.ledger(tx, steps=self.steps) if not it.struck):
            uid = line.army.uid
            if uid in shown and knowledge.is_friend(uid, line.step):
                known[uid].append(line)
            elif knowledge.is_everyone and line.kind == "pay":
                was_pay_day = self.hides_purses = True
        if was_pay_day and not known:
            return RecapLine("", _("Pay day came round."))
        return RecapLine(_("Purse"), " ".join(self._purse(*it) for it in known.items()))

    def _purse(self, uid: str, tonight: Sequence[LedgerLine]) -> str:
        """All that came in and went out is told, so that the sums lead to the balance."""
        army, rules = self.knowledge.armies[uid], self.tx.rules
        balance = purses.balance_of(self.tx, army.id, before_step=self.steps.stop)
        sums = {
            N_("taking in {amount}"): [it.amount for it in tonight if it.amount > 0],
            N_("paying the troops {amount}"): [-it.amount for it in tonight if it.kind == "pay"],
            N_("spending {amount}"): [
                -it.amount for it in tonight if it.amount < 0 and it.kind != "pay"
            ],
        }
        told = [
            _(words, amount=figure(total))
            for words, amounts in sums.items()
            if (total := sum(amounts, Decimal(0)))
        ]
        values = {"army": army.name, "balance": money(rules, balance)}
        if not told:
            return _("{army} {army:has|have} {balance} in the purse.", **values)
        return _(
            "{army} {army:is|are} left with {balance}, after {sums}.", sums=listed(told), **values
        )

    def _by_army(self, counts: Iterable[tuple[int, int]]) -> str:
        totals: Counter[int] = Counter()
        for army_id, count in counts:
            totals[army_id] += count
        found = [f"{self._name(army_id)} {number(n)}" for army_id, n in totals.items() if n > 0]
        return "; ".join(found) + "." * bool(found)

    def _name(self, army_id: int) -> str:
        return self.knowledge.name_of(self.tx.army(army_id).uid)

    def _is_friend(self, entry: ServiceEntry | HeroEntry) -> bool:
        return self.knowledge.is_friend(self.tx.army(entry.army_id).uid, entry.step)


def _losses(army: ArmyRow, toll: Sequence[Happening]) -> str:
    lost = f" {number(army.lost)}" if isinstance(army.lost, int) else f", {army.lost}"
    own = Counter[str]()
    for it in toll:
        if any(party.uid == army.uid for party in it.armies):
            own[it.kind] += it.soldiers
    parts = []
    if own["wounded"]:
        parts.append(ngettext("{n} wounded", "{n} wounded", own["wounded"]))
    if own["captured"]:
        parts.append(ngettext("{n} captured", "{n} captured", own["captured"]))
    return f"{army.name}{lost}" + (f" ({', '.join(parts)})" if parts else "")


def _sentence(items: Iterable[str], most: int = _MOST_NAMES) -> str:
    names = listed_briefly(list(items), most)
    return names and f"{names}."
