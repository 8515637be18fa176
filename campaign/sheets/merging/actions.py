"""Importing rosters, and asking whether a file holds anything left to import."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from sqlmodel import select

from campaign.base.counts import read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _, listed_briefly, ngettext
from campaign.base.language import fold, listed
from campaign.base.questions import Unanswered, answer_to
from campaign.base.text import excerpt
from campaign.base.vocabulary import Words, words_of
from campaign.house_rules.actions import adopt_rules
from campaign.house_rules.own_types import say_types
from campaign.members import service
from campaign.members.names import ensure_faction, living_armies
from campaign.members.records import Kind
from campaign.members.service import alter_hero, alter_unit, raise_heroes, raise_units
from campaign.members.show import field_label
from campaign.roster.heroes import new_hero_values
from campaign.roster.units import pay_for
from campaign.rules import terms
from campaign.rules.forces import falls_at
from campaign.rules.own_words import with_types, with_words
from campaign.rules.ruleset import Rules
from campaign.sheets.merging import identity
from campaign.sheets.merging.asking import Unsettled, doubt_question
from campaign.sheets.merging.identity import Identities, Match, full_name, save_baselines
from campaign.sheets.merging.plan import ImportPlan, plan_import
from campaign.sheets.records import (
    FIELDS,
    AskedAbout,
    ColumnAnswer,
    Doubt,
    Edit,
    ImportOptions,
    ImportSummary,
    Remark,
    SheetRoster,
    Subject,
    Values,
    WordDoubt,
    power_in,
    strength_of,
)
from campaign.sheets.wording import doubt_sentences, in_file
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Campaign, Change, changing, reading

# What a person added to a file that no import takes in.
_OWN_WORK = (
    "skipped-row",
    "skipped-column",
    "skipped-table",
    "skipped-summary",
    "no-header",
    "skipped-sheet",
    "skipped-group",
    "skipped-word",
    "hidden-sheet",
    "fallen",
)
# Remarks on a cell that may have been misread, or mistyped.
_DOUBTFUL = ("quality-disagrees", "power-disagrees", "many-missions", "scientific")
_FILES_NAMED = 5

_TABLES: dict[Kind, type[Army | Unit | Hero]] = {"army": Army, "unit": Unit, "hero": Hero}


class _Faulty(Exception):
    """A file has problems. The GM can answer its `doubts` without editing it."""

    def __init__(self, file: str, problems: Sequence[str], doubts: Sequence[Doubt]) -> None:
        self.file, self.problems, self.doubts = file, problems, doubts


class Background(NamedTuple):
    """What reading a file needs to know of the campaign."""

    rules: Rules
    armies: list[str]
    answers: tuple[ColumnAnswer, ...]
    sections: set[str]
    skipped: set[str]


def background(campaign: Campaign) -> Background:
    with reading(campaign) as tx:
        armies = [army.name for army in living_armies(tx)]
        answers = tuple(identity.remembered_answers(tx))
        sections, skipped = identity.remembered(tx, "sections"), identity.remembered(tx, "skipped")
        return Background(tx.rules, armies, answers, sections, skipped)


def army_of_hero(campaign: Campaign, name: str) -> str | None:
    """None unless exactly one hero has this name."""
    with reading(campaign) as tx:
        heroes = tx.rows(Hero, name_key=fold(name), gone=None)
        return tx.army(heroes[0].army_id).name if len(heroes) == 1 else None


def import_roster(campaign: Campaign, sheet: SheetRoster, options: ImportOptions) -> ImportSummary:
    return import_rosters(campaign, [sheet], options)[0]


def import_rosters(
    campaign: Campaign, sheets: Sequence[SheetRoster], options: ImportOptions
) -> list[ImportSummary]:
    """One after another, as one step: all of them, or none."""
    with changing(campaign, "import") as tx:
        rules = with_words(tx.rules, options.words)
        for sheet in sheets:  # Each was read with the types that the earlier ones bring.
            if sheet.rules != (rules := with_types(rules, sheet.types)):
                raise Refusal(
                    _("The rules changed while the file was being read. Import it again.")
                )
        _check_columns_found(sheets)
        adopt_rules(tx, rules)
        identity.remember_answers(tx, dict.fromkeys(it for sheet in sheets for it in sheet.answers))
        identity.remember(tx, "sections", map(fold, options.sections))
        identity.remember(tx, "skipped", map(fold, options.skipped))
        listed = _listed_by_all(tx, sheets) if len(sheets) > 1 else set()
        summaries, faulty = [], []
        for sheet in sheets:
            try:
                summaries.append(_import(tx, sheet, options, listed))
            except _Faulty as fault:
                faulty.append(fault)
        if faulty:
            raise _refusal(rules, faulty, is_alone=len(sheets) == 1)
        if any(it.is_waiting for it in summaries):
            raise Unsettled(summaries)
        for sheet in sheets:
            say_types(rules, sheet.types)
        tx.describe(
            file=listed_briefly([it.file for it in sheets], _FILES_NAMED),
            added=sum(it.added for it in summaries),
            changed=sum(len(it.edits) for it in summaries),
            removed=sum(len(it.removed) for it in summaries),
        )
        return summaries


def _import(
    tx: Change, sheet: SheetRoster, options: ImportOptions, listed: set[str]
) -> ImportSummary:
    """Raises _Faulty only before it has changed anything. Adds the file's uids to `listed`."""
    insists = options.again or options.revive or options.remove_missing
    if not insists and sheet.digest in identity.remembered(tx, "files"):
        return ImportSummary(file=sheet.file, digest=sheet.digest, rules=tx.rules, repeated=True)
    plan = plan_import(tx, sheet, options, listed)
    doubts = [*sheet.doubts, *unknown_names(plan)]
    problems = [*doubt_sentences(tx.rules, doubts), *sheet.problems, *problems_of(tx.rules, plan)]
    if problems:
        raise _Faulty(sheet.file, list(dict.fromkeys(problems)), doubts)
    slips = [it.doubt for it, verdict in plan.proposals.items() if it.doubt and verdict != "no"]
    ours = {it.where for it in slips if it.kind == "ours-fallen"}
    remarks = [it for it in sheet.remarks if it.kind != "fallen" or it.where not in ours]
    summary = ImportSummary(
        file=sheet.file,
        digest=sheet.digest,
        rules=tx.rules,
        conflicts=plan.conflicts,
        proposals=plan.proposals,
        one_by_one=plan.one_by_one,
        doubts=_doubts_left(tx, sheet, options),
        lacks_quality=options.can_ask and _lacks_quality(sheet, plan),
        recruited=plan.recruited,
        remarks=[*slips, *remarks, *plan.remarks],
    )
    saving = Saving(tx, plan, summary)
    saving.run()
    if options.pay:
        saving.pay()
    summary.missing = [saving.subject(known) for known in plan.missing]
    if not (options.accept or summary.is_waiting):
        _confirm_side_effects(tx, plan)
    listed |= plan.listed
    if plan.changes or plan.removed or plan.baselines:
        identity.remember(tx, "files", [sheet.digest])
    return summary


