"""Carrying out a plan."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from sqlmodel import select

from campaign.actions.heroes import new_hero_values
from campaign.actions.importing.checks import result_of, takes_command
from campaign.actions.importing.identity import Match
from campaign.actions.importing.plan import Plan
from campaign.actions.units import pay_for
from campaign.records.importing import Edit, ImportSummary, Subject
from campaign.records.sheets import FIELDS, Kind, Remark, Values, power_in, strength_of
from campaign.store import bulk
from campaign.store.baselines import save_baselines
from campaign.store.factions import ensure_faction
from campaign.store.service import alter_hero, alter_unit, raise_heroes, raise_units
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Change
from campaign.text import fold

_TABLES: dict[Kind, type[Army | Unit | Hero]] = {"army": Army, "unit": Unit, "hero": Hero}


class Saving:
    def __init__(self, tx: Change, plan: Plan, summary: ImportSummary) -> None:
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
                newcomers = result_of(match, changes) | {"soldiers": added}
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
            it.uid: result_of(it, new) for it, new in plan.changes.items() if it.row.kind == "unit"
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

    def subject(self, known: bulk.Known) -> Subject:
        return Subject(kind=known.kind, army=self._plan.army_names[known.army], name=known.name)

    def _make_room(self) -> None:
        """Two rows may swap names, or the command, which the database allows at no moment."""
        plan, commands = self._plan, {}
        for match, changes in plan.changes.items():
            result = result_of(match, changes)
            if takes_command(changes, result):
                commands[result["army"]] = match
            if match.known and changes.keys() & {"name", "army"}:
                bulk.update(self._tx, match.row.kind, match.known.id, {"name_key": match.uid})
        changes_of = {match.uid: changes for match, changes in plan.changes.items()}
        for known in plan.known.values():
            if known.values.get("commander"):
                own = changes_of.get(known.uid, {})
                is_relieved = known.army in commands and not own.keys() & {"commander", "army"}
                if is_relieved or known.gone or own.keys() & {"commander", "army"}:
                    self._step_down(known, commands[known.army] if is_relieved else None)

    def _step_down(self, known: bulk.Known, successor: Match | None) -> None:
        bulk.update(self._tx, "hero", known.id, {"commander": False})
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
            for army_id, row in enumerate(new, bulk.next_id(tx, "army")):
                self._army_ids[row["uid"]] = row["id"] = army_id
            bulk.insert(tx, kind, new)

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

    def _edit(self, match: Match, known: bulk.Known, changes: Values) -> None:
        before, after, power = result_of(match, {}), result_of(match, changes), None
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

    def _columns(self, kind: Kind, values: Values, known: bulk.Known | None = None) -> Values:
        columns = values | {"name_key": fold(values["name"])}
        if (army := columns.pop("army", None)) and kind != "army":
            columns["army_id"] = self._army_ids[army]
        if "faction" in columns:
            row = self._tx.army(known.id) if known else None
            columns["faction"] = ensure_faction(self._tx, columns["faction"], row)
        return columns
