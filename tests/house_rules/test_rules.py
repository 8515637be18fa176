import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaign.base.resources import DATA
from tests.support.cli import contents

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "rules-format-1.toml"


def write(text, name="house.toml"):
    Path(name).write_text(text, encoding="utf-8")


def changes(cli):
    return {it["key"]: it["to"] for it in cli.json("rules show")["changes"]}


def exported(cli):
    return cli.run("rules export").out


def without_entry(text, key):
    start = text.index(f"[{key}]")
    return text[:start] + text[text.index("\n\n", start) :]


class TestShow:
    def test_it_works_outside_a_campaign(self, cli):
        shown = cli("rules show")
        for fact in (
            "The default rules",
            "Heavy Cavalry heavy-cavalry 8 barded warhorse, plate",
            "mail, or partial plate Medium Infantry Medium Cavalry",
            "1,000 × 6 × 80% = 4,800",
            "Veteran veteran 10–14 +50%",
            "terrain-major -3 to the enemy's Battle",
            "one raise +2 2d6",
            "Parry 6, Toughness 8",
            "morale.both_fail worse",
        ):
            assert fact in shown
        assert "*" not in shown

    def test_a_named_file_must_exist(self, cli):
        assert "lost.db" in cli.refused("rules show -f lost.db")

    def test_changes_are_marked(self, cli, sample):
        cli("rules set tokens 5 types.light-cavalry.value 4,5 heroes.failure.damage 5")
        shown = cli("rules show")
        for fact in ("tokens 5 *", "Light Cavalry * light-cavalry 4.5", "failure * +0 5d6"):
            assert fact in shown
        assert "tokens: 10 → 5" in shown
        assert "Heavy Cavalry *" not in shown
        types = cli("rules show types")
        assert "types.light-cavalry.value: 4 → 4.5" in types
        assert "tokens" not in types

    def test_one_part_in_portuguese(self, cli):
        shown = cli("rules show condições --lang pt-BR")
        assert "Encurralado cornered +2 no moral; rende-se caso o moral ceda" in shown
        assert "Cavalaria" not in shown
        assert 'Did you mean "types"' in cli.refused("rules show typs")

    def test_the_barest_rules_can_be_shown(self, cli):
        write(
            "whole = true\n[types.men]\nvalue = 1\n[ranged]\n[conditions]\n[archetypes]\n"
            "[qualities.all]\npercent = 0\n[qualities.raw]\npercent = 0\nuntrained = true\n"
        )
        cli("init --rules house.toml")
        assert "Men * men 1" in cli("rules show")
        cli("rules export again.toml")
        assert "nothing changed" in cli("rules load again.toml")


