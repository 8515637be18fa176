"""A siege as one story, of which each side knows its own hardships alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from campaign.actions.handouts.audience import Knowledge
from campaign.i18n import _
from campaign.records.handouts import Episode
from campaign.records.war import SiegeRecord
from campaign.rules.war.happenings import Happening
from campaign.store.war.clock import date_label
from campaign.wording import war as wording

# Any other kind is withheld.
_SEEN_BY_ALL_THERE = {
    *("began", "joined", "left", "walls", "breach"),
    *("assault", "sortie", "relief", "surrender", "taken", "lifted"),
}
_ABOUT_A_BATTLE = {"assault", "sortie"}
_KNOWN_TO_THE_CAPTOR_TOO = {"captured", "surrendered"}
_OWN_HARDSHIPS = {"sickness", "hunger", "last-food", "held"}
_WEEKLY = ("sickness", "hunger", "held")


def story_known(knowledge: Knowledge, siege: SiegeRecord) -> Iterator[Happening]:
    present: set[str] = set()
    # Those who come to its relief see what their battle does to the siege.
    relief = {it.battle: it.armies for it in siege.story if it.kind == "relief"}
    for it in siege.story:
        if it.kind in ("began", "joined"):
            present |= {army.uid for army in (*it.armies, *it.others)}
        near = present | {army.uid for army in relief.get(it.battle, ())}
        is_there = knowledge.is_everyone or any(knowledge.is_ours(uid, it.step) for uid in near)
        if is_there and _is_known(knowledge, it):
            battle = knowledge.number_for(it.battle) if it.battle in knowledge.battles else None
            told = replace(it, place=siege.place, battle=battle)
            # Whoever only watches a relief does not learn who it was.
            yield replace(told, armies=(), name="") if it.kind == "relief" and not battle else told
        if it.kind == "left":
            present -= {army.uid for army in it.armies}


def siege_episode(knowledge: Knowledge, siege: SiegeRecord, story: Sequence[Happening]) -> Episode:
    """`story` is the part of it that is to be told. Each week's hardships are added up."""
    tx, rules = knowledge.tx, knowledge.tx.rules
    weekly = list(_added_up(story))
    told = sorted([*weekly, *(it for it in story if it.kind not in _WEEKLY)], key=lambda it: it.day)
    first, last = story[0], story[-1]
    account = []
    if first.kind == "began":
        told.remove(first)
        walls = _("Its defences: {walls}.", walls=wording.walls_name(rules, first.walls))
        account = [wording.tell(first, rules), walls]

    def dated(it: Happening) -> str:
        date = date_label(tx, "", it.day)
        when = _("By {date}", date=date) if it.kind in _WEEKLY else date
        return f"{when}: {wording.tell(it, rules)}"

    return Episode(
        kind="siege",
        step=first.step,
        day=first.day,
        title=_("Siege of {place}", place=siege.place),
        date=date_label(tx, "", first.day),
        last_day=last.day,
        last_date=date_label(tx, "", last.day),
        account=" ".join(account),
        details=[dated(it) for it in told],
    )


def _added_up(story: Sequence[Happening]) -> Iterator[Happening]:
    """One for each kind of weekly hardship, with all its armies and all its soldiers."""
    for kind in _WEEKLY:
        if weeks := [it for it in story if it.kind == kind]:
            armies = {army.uid: army for it in weeks for army in it.armies}
            units = tuple(unit for it in weeks for unit in it.units)
            yield replace(weeks[-1], armies=tuple(armies.values()), units=units)


def _is_known(knowledge: Knowledge, it: Happening) -> bool:
    if it.kind in _SEEN_BY_ALL_THERE:
        return it.kind not in _ABOUT_A_BATTLE or it.battle in knowledge.battles
    parties = it.armies + it.others if it.kind in _KNOWN_TO_THE_CAPTOR_TOO else it.armies
    is_listed = it.kind in _KNOWN_TO_THE_CAPTOR_TOO | _OWN_HARDSHIPS
    return is_listed and any(knowledge.is_friend(army.uid, it.step) for army in parties)
