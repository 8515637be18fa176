"""What an import asks the GM. One answer covers a whole file, unless the GM wants each in turn."""

from collections.abc import Iterator, Sequence
from functools import partial

from campaign.base.i18n import _, ngettext
from campaign.base.language import fold, number
from campaign.base.questions import Answer, Question, Unanswered, answer_to
from campaign.base.text import as_option, read_yes_no
from campaign.rules import labels
from campaign.rules.own_words import with_words
from campaign.rules.ruleset import Rules
from campaign.rules.terms import Meaning
from campaign.sheets.records import (
    LONG_TEXTS,
    AskedAbout,
    ColumnDoubt,
    Conflict,
    Doubt,
    HeadingAnswer,
    HeadingDoubt,
    ImportSummary,
    LineDoubt,
    Proposal,
    SkipAnswer,
    Verdict,
    WordAnswer,
    WordDoubt,
)
from campaign.sheets.wording import (
    at_most,
    choice_samples,
    conflict_sentence,
    in_file,
    proposal_lines,
    question,
    suggestion,
    warnings,
    whole_text,
)

_ALL_THE_REST = ("a", "all", "t", "todas", "todos", "tudo")
_RECRUITS = ("r", "recruits", "recrutas")
# With more conflicts than this, the GM may settle them all at once.
_FEW_CONFLICTS = 3


class Unsettled(Unanswered):
    """Changes await the GM's word. `summaries` are what the files would do apart from that."""

    def __init__(self, summaries: Sequence[ImportSummary]) -> None:
        self.summaries = summaries
        waiting = [it for it in summaries if it.is_waiting]
        told = [
            in_file(summary.file, line) if summaries[1:] else line
            for summary in waiting
            for line in (*_conflict_lines(summary), *_request_lines(summary))
        ]
        # What a later file changes depends on what is decided of an earlier one.
        super().__init__(_questions(waiting[0]), "\n".join(_ways_out(waiting)), told)


def doubt_question(rules: Rules, doubt: Doubt) -> Question:
    text = question(rules, doubt)
    if isinstance(doubt, ColumnDoubt):
        offers = ((it.answer, f"{it.typed}: {choice_samples(it)}") for it in doubt.choices)
        return Question(text, [Answer(*it) for it in offers], about=doubt)
    if isinstance(doubt, HeadingDoubt):
        part = Answer(HeadingAnswer(doubt.text, is_army=False), _("A part of an army"))
        return Question(text, [part, Answer(HeadingAnswer(doubt.text, True), _("An army"))])
    if isinstance(doubt, LineDoubt):
        skip = Answer(SkipAnswer(as_option(doubt.text)), _("Skip it"))
        return Question(f"{text} " + _("Skip it?"), [skip])
    return _word_question(rules, doubt)


def _word_question(rules: Rules, doubt: WordDoubt) -> Question:
    def read(meant: str) -> WordAnswer:
        with_words(rules, [answer := WordAnswer(f"{doubt.word}={meant}")])
        return answer

    is_type = doubt.field == "type"
    others = (
        [Meaning(it) for it in rules.types]
        if is_type
        else [Meaning(ranged=it) for it in (*rules.ranged, None)]
    )
    meanings = dict.fromkeys([suggestion(rules, doubt), *others])
    texts = (labels.meaning_text(rules, it) for it in meanings)
    answers: list[Answer[object]] = [Answer(WordAnswer(f"{doubt.word}={it}"), it) for it in texts]
    if is_type:
        values = ", ".join(f"{it.name} {number(it.value)}" for it in rules.types.values())
        value = Question(values, prompt=_("The value of one soldier"), read=read)
        answers.append(Answer(value, _("A type of its own")))
        answers.append(Answer(WordAnswer(f"{doubt.word}=none"), _("Skip it")))
    return Question(
        question(rules, doubt),
        answers,
        prompt=_("Type a number or a name, or Enter to change nothing"),
        read=lambda typed: None if typed.isdigit() else read(typed),
    )


def _questions(summary: ImportSummary) -> Iterator[Question]:
    if summary.unsettled:
        yield from _conflict_questions(summary)
    elif summary.lacks_quality:
        text = _(
            "{file} gives no quality and no missions. What are its new units?", file=summary.file
        )
        qualities = summary.rules.qualities.items()
        answers = [Answer(key, str(it.name)) for key, it in qualities]
        yield Question(text, answers, about=AskedAbout("quality", summary.digest))
    elif summary.unreviewed and summary.one_by_one:
        yield from _one_by_one(summary)
    elif summary.unreviewed:
        yield _review_question(summary)
    else:
        yield Question(
            _("Import {file} in spite of this?", file=summary.file),
            [Answer(True, _("yes"))],
            details=_request_lines(summary),
            about=AskedAbout("doubts", summary.digest),
        )


