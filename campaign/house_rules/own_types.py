"""Types that join the campaign by being typed with their value, as `Dragon [800]` is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from campaign.base.errors import notify
from campaign.base.i18n import _
from campaign.base.vocabulary import word_lists, words_of
from campaign.house_rules.actions import adopt_rules
from campaign.rules.own_words import valued_types, with_types
from campaign.rules.ruleset import LIFELESS, Rules
from campaign.rules.terms import find_type
from campaign.store.transaction import Change


@contextmanager
def adopting_types(tx: Change, text: str) -> Iterator[str]:
    """`text` is a type, or a list of troops. Gives it as the campaign's rules can now read it.

    The GM is told of the new types only if the block raises nothing.
    """
    types, text = valued_types(tx.rules, text)
    if types:
        adopt_rules(tx, with_types(tx.rules, types))
    yield text
    say_types(tx.rules, types)


def say_types(rules: Rules, names: Iterable[str]) -> None:
    for name in names:
        troop = rules.types[key := find_type(rules, name)]
        notify(
            _("{type} is now a type of the campaign, worth {value}.", type=name, value=troop.value)
        )
        for tag in LIFELESS if troop.is_alive else ():
            if any(Counter(words_of(it)) <= Counter(words_of(name)) for it in word_lists()[tag]):
                tags = ",".join((*troop.tags, tag))
                notify(
                    _(
                        "If they do not sicken, starve, desert or get taken: {command}",
                        command=f"campaign rules set types.{key}.tags {tags}",
                    )
                )