def _confirm_side_effects(tx: Change, plan: ImportPlan) -> None:
    turned = [it.known.id for it, new in plan.changes.items() if it.known and "faction" in new]
    if plan.removed or turned:
        from campaign.roster import side_effects  # Late, as it loads the whole war.

        losses = (side_effects.lost_with_units(tx, it.name, [it.uid]) for it in plan.removed)
        side_effects.confirm_side_effects(tx, chain.from_iterable(losses), turned)


def _doubts_left(tx: Change, sheet: SheetRoster, options: ImportOptions) -> list[Remark]:
    """One that the GM has accepted is not raised again while the row says the same."""
    accepted = identity.remembered(tx, "doubts")
    keys = ((it, f"{it.kind}/{it.details}") for it in sheet.remarks if it.kind in _DOUBTFUL)
    fresh = [(remark, key) for remark, key in keys if key not in accepted]
    accepts_all = answer_to(AskedAbout("review", sheet.digest)) in ("yes", "recruits")
    if options.accept or accepts_all or answer_to(AskedAbout("doubts", sheet.digest)):
        identity.remember(tx, "doubts", (key for _remark, key in fresh))
        return []
    return [remark for remark, _key in fresh]


def _lacks_quality(sheet: SheetRoster, plan: ImportPlan) -> bool:
    has_none = not any("missions" in row.values for row in sheet.rows)
    return has_none and any(it.kind == "no-missions" for it in plan.remarks)


