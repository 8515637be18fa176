from collections import defaultdict
from decimal import Decimal
from string import Formatter

import pytest
from babel.numbers import format_decimal

from campaign.base import i18n
from campaign.base.language import LANGUAGES, number, speaking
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


def test_every_translation_is_in_the_compiled_catalogue():
    compiled = i18n.catalogue("pt-BR")
    for _name, it in catalogues.translations():
        if it.pluralizable:
            assert [compiled.ngettext(*it.id, n) for n in (1, 2)] == forms(it.string)
        elif it.context:
            assert compiled.pgettext(it.context, it.id) == it.string
        else:
            assert compiled.gettext(it.id) == it.string


def test_a_changed_translation_is_never_read_from_an_old_compiled_file(monkeypatch, tmp_path):
    monkeypatch.setattr(i18n, "DATA", tmp_path)
    (folder := tmp_path / "locales" / "pt_BR").mkdir(parents=True)
    for word in ("Tropa", "Hoste", "Hoste"):
        (folder / "words.po").write_text(f'msgid "Army"\nmsgstr "{word}"\n')
        assert i18n.catalogue.__wrapped__("pt-BR").gettext("Army") == word


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("value", ["0", "7", "-12", "1000", "166.50", "4800.00", "12345678.25"])
def test_numbers_are_written_as_babel_writes_them(code, value):
    with speaking(code):
        assert number(Decimal(value)) == format_decimal(value, locale=code.replace("-", "_"))