def _conflict_questions(summary: ImportSummary) -> Iterator[Question]:
    conflicts, topic = summary.unsettled, AskedAbout("conflicts", summary.digest)
    if len(conflicts) > _FEW_CONFLICTS and not answer_to(topic):
        answers = [
            Answer("sheet", _("The sheet's values stand")),
            Answer("campaign", _("The campaign's values stand")),
            Answer("each", _("Go through them one by one")),
        ]
        text = _("{file} and the campaign disagree:", file=summary.file)
        yield Question(text, answers, details=_conflict_lines(summary), about=topic)
    else:
        yield from map(partial(_conflict_question, summary.rules), conflicts)


def _conflict_question(rules: Rules, conflict: Conflict) -> Question:
    labels = {"sheet": _("The sheet's"), "campaign": _("The campaign's")}
    if conflict.allows_both:
        labels["both"] = _("Both changes")
    answers = [
        Answer(it, f"{label}: {whole_text(rules, conflict.field, getattr(conflict, it))}")
        for it, label in labels.items()
    ]
    return Question(conflict_sentence(rules, conflict), answers, about=conflict)


def _review_question(summary: ImportSummary) -> Question:
    answers = [Answer("yes", _("Accept all"))]
    if any(it.adds_soldiers for it in summary.unreviewed):
        answers.append(Answer("recruits", _("Accept all, with the added soldiers as raw recruits")))
    answers.append(Answer("no", _("Decline these, and import the rest")))
    if summary.unreviewed[1:]:
        answers.append(Answer("each", _("Go through them one by one")))
    text = _("These changes in {file} need your word:", file=summary.file)
    return Question(text, answers, _request_lines(summary), AskedAbout("review", summary.digest))


def _one_by_one(summary: ImportSummary) -> Iterator[Question]:
    for proposal in summary.unreviewed:
        text, *details = proposal_lines(summary.rules, proposal)
        if proposal.what in LONG_TEXTS and proposal.after not in text:
            details.append(proposal.after)
        prompt = (
            _("Accept? (y)es, as raw (r)ecruits, (n)o, or (a)ll the rest of this file")
            if proposal.adds_soldiers
            else _("Accept? (y)es, (n)o, or (a)ll the rest of this file")
        )
        text = in_file(summary.file, text)
        yield Question(text, (), details, proposal, prompt, partial(_verdict, proposal))
        # What is left to ask has changed once an army, or a new name, is declined.
        reshapes = proposal.kind == "army" or proposal.what == "rename"
        if answer_to(proposal) == "all" or (answer_to(proposal) == "no" and reshapes):
            return


def _verdict(proposal: Proposal, typed: str) -> Verdict | None:
    if fold(typed) in _ALL_THE_REST:
        return "all"
    if fold(typed) in _RECRUITS and proposal.adds_soldiers:
        return "recruits"
    return None if (is_yes := read_yes_no(typed)) is None else "yes" if is_yes else "no"


def _conflict_lines(summary: ImportSummary) -> list[str]:
    return [conflict_sentence(summary.rules, it) for it in summary.unsettled]


def _request_lines(summary: ImportSummary) -> list[str]:
    changes = (". ".join(proposal_lines(summary.rules, it)) for it in summary.unreviewed)
    return [*changes, *at_most(warnings(summary.rules, summary.doubts))]


def _ways_out(summaries: Sequence[ImportSummary]) -> Iterator[str]:
    proposals = [it for summary in summaries for it in summary.unreviewed]
    if conflicts := sum(len(it.unsettled) for it in summaries):
        yield ngettext(
            "Nothing was imported: the sheet and the campaign disagree on {n} value. Choose with "
            "--prefer sheet, --prefer campaign or, to add up the changes to a count, "
            "--prefer both.",
            "Nothing was imported: the sheet and the campaign disagree on {n} values. Choose with "
            "--prefer sheet, --prefer campaign or, to add up the changes to a count, "
            "--prefer both.",
            conflicts,
        )
    else:
        yield _("Nothing was imported: what follows needs your word.")
    if proposals or any(it.doubts for it in summaries):
        yield _("--accept imports it as it is.")
    if any(it.adds_soldiers for it in proposals):
        yield _("--recruits takes the added soldiers as raw recruits; --pay charges the purse.")
    if proposals:
        yield _("--decline leaves these changes out, and imports the rest.")