def _listed_by_all(tx: Change, sheets: Sequence[SheetRoster]) -> set[str]:
    """An army may be kept in several files, and then what one lacks is not missing."""
    return {match.uid for sheet in sheets for match in Identities(tx, sheet).matches()}


def _check_columns_found(sheets: Sequence[SheetRoster]) -> None:
    for typed in sheets[0].unmatched:
        if all(typed in sheet.unmatched for sheet in sheets):
            raise Refusal(
                _(
                    '--column "{text}" names no column of {file}. Give a header that the table '
                    "has only once, or the column's letter.",
                    text=excerpt(typed),
                    file=listed_briefly([it.file for it in sheets], _FILES_NAMED),
                )
            )


def _refusal(rules: Rules, faulty: Sequence[_Faulty], is_alone: bool) -> Refusal:
    if is_alone:
        problems = faulty[0].problems
        message = ngettext(
            "Nothing was imported from {file}, which has {n} problem:",
            "Nothing was imported from {file}, which has {n} problems:",
            len(problems),
            file=faulty[0].file,
        )
    else:
        problems = [in_file(it.file, problem) for it in faulty for problem in it.problems]
        message = _("Nothing was imported from any of the files, because of these problems:")
    # One answer may settle other doubts too, so only the first is asked.
    if doubt := next((doubt for it in faulty for doubt in it.doubts), None):
        return Unanswered([doubt_question(rules, doubt)], message, problems)
    return Refusal(message, problems)


def holds_edits(campaign: Campaign, sheet: SheetRoster) -> bool:
    """Whether writing over the file would lose something that the campaign does not have."""
    if (
        sheet.types
        or sheet.problems
        or sheet.doubts
        or any(remark.kind in _OWN_WORK for remark in sheet.remarks)
    ):
        return True
    with reading(campaign) as tx:
        if sheet.digest in identity.remembered(tx, "files"):
            return False
        plan = plan_import(tx, sheet, ImportOptions())
        has_lost_rows = plan.missing and sheet.exported_uids is not None
        return bool(plan.changes or plan.conflicts or has_lost_rows)


def problems_of(rules: Rules, plan: ImportPlan) -> Iterator[str]:
    results = {match: merged_values(match, changes) for match, changes in plan.changes.items()}
    changing = {it.uid for it in results} | {it.uid for it in plan.removed}
    taken = {it.full_name for it in plan.known.values() if not it.gone and it.uid not in changing}
    commanded: set[str] = set()
    for match, result in results.items():
        kind, army = match.row.kind, result["army"]
        found = [*_out_of_reach(plan, match, result), *_incomplete(rules, match, result)]
        if (name := full_name(kind, army, result["name"])) in taken:
            in_use = _('The name "{name}" is already in use. Choose another.', name=result["name"])
            found.append(("name", in_use))
        taken.add(name)
        if takes_command(plan.changes[match], result):
            if army in commanded:
                found.append(("commander", _("An army has one commander. Mark only one.")))
            commanded.add(army)
        yield from (f"{match.row.cell(field)}: {message}" for field, message in found)


def unknown_names(plan: ImportPlan) -> list[WordDoubt]:
    """In a table with no column of types, a new unit's name has to say what it is."""
    doubts: dict[Words, WordDoubt] = {}
    for match, changes in plan.changes.items():
        if match.row.kind == "unit" and "type" not in merged_values(match, changes):
            doubt = WordDoubt("type", match.row.name, [], is_name=True)
            doubts.setdefault(words_of(match.row.name), doubt).cells.append(match.row.cell())
    return list(doubts.values())


def merged_values(match: Match, changes: Values) -> Values:
    return (match.known.current if match.known else {}) | changes


def takes_command(changes: Values, result: Values) -> bool:
    return bool(result.get("commander")) and bool(changes.keys() & {"commander", "army"})


