"""What a file leaves in doubt, as sentences that give the option which answers it."""

import re
from collections.abc import Mapping, Sequence

from campaign.i18n import _, alternatives, listed_briefly, pgettext
from campaign.records.doubts import Choice, ColumnDoubt, Doubt, HeadingDoubt, WordDoubt
from campaign.rules.glossary import Meaning
from campaign.rules.own_words import misspelt_term, suggested_training, suggested_type
from campaign.rules.ruleset import Rules, Term
from campaign.text import excerpt
from campaign.wording.fields import field_label

# A file with more unknown words than this has its types in some other column.
_MOST_DOUBTS = 100


def doubt_sentences(rules: Rules, doubts: Sequence[Doubt]) -> list[str]:
    told = [f"{question(rules, it)} {_way_out(rules, it)}" for it in doubts[:_MOST_DOUBTS]]
    if doubts[_MOST_DOUBTS:]:
        told.append(_("There are more. Mend these first."))
    return told


def question(rules: Rules, doubt: Doubt) -> str:
    if isinstance(doubt, ColumnDoubt):
        return _(
            '{cell}: it is not clear which column to read as "{field}".',
            cell=doubt.cell,
            field=field_label(doubt.field),
        )
    if isinstance(doubt, HeadingDoubt):
        return _(
            '{cell}: "{text}" may be an army, or a part of one, as "{other}" is.',
            cell=doubt.cell,
            text=excerpt(doubt.text),
            other=excerpt(doubt.other),
        )
    cell, word = doubt.cells[0], excerpt(doubt.word)
    if doubt.is_name:
        told = _('{name} is a new unit, and the sheet has no column "Type".', name=word)
    elif doubt.field == "type":
        told = _('There is no troop type "{name}".', name=word)
    else:
        told = _('There is no ranged training "{name}".', name=word)
    terms = rules.types if doubt.field == "type" else rules.ranged
    if close := misspelt_term(terms, doubt.word):
        told += " " + _("Did you mean {names}?", names=f'"{terms[close].name}"')
    if others := doubt.cells[1:]:
        told += " " + _("It is also in {cells}.", cells=listed_briefly(others, 3))
    return f"{cell}: {told}"


def suggestion(rules: Rules, doubt: WordDoubt) -> Meaning:
    suggest = suggested_type if doubt.field == "type" else suggested_training
    return suggest(rules, doubt.word)


def meaning_text(rules: Rules, meaning: Meaning) -> str:
    """As the GM would type it."""
    tables: list[Mapping[str, Term]] = [rules.types, rules.ranged, rules.qualities]
    names = [str(table[key].name) for key, table in zip(meaning, tables, strict=True) if key]
    return " + ".join(names) or pgettext("rule", "none")


def choice_samples(choice: Choice) -> str:
    samples = "; ".join(choice.samples) if choice.answer.chosen else _("leave it unread")
    return _("hidden: {samples}", samples=samples) if choice.hidden else samples


def _way_out(rules: Rules, doubt: Doubt) -> str:
    if isinstance(doubt, ColumnDoubt):
        field = field_label(doubt.field).lower()
        options = (f'--column "{field}={it.typed}" ({choice_samples(it)})' for it in doubt.choices)
        return _("Choose with {options}.", options=alternatives(options))
    if isinstance(doubt, HeadingDoubt):
        return _(
            'For a part, add --section "{text}". For an army, write "Army: {text}" in the cell.',
            text=doubt.text,
        )
    word = re.sub(r'["$`!]', " ", doubt.word).strip()  # A shell would act on these.
    option = f'--word "{word}={meaning_text(rules, suggestion(rules, doubt))}"'
    if doubt.field != "type":
        return _("Say what it means, for example with {option}.", option=option)
    return _(
        "Say what it means, for example with {option}; or make it a type of its own, with its "
        "value: {own}.",
        option=option,
        own=f'--word "{word}={rules.types[str(suggestion(rules, doubt).type)].value}"',
    )