@pytest.mark.usefixtures("sample")
class TestSet:
    @pytest.mark.parametrize(
        ("typed", "key", "value"),
        [
            ("tokens 5", "tokens", 5),
            ("Marcadores 5", "tokens", 5),
            ("types.heavy-cavalry.cost 1,5", "types.heavy-cavalry.cost", 1.5),
            ("types.heavy-cavalry.cost 1.000", "types.heavy-cavalry.cost", 1000),
            ("types.heavy-cavalry.cost 1.200,25", "types.heavy-cavalry.cost", 1200.25),
            ("'tipos.cavalaria pesada.valor' 9", "types.heavy-cavalry.value", 9),
            ("aftermath.losses não", "aftermath.losses", False),
            ("morale.roll-per-token SIM", "morale.roll_per_token", True),
            ("morale.both_fail empate", "morale.both_fail", "draw"),
            ("morale.after_percent_lost 50%", "morale.after_percent_lost", 50),
            ("conditions.fearless.battle -2", "conditions.fearless.battle", -2),
            ("dice.wild_die d8", "dice.wild_die", 8),
            ("character.spirit D8+1", "character.spirit", "d8+1"),
            ("character.rank lendário", "character.rank", "legendary"),
            ("types.siege-engine.archetype none", "types.siege-engine.archetype", None),
            ("types.siege-engine none", "types.siege-engine", None),
            ("battle.most_help 3", "battle.most_help", 3),
            (
                "types.siege-engine.tags 'cavalaria, Leve'",
                "types.siege-engine.tags",
                ["cavalry", "light"],
            ),
            ("types.siege-engine.tags none", "types.siege-engine.tags", []),
            ("manobras.carga.counters fustigar", "manoeuvres.charge.counters", "harry"),
            ("conditions.castle.power 2,5", "conditions.castle.power", 2.5),
            ("words.Cav.Negra heavy-cavalry", "words.Cav.Negra", "heavy-cavalry"),
        ],
    )
    def test_values_are_read_as_people_type_them(self, cli, typed, key, value):
        cli(f"rules set {typed}")
        assert changes(cli) == {key: value}
        cli(f"rules set {key} padrão")
        assert exported(cli) == (DATA / "rules.toml").read_text(encoding="utf-8")

    def test_everything_goes_back_at_once(self, cli):
        cli("rules set tokens 5 ranged.crossbow.value 2")
        cli("rules set all default")
        assert changes(cli) == {}

    def test_new_terms_work_in_commands(self, cli):
        cli("rules set 'types.War Elephant.value' 20 types.war-elephant.name.pt-BR Elefante")
        cli("rules set types.war-elephant.name.en 'War Elephant' ranged.javelin.value 0,5")
        cli("rules set qualities.fabled.missions 25 qualities.fabled.percent 150")
        cli("rules set conditions.fog.enemy_battle -1")
        unit = cli.json(
            "unit add Horde Tusks --type elefante --ranged javelin --quality fabled --soldiers 10"
        )
        assert (unit["type"], unit["missions"], unit["power"]) == ("war-elephant", 25, 512.5)
        assert "Fog" in cli("battle fight Avelar 'Herd: 500 war elephant' -d fog --seed 1")

    def test_naming_a_new_term_in_one_language_keeps_the_typed_name_for_the_other(self, cli):
        cli("rules set 'types.War Elephant.value' 20 types.war-elephant.name.pt-BR Elefante")
        name = cli.json("rules show")["types"]["war-elephant"]["name"]
        assert name == {"en": "War Elephant", "pt-BR": "Elefante"}

    def test_a_slip_of_the_finger_adds_no_type(self, cli):
        assert "mean types.heavy-cavalry?" in cli.refused("rules set types.heavy-cavlry.value 9")
        cli("rules set types.heavy-cavlry.value 9 types.heavy-cavlry.name Camels")

    def test_it_shows_who_is_moved_and_records_it(self, cli):
        before = contents()
        shown = cli("rules set qualities.veteran.missions 7 types.medium-cavalry.cost 2")
        assert "Avelar Bowmen Experienced → Veteran 1,800 → 2,250" in shown
        assert "Avelar Knights none → 1,600" in shown
        assert "Horde: power 7,000 → 7,750." in shown
        with closing(sqlite3.connect("campaign.db")) as database:
            query = "SELECT name, quality_before, quality, power FROM service_entry WHERE kind = ?"
            assert database.execute(query, ["rules"]).fetchall() == [
                ("Bowmen", "experienced", "veteran", "2250"),
                ("Wolves", "experienced", "veteran", "3750"),
            ]
        assert "House rule: qualities.veteran.missions" in cli("undo")
        assert contents() == before

    def test_heroes_that_it_moves_are_named(self, cli):
        cli("hero edit Horde Gorak --wounds 2")
        shown = cli("rules set character.wild_card_falls 2 character.toughness_base 3")
        assert "Gorak (Horde): Toughness 5 → 6, incapacitated." in shown

    def test_a_condition_that_is_in_use_stays(self, cli):
        cli("army edit Horde --condition fearless")
        assert "in use by Horde" in cli.refused("rules set conditions.fearless none")
        cli("calendar set 1312-03-01")
        cli("siege start Avelar Horde --place Ford --walls castle --food 9")
        for key in ("conditions.castle", "conditions.castle.power"):
            assert "in use by Ford" in cli.refused(f"rules set {key} none")

    def test_a_dry_run_and_a_repeat_change_nothing(self, cli):
        before = contents()
        moved = cli.json("rules set types.light-cavalry.value 5 --dry-run")["units"]
        assert [(it["name"], it["power_before"], it["power"]) for it in moved] == [
            ("Wolves", 3000, 3750)
        ]
        assert "nothing changed" in cli("rules set tokens 10 types.light-cavalry.value 4,00")
        assert contents() == before

    def test_past_battles_stay_as_they_were(self, cli):
        cli("battle fight Avelar Horde -d fortified --seed 3")
        told = cli("battle show 1"), cli.json("battle show 1")
        cli("rules set tokens 5 dice.target 6 conditions.fortified none qualities.average none")
        assert (cli("battle show 1"), cli.json("battle show 1")) == told
        assert (
            cli.json("battle fight Avelar 'Mob: 1 siege engine'")["attacker"]["tokens_start"] == 5
        )

    @pytest.mark.parametrize(
        ("typed", "said"),
        [
            ("marcadors 5", "marcadors: There is no such key. Did you mean tokens?"),
            ("both_fail draw", "Did you mean morale.both_fail?"),
            ("tokens 31", 'tokens: "31" will not do. Give a whole number from 1 to 30.'),
            ("tokens -1", "from 1 to 30"),
            ("tokens none", "from 1 to 30"),
            ("tokens.left 2", "from 1 to 30"),
            ("types.light-cavalry.value 1,555,5", "two decimal places"),
            ("aftermath.losses maybe", "Give true or false."),
            ("morale.both_fail flip", '"worse", "draw" or "fight-on"'),
            ("casualties.wounded_percent.routed 70", "this is over 100%"),
            ("effects.dread.roll 5", "also starts at 5"),
            ("effects.second-wind.amount -1", "Give 0 or more"),
            ("manoeuvres.volley none", 'charge.counters: There is no manoeuvre "volley"'),
            ("conditions.castle.power 0.5", "from 1 to 100"),
            ("words.Orcs dragons", "words.Orcs:"),
            ("morale 3", "morale.token_penalty"),
            ("character.battle d7", '"d7" is not a trait'),
            ("qualities.fabled.missions 25", "qualities.fabled.percent: This key is missing."),
            ("types.ghosts none", "types.ghosts: There is no such key."),
            ("types.medium-cavalry none", "types.medium-cavalry: This is still in use by Knights"),
            ("ranged.archer none", "in use by Bowmen (Avelar)"),
            (
                "types.light-infantry.takes_ranged no",
                "takes_ranged: This is still in use by Bowmen",
            ),
            ("character.rank heroic ranks.novice none", "Inês (Avelar) and Gorak (Horde)"),
        ],
    )
    def test_a_bad_setting_is_refused(self, cli, typed, said):
        assert said in cli.refused(f"rules set {typed}")

    @pytest.mark.parametrize("typed", ["tokens", "tokens 5 dice.target", "tokens 5 --dryrun yes"])
    def test_wrong_usage(self, cli, typed):
        assert cli.run(f"rules set {typed}").status == 2
        assert changes(cli) == {}


