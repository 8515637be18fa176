import datetime
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.base.errors import Refusal
from campaign.base.language import LANGUAGES, speaking
from campaign.rules.war.calendar import (
    GREGORIAN,
    Date,
    read_date,
    read_days,
    shown_date,
    write_date,
)
from campaign.rules.war.calendar_file import calendar_text, parse_calendar, parse_months


def document(months, leap=None, offset=0, **year):
    rows = [
        {
            "name": name,
            "numberOfDays": days,
            "numberOfLeapYearDays": leap_days,
            "numericRepresentationOffset": offset,
        }
        for name, days, leap_days in months
    ]
    return json.dumps({"calendar": {"months": rows, "leapYear": leap, "year": year}})


NORTH = parse_calendar(
    document(
        [
            ("Degelo", 30, 30),
            ("Midwinter", 1, 1),
            ("Lua Alta", 30, 30),
            ("Oath Day", 0, 1),
            ("Feast of the Stars", 1, 1),
        ],
        {"rule": "custom", "customMod": 4},
        postfix=" AV",
    )
)


@pytest.mark.parametrize(
    ("calendar", "language", "typed", "date"),
    [
        (GREGORIAN, "en", "1312-03-01", (1312, 3, 1)),
        (GREGORIAN, "en", "1 de março de 1312", (1312, 3, 1)),
        (GREGORIAN, "pt-BR", "1º de Marco", (1300, 3, 1)),
        (GREGORIAN, "pt-BR", "primeiro de maio", (1300, 5, 1)),
        (GREGORIAN, "pt-BR", "March 1", (1300, 3, 1)),
        (GREGORIAN, "en", "Sept. 3rd, 1312", (1312, 9, 3)),
        (GREGORIAN, "pt-BR", "7/set/1312", (1312, 9, 7)),
        (GREGORIAN, "pt-BR", "1/3/1312", (1312, 3, 1)),
        (GREGORIAN, "en", "2-Aug-216", (216, 8, 2)),
        (GREGORIAN, "pt-BR", "1/3", (1300, 3, 1)),
        (GREGORIAN, "en", "25/3/1312", (1312, 3, 25)),
        (GREGORIAN, "en", "3/25/1312", (1312, 3, 25)),
        (GREGORIAN, "en", "3/3/1312", (1312, 3, 3)),
        (GREGORIAN, "en", "29 February 1312", (1312, 2, 29)),
        (NORTH, "pt-BR", "3 do Degelo", (1300, 1, 3)),
        (NORTH, "en", "Midwinter 1496", (1496, 2, 1)),
        (NORTH, "en", "midwinter", (1300, 2, 1)),
        (NORTH, "en", "Oath Day, 1496 AV", (1496, 4, 1)),
        (NORTH, "en", "Feast Of The Stars 1495", (1495, 5, 1)),
        (NORTH, "en", "1495-03-02", (1495, 3, 2)),
    ],
)
def test_dates_are_read_as_people_type_them(calendar, language, typed, date):
    with speaking(language):
        assert calendar.date_of(read_date(calendar, typed, 1300)) == date


