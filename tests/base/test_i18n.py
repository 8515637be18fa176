from collections import defaultdict
from decimal import Decimal
from string import Formatter

import pytest
from babel.numbers import format_decimal

from campaign.base import i18n
from tests.support import catalogues


def placeholders(text):
    return {field for _text, field, _spec, _conversion in Formatter().parse(text) if field}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_every_message_is_translated():
    assert catalogues.missing() == [], "list them with: python -m tests.support.catalogues"


def test_no_translation_is_left_over():
    used = catalogues.our_messages() | catalogues.click_messages()
    translated = {(it.context or "", it.id) for _name, it in catalogues.translations()}
    assert translated - used == set()


def test_translations_keep_their_placeholders():
    for _name, message in catalogues.translations():
        for english, portuguese in zip(forms(message.id), forms(message.string), strict=True):
            assert portuguese, english
            assert placeholders(portuguese) == placeholders(english), english


def test_a_message_has_one_translation():
    found = defaultdict(set)
    for _name, message in catalogues.translations():
        found[message.context, forms(message.id)[0]].add(message.string)
    assert {key: texts for key, texts in found.items() if len(texts) > 1} == {}


def test_our_reader_of_catalogues_agrees_with_babel():
    assert i18n.catalogue("pt-BR") == {
        (it.context or "", forms(it.id)[0]): forms(it.string)
        for _name, it in catalogues.translations()
    }


@pytest.mark.parametrize("code", i18n.LANGUAGES)
@pytest.mark.parametrize("value", ["0", "7", "-12", "1000", "166.50", "4800.00", "12345678.25"])
def test_numbers_are_written_as_babel_writes_them(code, value):
    with i18n.speaking(code):
        assert i18n.number(Decimal(value)) == format_decimal(value, locale=code.replace("-", "_"))