def _out_of_reach(plan: ImportPlan, match: Match, result: Values) -> Iterator[tuple[str, str]]:
    armies = {result["army"], match.known.army if match.known else result["army"]}
    if plan.only_armies and not armies.issubset(plan.only_armies):
        message = _(
            "This file was exported for {army} alone, and can change no other army. Take back "
            "this row's change, or make it with a command.",
            army=listed(plan.army_names.get(it, "?") for it in plan.only_armies),
        )
        yield "army", message
    army = plan.known.get(result["army"])
    if army and army.gone and all(it.uid != army.uid for it in plan.changes):
        yield "army", _("That army was removed. Name another, or bring it back with --revive.")


def _incomplete(rules: Rules, match: Match, result: Values) -> Iterator[tuple[str, str]]:
    kind = match.row.kind
    lacking = [it for it in ("type", "soldiers") if kind == "unit" and it not in result]
    if "soldiers" in lacking:
        message = _(
            '{name} is a new unit, so the sheet needs a column "{header}". Add one, or name '
            "it with --column.",
            name=result["name"],
            header=field_label("soldiers"),
        )
        yield "name", message
    try:
        if match.is_gone:
            _check_terms_remain(rules, result)
        if kind == "unit" and not lacking:
            terms.check_ranged(rules, result["type"], result.get("ranged"))
        elif kind == "hero":
            most = falls_at(rules, result.get("wild_card", True))
            read_count(result.get("wounds", 0), _("Wounds"), 0, most)
    except Refusal as refusal:
        yield "ranged" if kind == "unit" else "wounds", refusal.message


def _check_terms_remain(rules: Rules, result: Values) -> None:
    """The rules may have dropped them while no living unit or hero had them."""
    finders = {"type": terms.find_type, "ranged": terms.find_ranged, "rank": terms.find_rank}
    for field, find in finders.items():
        if result.get(field):
            find(rules, result[field])