@pytest.mark.parametrize(
    ("calendar", "typed", "cause"),
    [
        (GREGORIAN, "30 February 1312", "February has no day 30. Its last day is 29"),
        (GREGORIAN, "29 February", "In 1300, February has no day 29"),
        (GREGORIAN, "1/3/1312", "could be 3 January 1312 or 1 March 1312"),
        (GREGORIAN, "25/3/12", "needs its year"),
        (GREGORIAN, "1312-13-01", "has 12 months"),
        (GREGORIAN, "1 March 99999999", "ends with the year"),
        (GREGORIAN, "early in March", "not a date"),
        (GREGORIAN, "", "not a date"),
        (GREGORIAN, "9" * 5000 + " March", "not a date"),
        (GREGORIAN, "2 August -216", "negative"),
        (GREGORIAN, "2-Aug-−216", "negative"),
        (NORTH, "Midwinter -216", "negative"),
        (NORTH, "Oath Day 1495", "The year 1495 has no Oath Day"),
        (NORTH, "1 March 1495", "not a date"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_no_date_is_refused_with_its_cause(calendar, typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_date(calendar, typed, 1300)


def test_a_day_is_printed_in_full_and_free_text_as_typed():
    day = GREGORIAN.day_of(Date(1312, 3, 1))
    assert shown_date(GREGORIAN, "march 1", day) == shown_date(GREGORIAN, "", day) == "1 March 1312"
    assert shown_date(GREGORIAN, "at first frost", day) == "at first frost"
    assert shown_date(None, "march 1", None) == "march 1"
    assert write_date(NORTH, NORTH.day_of(Date(1496, 2, 1))) == "Midwinter 1496 AV"
    with speaking("pt-BR"):
        assert write_date(GREGORIAN, day) == "1 de março de 1312"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.dates())
def test_the_default_calendar_agrees_with_pythons(date):
    day = GREGORIAN.day_of(Date(1, 1, 1)) + (date - datetime.date.min).days
    assert GREGORIAN.date_of(day) == (date.year, date.month, date.day)


ODD_WORDS = ["Sol", "Lua", "de", "Ano", "2", "1st", "Março", "May", "d'Or", "月", "first", "AV"]
NAMES = st.lists(st.sampled_from(ODD_WORDS), min_size=1, max_size=3).map(" ".join)
LENGTHS = st.sampled_from([0, 1, 1, 2, 30, 400])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(NAMES, LENGTHS, LENGTHS), min_size=1, max_size=6),
    st.fixed_dictionaries(
        {
            "rule": st.sampled_from(["none", "gregorian", "custom"]),
            "customMod": st.just(3),
            "startingYear": st.integers(-5, 2000),
        }
    ),
    st.sampled_from([0, 0, -1, 1, 300]),
    st.sampled_from(["", "Ano ", "3E "]),
    st.sampled_from(["", " AV", "AV", " da 4ª Era"]),
    st.integers(0, 900) | st.integers(0, 900_000),
)
def test_dates_survive_printing_and_reading_in_any_calendar(
    months, leap, offset, prefix, postfix, day
):
    try:
        calendar = parse_calendar(document(months, leap, offset, prefix=prefix, postfix=postfix))
    except Refusal:
        assume(False)
    assert parse_calendar(calendar_text(calendar)) == calendar
    assert calendar.day_of(calendar.date_of(day)) == day
    for written_in in LANGUAGES:
        with speaking(written_in):
            text = write_date(calendar, day)
        for read_in in LANGUAGES:
            with speaking(read_in):
                assert read_date(calendar, text, 1312) == day


def test_our_own_months_are_known_in_both_languages_however_they_were_exported():
    with speaking("pt-BR"):
        text = calendar_text(GREGORIAN)
    assert "março" in text
    assert parse_calendar(text) == GREGORIAN


@pytest.mark.parametrize(
    ("language", "year", "typed", "date"),
    [
        ("en", 22, "23-02-01", (23, 2, 1)),
        ("pt-BR", 22, "23-02-01", (23, 2, 1)),
        ("pt-BR", 22, "15/02/22", (22, 2, 15)),
        ("pt-BR", 22, "15-02-22", (22, 2, 15)),
        ("en", 22, "3 April 5", (5, 4, 3)),
        ("en", 1312, "3 April 0012", (12, 4, 3)),
    ],
)
def test_a_short_year_is_read_where_it_is_clear(language, year, typed, date):
    with speaking(language):
        days = read_days(GREGORIAN, typed, GREGORIAN.new_year(year))
    assert {GREGORIAN.date_of(it) for it in days} == {date}


@pytest.mark.parametrize(
    ("year", "typed", "cause"),
    [
        (22, "23-02-21", "could be 23 February 21 or 21 February 23"),
        (22, "23/02/01", "needs its year"),
        (412, "25/3/12", "needs its year"),
        (1312, "3 April 12", "write it as 0012"),
    ],
)
def test_a_doubtful_short_year_is_refused(year, typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_days(GREGORIAN, typed, GREGORIAN.new_year(year))


@pytest.mark.parametrize(
    ("leap", "years"),
    [
        ({"rule": "custom", "customMod": 4, "startingYear": 1495}, [1491, 1495, 1499, 1503]),
        ({"rule": "custom", "customMod": 5, "startingYear": -2}, [1493, 1498, 1503]),
        ({"rule": "gregorian", "startingYear": 1}, [1493, 1497]),
    ],
)
def test_leap_years_count_from_the_starting_year(leap, years):
    calendar = parse_calendar(document([("Sol", 30, 31)], leap))
    assert [it for it in range(1490, 1504) if calendar.is_leap(it)] == years
    assert calendar.new_year(0) == 0


def test_an_offset_is_added_to_the_numbers_of_the_days():
    rows = json.loads(document([("Holiday", 1, 1), ("Year", 364, 364)]))
    rows["calendar"]["months"][1]["numericRepresentationOffset"] = 1
    calendar = parse_calendar(json.dumps(rows))
    first = read_date(calendar, "Holiday 1105", 0)
    assert [write_date(calendar, first + it) for it in (1, 364, 365)] == [
        *("2 Year 1105", "365 Year 1105", "Holiday 1106")
    ]
    for typed, cause in (("1 Year", "first day of Year is day 2"), ("366 Year", "last day is 365")):
        with pytest.raises(Refusal, match=cause):
            read_date(calendar, typed, 1105)


def test_an_export_has_the_keys_that_simple_calendar_loads():
    export = json.loads(calendar_text(NORTH, NORTH.day_of(Date(1496, 3, 2))))
    (calendar,) = export["calendars"]
    assert export["exportVersion"] == 2
    assert (calendar["id"], calendar["name"]) == ("campaign", "Campaign")
    assert calendar["currentDate"] == {"year": 1496, "month": 2, "day": 1, "seconds": 0}
    assert calendar["year"] == {"prefix": "", "postfix": " AV", "numericRepresentation": 1496}
    assert calendar["leapYear"] == {"rule": "custom", "customMod": 4, "startingYear": 0}
    assert [
        (it["numericRepresentation"], it["intercalary"], it["numericRepresentationOffset"])
        for it in calendar["months"]
    ] == [(1, False, 0), (-1, True, 0), (2, False, 0), (-2, True, 0), (-3, True, 0)]


def test_months_can_be_typed_in_a_line():
    calendar = parse_months("Degelo 30, Lua Alta: 31; Festa do Sol")
    assert [it[:2] for it in calendar.months] == [
        ("Degelo", 30),
        ("Lua Alta", 31),
        ("Festa do Sol", 1),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (document([]), "no days"),
        (document([("Void", 0, 0)]), "no days"),
        (document([("Sol", 3, 3), ("sól", 4, 4)]), "Two months"),
        (document([("Sol", -3, 3)]), "whole number"),
        (document([("Sol", 2.5, 3)]), "whole number"),
        (document([("12", 3, 3)]), "a letter"),
        (document([("Sol", 3, 3)], {"rule": "lunar"}), "leap year rule"),
        (document([(f"Moon {n}", 3, 3) for n in range(101)]), "at most 100"),
        ('{"name": "a package"}', "no calendar"),
        ('{"calendar": {"months": [7]}}', "no calendar"),
        ("[1, 2]", "no calendar"),
        ("[" * 100_000, "no calendar|not JSON"),
        ("months: 12", "not JSON"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_no_calendar_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_calendar(text)
