"""Money: reading an amount, the bill of a pay day, and what a debt costs."""

import re
from decimal import Decimal
from fractions import Fraction

from campaign.base.counts import parse_number
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import figure, language, number
from campaign.base.text import excerpt
from campaign.rules.ruleset import Rules

MAX_AMOUNT = 10**12


def read_amount(typed: str, negative: bool = False) -> Decimal:
    """In either language's style. With `negative`, a minus sign is allowed."""
    if (amount := parse_number(typed)) is None:
        raise Refusal(
            _(
                '"{text}" is not an amount. Write it like 1200 or {example}, with at most two '
                "decimals.",
                text=excerpt(typed),
                example=figure(Decimal("1200.5")),
            )
        )
    # Three digits after the language's decimal mark: "1,500" in Portuguese, "1.500" in English.
    mark = "," if language() == "pt-BR" else "."
    if re.fullmatch(rf"\D*\d+[{mark}]\d{{3}}\s*", typed):
        raise _two_readings(typed, str(int(abs(amount))), number(abs(amount) / 1000))
    if abs(amount) > MAX_AMOUNT:
        raise Refusal(_("An amount is at most {limit}. Count in a larger coin.", limit=MAX_AMOUNT))
    if amount < 0 and not negative:
        raise Refusal(_("This amount cannot be negative. Leave out the minus sign."))
    return amount


def pay_days_covered(balance: Decimal, income: Decimal, bill: Decimal) -> int | None:
    """How many pay days in a row will end out of debt; None if all of them will."""
    if balance + income - bill < 0:
        return 0
    return None if income >= bill else int(balance // (bill - income))


def deserting_share(rules: Rules, debt: Decimal, bill: Decimal) -> Fraction:
    unpaid = min(Fraction(debt) / Fraction(bill), Fraction(1)) if bill else Fraction(0)
    return Fraction(rules.treasury.desertion_percent, 100) * unpaid


def _two_readings(typed: str, large: str, small: str) -> Refusal:
    return Refusal(
        _(
            '"{text}" could be {large} or {small}. Write it with no mark between the thousands.',
            text=excerpt(typed),
            large=large,
            small=small,
        )
    )