class Saving:
    def __init__(self, tx: Change, plan: ImportPlan, summary: ImportSummary) -> None:
        self._tx = tx
        self._plan = plan
        self._summary = summary
        self._army_ids = {uid: it.id for uid, it in plan.known.items() if it.kind == "army"}

    def run(self) -> None:
        self._make_room()
        self._tx.session.expire_all()  # Rows that were read before do not know of that.
        self._save("army")
        self._remove()
        self._save("unit")
        self._save("hero")
        save_baselines(self._tx, self._plan.baselines)
        self._summary.powers = self._powers()

    def pay(self) -> None:
        """Charges each army for its new units, and for the soldiers added to the others."""
        for match, changes in self._plan.changes.items():
            before = match.known.values.get("soldiers", 0) if match.known else 0
            if (added := changes.get("soldiers", 0) - before) > 0:
                newcomers = merged_values(match, changes) | {"soldiers": added}
                if match.uid in self._plan.recruited:
                    newcomers["missions"] = 0
                unit = self._tx.session.exec(select(Unit).filter_by(uid=match.uid)).one()
                if paid := pay_for(self._tx, unit, strength_of(newcomers)):
                    self._summary.payments.append(paid)

    def _powers(self) -> dict[str, tuple[Decimal, Decimal]]:
        plan = self._plan
        units = {
            it.uid: it.current for it in plan.known.values() if it.kind == "unit" and not it.gone
        }
        before = self._by_army(units.values())
        units |= {
            it.uid: merged_values(it, new)
            for it, new in plan.changes.items()
            if it.row.kind == "unit"
        }
        removed = {it.uid for it in plan.removed}
        after = self._by_army(it for uid, it in units.items() if uid not in removed)
        standing = (uid for uid, it in plan.known.items() if it.kind == "army" and not it.gone)
        return {
            plan.army_names[it]: (before[it], after[it])
            for it in standing
            if before[it] != after[it]
        }

    def _by_army(self, units: Iterable[Values]) -> dict[str, Decimal]:
        powers: dict[str, Decimal] = defaultdict(Decimal)
        for unit in units:
            if unit["army"] in self._plan.known:
                powers[unit["army"]] += power_in(self._tx.rules, unit)
        return powers

    def subject(self, known: identity.Known) -> Subject:
        return Subject(kind=known.kind, army=self._plan.army_names[known.army], name=known.name)

    def _make_room(self) -> None:
        """Two rows may swap names, or the command, which the database allows at no moment."""
        plan, commands = self._plan, {}
        for match, changes in plan.changes.items():
            result = merged_values(match, changes)
            if takes_command(changes, result):
                commands[result["army"]] = match
            if match.known and changes.keys() & {"name", "army"}:
                service.update(self._tx, match.row.kind, match.known.id, {"name_key": match.uid})
        changes_of = {match.uid: changes for match, changes in plan.changes.items()}
        for known in plan.known.values():
            if known.values.get("commander"):
                own = changes_of.get(known.uid, {})
                is_relieved = known.army in commands and not own.keys() & {"commander", "army"}
                if is_relieved or known.gone or own.keys() & {"commander", "army"}:
                    self._step_down(known, commands[known.army] if is_relieved else None)

    def _step_down(self, known: identity.Known, successor: Match | None) -> None:
        service.update(self._tx, "hero", known.id, {"commander": False})
        if successor and not known.gone:
            where = successor.row.cell("commander")
            self._summary.remarks.append(Remark("relieved", where, {"name": known.name}))

    def _remove(self) -> None:
        for known in self._plan.removed:
            if known.kind == "unit":
                unit = self._tx.session.get_one(Unit, known.id)
                alter_unit(self._tx, unit, "removed", {"gone": "removed"})
            else:
                hero = self._tx.session.get_one(Hero, known.id)
                alter_hero(self._tx, hero, "removed", {"gone": "removed"})
            self._summary.removed.append(self.subject(known))
        self._tx.session.flush()

    def _save(self, kind: Kind) -> None:
        tx, summary, new = self._tx, self._summary, []
        unsaid = self._unsaid(kind)
        for match, changes in self._plan.changes.items():
            if match.row.kind == kind and match.known:
                self._edit(match, match.known, changes)
            elif match.row.kind == kind:
                new.append({"uid": match.uid, **self._columns(kind, unsaid | changes)})
                self._list_as_new(match)
        tx.session.flush()
        if kind == "unit":
            summary.new_units = raise_units(tx, new, "imported")
        elif kind == "hero":
            raise_heroes(tx, new, "imported")
        else:
            for army_id, row in enumerate(new, service.next_id(tx, "army")):
                self._army_ids[row["uid"]] = row["id"] = army_id
            service.insert(tx, kind, new)

    def _unsaid(self, kind: Kind) -> Values:
        """What a new one has where the sheet is silent."""
        columns = _TABLES[kind].model_fields
        defaults = {it: columns[it].default for it in FIELDS[kind]}
        return defaults | (new_hero_values(self._tx.rules) if kind == "hero" else {})

    def _list_as_new(self, match: Match) -> None:
        if match.row.kind == "army":
            self._summary.new_armies.append(match.row.name)
        elif match.row.kind == "hero":
            army = self._plan.army_names[match.army]
            self._summary.new_heroes.append(Subject(kind="hero", army=army, name=match.row.name))

    def _edit(self, match: Match, known: identity.Known, changes: Values) -> None:
        before, after, power = merged_values(match, {}), merged_values(match, changes), None
        kept = {"name": after["name"], "gone": None}
        if takes_command(changes, after):
            kept["commander"] = True
        columns = self._columns(known.kind, kept | changes, known)
        if known.kind == "unit":
            unit = self._tx.session.get_one(Unit, known.id)
            change = alter_unit(self._tx, unit, "import", columns)
            self._summary.unit_changes.append(change)
            power = (change.before.power, change.after.power)
        elif known.kind == "hero":
            alter_hero(self._tx, self._tx.session.get_one(Hero, known.id), "import", columns)
        else:
            self._tx.army(known.id).sqlmodel_update(columns)
        for values in (before, after):
            values["army"] = self._plan.army_names[values["army"]]
        self._summary.edits.append(
            Edit(
                kind=known.kind,
                army=after["army"],
                name=after["name"],
                before={field: before[field] for field in changes},
                after={field: after[field] for field in changes},
                revived=match.is_gone,
                power=power,
            )
        )

    def _columns(self, kind: Kind, values: Values, known: identity.Known | None = None) -> Values:
        columns = values | {"name_key": fold(values["name"])}
        if (army := columns.pop("army", None)) and kind != "army":
            columns["army_id"] = self._army_ids[army]
        if "faction" in columns:
            row = self._tx.army(known.id) if known else None
            columns["faction"] = ensure_faction(self._tx, columns["faction"], row)
        return columns
