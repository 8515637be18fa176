"""What an import asks a GM who is at a terminal."""

from collections.abc import Sequence
from typing import TypeVar

from campaign.cli import terminal
from campaign.errors import Refusal
from campaign.i18n import _, number
from campaign.records.doubts import ColumnAnswer, ColumnDoubt, WordDoubt
from campaign.records.importing import Conflict, ImportSummary, Preference, Proposal
from campaign.records.sheets import LONG_TEXTS
from campaign.rules.glossary import Meaning
from campaign.rules.own_words import with_words
from campaign.rules.ruleset import Rules
from campaign.text import fold
from campaign.wording import doubts
from campaign.wording import importing as wording
from campaign.yes_no import read_yes_no

T = TypeVar("T")

_ALL_THE_REST = ("a", "all", "t", "todas", "todos", "tudo")


def ask_column(rules: Rules, doubt: ColumnDoubt) -> ColumnAnswer:
    offers = [(f"{it.typed}: {doubts.choice_samples(it)}", it.answer) for it in doubt.choices]
    return _choose(doubts.question(rules, doubt), offers, _("Which is it? Type its number"))


def ask_word(rules: Rules, doubt: WordDoubt) -> str:
    """The answer, as --word takes it."""
    is_type = doubt.field == "type"
    others = (
        [Meaning(it) for it in rules.types]
        if is_type
        else [Meaning(ranged=it) for it in (*rules.ranged, None)]
    )
    meanings = dict.fromkeys([doubts.suggestion(rules, doubt), *others])
    offers = [doubts.meaning_text(rules, it) for it in meanings]
    _show(doubts.question(rules, doubt), [*offers, *([_("A type of its own")] * is_type)])
    numbered = {str(place): it for place, it in enumerate(offers, 1)} | {"": offers[0]}
    while True:
        typed = terminal.ask(_("What is it? Type a number or a name, or Enter for the first"))
        if is_type and typed == str(len(offers) + 1):
            values = ", ".join(f"{it.name} {number(it.value)}" for it in rules.types.values())
            meant = terminal.ask(_("The value of one soldier ({values})", values=values))
        elif typed.isdigit() and typed not in numbered:
            continue
        else:
            meant = numbered.get(typed, typed)
        try:
            with_words(rules, [answer := f"{doubt.word}={meant}"])
        except Refusal as refusal:
            terminal.error(str(refusal))
        else:
            return answer


def ask_conflict(rules: Rules, conflict: Conflict) -> Preference:
    labels: dict[Preference, str] = {"sheet": _("The sheet's"), "campaign": _("The campaign's")}
    if conflict.allows_both:
        labels["both"] = _("Both changes")
    offers = [
        (f"{label}: {wording.whole_text(rules, conflict.field, getattr(conflict, it))}", it)
        for it, label in labels.items()
    ]
    question = wording.conflict_sentence(rules, conflict)
    return _choose(question, offers, _("Which stands? Type its number"))


def review(summary: ImportSummary) -> dict[Proposal, bool]:
    """Stops at a new army that is declined, since its units are then no longer in question."""
    verdicts: dict[Proposal, bool] = {}
    terminal.show(["", terminal.heading(_("Changes in {file}:", file=summary.file))], stderr=True)
    for proposal in summary.unreviewed:
        terminal.show(_described(summary, proposal), stderr=True)
        verdict = None
        while verdict is None:
            typed = terminal.ask(_("Accept? (y)es, (n)o, or (a)ll the rest of this file"))
            if fold(typed) in _ALL_THE_REST:
                return dict.fromkeys(summary.unreviewed, True) | verdicts
            verdict = read_yes_no(typed)
        verdicts[proposal] = verdict
        if not verdict and proposal.kind == "army" and proposal.what in ("add", "revive"):
            break
    return verdicts


def _described(summary: ImportSummary, proposal: Proposal) -> list[terminal.Block]:
    rules = summary.rules
    lines: list[terminal.Block] = [wording.proposal_sentence(rules, proposal)]
    if proposal.what in LONG_TEXTS and proposal.after not in str(lines[0]):
        lines.append(terminal.Line(proposal.after, indent=2))
    remarks = [it for it in summary.remarks if it.where == proposal.cell]
    return lines + [
        terminal.Line(it, "yellow", indent=2) for it in wording.warnings(rules, remarks)
    ]


def _choose(question: str, offers: Sequence[tuple[str, T]], prompt: str) -> T:
    _show(question, [text for text, _value in offers])
    numbered = {str(place): value for place, (_text, value) in enumerate(offers, 1)}
    while (answer := terminal.ask(prompt)) not in numbered:
        pass
    return numbered[answer]


def _show(question: str, offers: Sequence[str]) -> None:
    lines = (terminal.Line(f"{place}. {it}", indent=2) for place, it in enumerate(offers, 1))
    terminal.show(["", terminal.heading(question), *lines], stderr=True)