class TestPresets:
    def test_with_no_name_they_are_listed(self, cli):
        assert "swade The Adventure Edition" in cli("rules use")
        cli("init --rules épica --rules wages")
        in_use = [it["name"] for it in cli.json("rules use") if it["in_use"]]
        assert in_use == ["epic", "wages"]

    def test_they_go_on_top_and_house_takes_them_back(self, cli, sample):
        cli("rules set 'types.War Elephant.value' 20 words.Orcs light-infantry")
        assert "Orcs Infantaria Ligeira" in cli("rules show palavras --lang pt-BR")
        own, before = changes(cli), contents()
        assert "opposed.enabled: no → yes" in cli("rules use swade")
        assert "battle.most_help: none → 4" in cli("rules use epic")
        assert {"support.enabled": True, "leading.enabled": True, **own}.items() <= changes(
            cli
        ).items()
        assert "battle.most_help: 4 → none" in cli("rules use house")
        assert changes(cli) == own
        cli("undo")
        cli("undo")
        cli("undo")
        assert contents() == before

    def test_house_brings_back_the_numbers_of_the_gm_that_epic_replaced(self, cli, sample):
        cli("rules set morale.after_percent_lost 30 battle.most_help 4")
        own = changes(cli)
        cli("rules use house")
        assert changes(cli) == own
        Path("once.toml").write_text("[morale]\nafter_percent_lost = 10\n")
        cli("battle fight Avelar Horde --rules once.toml")
        cli("rules use epic")
        cli("rules set tokens 8")
        assert "morale.after_percent_lost: 40 → 30" in cli("rules use house")
        assert changes(cli) == own | {"tokens": 8}
        cli("rules use epic house")
        assert changes(cli) == own | {"tokens": 8}

    def test_wages_gives_a_cost_only_to_a_type_that_has_none(self, cli, sample):
        cli("rules set types.light-cavalry.cost 1")
        cli("rules use wages")
        add = "unit add Horde {0} --type {0}-cavalry --soldiers 1000 --missions 3"
        assert [cli.json(add.format(it))["upkeep"] for it in ("medium", "light")] == [4800, 800]

    def test_a_wrong_name_is_refused(self, cli, sample):
        assert 'Did you mean "swade"?' in cli.refused("rules use swad")
        assert '"my rules.toml". For a rules file' in cli.refused("rules use 'my rules.toml'")
        assert "no preset" in cli.refused("init -f other.db --rules gurps")

    def test_a_file_named_as_a_preset_is_still_read(self, cli):
        write("tokens = 5", "epic")
        cli("init --rules epic")
        assert changes(cli) == {"tokens": 5}

    @pytest.mark.parametrize(
        ("name", "shown", "hidden"),
        [
            ("house", ["8–11 2 tokens", "one raise +2 2d6"], ["marginal victory", "Charge"]),
            ("swade", ["1–3 marginal victory 1 2", "d4+1 wounds", "5–9 Opening"], ["one raise"]),
            ("epic", ["8 or more 2 tokens", "+2 / +3 to Battle", "Veteran d10"], ["Opening"]),
        ],
    )
    def test_the_tables_shown_are_those_in_use(self, cli, name, shown, hidden):
        cli(f"init --rules {name}")
        text = cli("rules show")
        assert [it for it in shown + hidden if it in text] == shown


class TestFiles:
    def test_the_bundled_defaults_are_an_export(self, cli):
        assert exported(cli) == (DATA / "rules.toml").read_text(encoding="utf-8")

    def test_a_file_in_format_1_still_loads(self, cli):
        cli(["init", "--rules", FORMAT_1])
        rules = cli.json("rules show")
        assert (rules["tokens"], rules["morale"]["both_fail"]) == (5, "draw")
        assert rules["types"]["elefante-de-guerra"]["value"] == 20.5
        assert rules["ranged"]["besteiro"]["value"] == 2.25
        assert "siege-engine" not in rules["types"]

    def test_a_partial_file_changes_only_what_it_names(self, cli, sample):
        cli("rules set tokens 5")
        write('types.siege-engine = "none"\n[morale]\nboth_fail = "draw"\n')
        cli("rules load house.toml")
        assert changes(cli) == {"tokens": 5, "morale.both_fail": "draw", "types.siege-engine": None}
        assert "nothing changed" in cli("rules load house.toml")
        assert "Rules loaded from house.toml." in cli("undo")

    def test_a_whole_file_removes_what_it_lacks(self, cli, sample):
        write(without_entry(exported(cli), "types.siege-engine").replace("target = 4", ""))
        cli("rules set dice.target 5 ranged.javelin.value 1")
        cli("rules load house.toml")
        assert changes(cli) == {"types.siege-engine": None}

    def test_every_problem_is_listed_in_either_language(self, cli, sample):
        text = without_entry(exported(cli), "types.medium-cavalry")
        text = without_entry(text, "qualities.novice").replace("raise_step", "rase_step")
        write(text.replace("tokens = 10", "tokens = 0").replace(", routed = 5", ""))
        english = cli.refused("rules load house.toml")
        portuguese = cli.refused("rules load house.toml --lang pt-BR")
        for key, said, dito in [
            ("tokens", '"0" will not do', '"0" não serve'),
            ("dice.rase_step", "There is no such key. Did you mean dice.raise_step?", "Essa chave"),
            ("aftermath.recover_on.routed", "This key is missing", "Falta esta chave"),
            ("qualities.inexperienced.missions", "There is a gap", "Há uma lacuna"),
            ("types.medium-cavalry", "This is still in use by Knights", "Este item ainda é usado"),
        ]:
            assert f"{key}: {said}" in english
            assert f"{key}: {dito}" in portuguese
        assert english.count("\n") == 6

    def test_init_with_a_bad_file_creates_nothing(self, cli):
        write("tokens = 99")
        assert "tokens" in cli.refused("init --rules house.toml")
        assert "There is no file lost.toml" in cli.refused("init --rules lost.toml")
        assert not Path("campaign.db").exists()

    def test_the_campaign_is_no_rules_file(self, cli, sample):
        assert "is not a rules file" in cli.refused("rules load campaign.db")
        assert "never written over" in cli.refused("rules export campaign.db --overwrite")
        assert "is a folder" in cli.refused("rules load .")

    def test_an_export_keeps_edits_that_were_never_loaded(self, cli, sample):
        cli("rules set tokens 6")
        cli("rules export house.toml")
        cli("rules set tokens 7")
        cli("rules export house.toml")
        edited = Path("house.toml").read_text(encoding="utf-8").replace("tokens = 7", "tokens = 8")
        write(edited)
        assert "--overwrite" in cli.refused("rules export house.toml")
        assert Path("house.toml").read_text(encoding="utf-8") == edited
        cli("rules export house.toml --overwrite")
        assert "tokens = 7" in Path("house.toml").read_text(encoding="utf-8")
