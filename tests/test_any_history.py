"""Any run of commands: undo returns the exact start, redo the end, and no soldier is mislaid."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from campaign.app.root import run
from campaign.members.queries import get_roster
from campaign.terminal.command import COMMANDS
from tests.support.cli import contents
from tests.support.commands import every_command
from tests.support.released import column
from tests.support.sheets import HEADER, write

CLOCK = "calendar set 1312-03-01"
SIEGE = "siege start {army} {enemy} --place Port --walls castle --food 30"
# {army}, {unit} and {hero} are of one army, {other} is another of its units, and {n} is small.
RESHAPING = [
    "unit split {army} {unit} --soldiers {n}0 --name Part{n}",
    "unit split {army} {unit} --soldiers 7 --name Twin; unit merge {army} Twin {unit}",
    "unit merge {army} {unit} {other}",
    "unit move {army} {unit} --to {enemy}",
]
ANYTHING = [
    "army add Army{n} --faction North",
    "army edit {army} --name Realm{n}",
    "army add Doomed; unit move {army} {unit} --to Doomed; army remove Doomed --accept",
    "unit add {army} New{n} --type heavy-infantry --soldiers {n}00",
    "unit edit {army} {unit} --name Renamed{n} --missions {n}",
    "unit reinforce {army} {unit} --soldiers {n}00",
    "unit losses {army} {unit} --soldiers {n}",
    "unit edit {army} {unit} --untrained; unit train {army} {unit}",
    "unit remove {army} {unit} --accept",
    "hero add {army} Hero{n} --wounds 1; hero heal {army}",
    "hero edit {army} {hero} --commander --rank heroic",
    "hero move {army} {hero} --to {enemy}",
    "hero remove {army} {hero}",
    "mission add {army} Patrol --losses {n}; mission edit 1 --losses {n}0",
    "mission add {army} Escort --unit {unit}; mission add {army} Raid; mission remove 2",
    "battle fight {army} {enemy} --seed {n}; battle amend 1 --losses {unit}={n}",
    "battle record {army} {enemy} --winner {enemy} --losses {army}={n}; battle amend {n} --strike",
    "battle start {army} {enemy} --without {unit}; battle reinforce a Band:5_siege-engine; "
    "battle condition d fortified; battle bonus a +{n}; battle abort",
    "hero add {army} Champion; battle start {army} {enemy}; battle hero Champion --rest; "
    "battle tokens a +{n}; battle story Crows; battle auto; battle finish",
    "battle start {army} {enemy}; battle roll 2; battle benny; battle back; "
    "unit remove {army} {unit} --accept; army add Bystanders; battle abort",
    "battle start {army} {enemy}; battle retreat a; battle losses {unit} {n}; "
    "battle waive --mission; battle finish; battle abort",
    "battle start Few:9_siege-engine Band:9_siege-engine -a fear=morale-20; battle roll 2; "
    "battle roll 5; battle roll 2; battle overrule a; battle end truce; battle abort",
    "army copy {army} Copy; unit copy {army} {unit} --name Like --to Copy; army merge {army} Copy",
    "army losses {army} {n}% --reason Winter; army reinforce {army}",
    "note add Rain --about {army}; note edit 1 Snow; note remove 1; chapter close; "
    "chapter edit 1 Spring",
    "treasury add {army} 900 Loot; treasury add {enemy} 90 Toll; "
    "treasury transfer {army} {enemy} {n}0; treasury remove 1",
    f"{CLOCK}; battle record {{army}} {{enemy}} --winner {{army}} --losses {{enemy}}=90; "
    "prisoners release {army} --soldiers 2; prisoners remove {army} --soldiers 1; advance {n}5; "
    "army add Jail; prisoners move {army} --to Jail; "
    "battle amend {n} --fate routed --losses {enemy}={n}",
    f"{CLOCK}; {SIEGE}; advance 8; siege edit Port --food 2; siege lift Port",
    f"{CLOCK}; {SIEGE}; siege surrender Port; advance 1; prisoners release {{army}}",
    "rules use swade; hero add {army} Lucky --fighting d12+9; battle start {army} {enemy}; "
    "battle roll 9 --who Lucky; battle roll 7 --who Lucky; battle swap Lucky; battle abort; "
    "rules use house",
    "army add Friends; unit add Friends Pals --type heavy-infantry --soldiers 500; "
    "hero add Friends Pal; hero add {army} Second; "
    "battle start {army} {enemy} --attacker-ally Friends --rules epic; battle lead Pal rally Pals; "
    "battle commander Second; battle withdraw Friends; battle auto; battle finish",
    "rules set qualities.average.percent {n}",
    "rules load house.toml",
    "import roster.xlsx --prefer sheet --again",
    "undo; redo",
    "undo",
]
# These begin a history, or end the reach of undo.
OUTSIDE = {"init", "demo", "restore"}


def campaign(line):
    out = io.StringIO()
    with redirect_stdout(out), redirect_stderr(out), pytest.raises(SystemExit) as stopped:
        run([word.replace("_", " ") for word in f"{line} --json".split()])
    assert stopped.value.code in (0, 1), (line, out.getvalue())
    return None if stopped.value.code else json.JSONDecoder().raw_decode(_json(out.getvalue()))[0]


def _json(output):
    lines = output.splitlines()
    return "\n".join(lines[next(at for at, it in enumerate(lines) if it[:1] in ("{", "[")) :])


def soldiers():
    """Prisoners count too: they go back to a unit that moves into their captor's army."""
    in_the_ranks = column("campaign.db", "SELECT soldiers FROM unit WHERE gone IS NULL")
    return sum(in_the_ranks) + sum(it["soldiers"] for it in campaign("prisoners list"))


def last_step():
    return column("campaign.db", "SELECT max(id) FROM step WHERE NOT undone")[0]


class History(RuleBasedStateMachine):
    def __init__(self, sample, start, succeeded):
        super().__init__()
        Path("campaign.db").write_bytes(start)
        self.start, self.first_step = contents(), last_step()
        self.sample, self.deck, self.succeeded = sample, [], succeeded

    @initialize(rng=st.randoms(use_true_random=True))
    def shuffle(self, rng):
        self.rng, self.deck = rng, rng.sample(ANYTHING, len(ANYTHING))

    def play(self, script):
        strongest = sorted(get_roster(self.sample).armies, key=lambda it: -it.power)[:2]
        army, enemy = self.rng.sample(strongest, 2)
        names = {"army": army.name, "enemy": enemy.name, "n": self.rng.randint(1, 3)}
        for key, group in (("unit", army.units), ("other", army.units), ("hero", army.heroes)):
            names[key] = self.rng.choice([it.name for it in group] or ["Nobody"])
        names = {key: str(name).replace(" ", "_") for key, name in names.items()}
        for line in script.format(**names).split("; "):
            if line == "undo" and last_step() == self.first_step:
                break
            before = Path("campaign.db").read_bytes()
            if campaign(line) is None:
                assert Path("campaign.db").read_bytes() == before
            else:
                self.succeeded.update((line.split()[0], " ".join(line.split()[:2])))

    @rule(script=st.sampled_from(RESHAPING))
    def reshape(self, script):
        before = soldiers()
        self.play(script)
        assert soldiers() == before

    @rule()
    def anything(self):
        if self.deck:
            self.play(self.deck.pop())

    def teardown(self):
        while self.deck:  # Every history holds every action, in an order of its own.
            self.anything()
        for script in RESHAPING:
            self.reshape(script)
        end, final_step = contents(), last_step()
        assert campaign("check")["ok"]
        assert all(map(campaign, ("army list", "unit list", "log --all")))
        if final_step > self.first_step:
            campaign(f"undo --to {self.first_step}")
            assert contents() == self.start
            campaign(f"redo --to {final_step}")
            assert contents() == end


def test_any_history(sample):
    write(
        [
            HEADER,
            ["Avelar", "Guard", "Heavy Infantry", None, 450, 12],
            ["Elves", "Bows", "Light Infantry", None, 9, 1],
        ]
    )
    Path("house.toml").write_text("tokens = 5")
    start, succeeded = sample.path.read_bytes(), set()

    run_state_machine_as_test(
        lambda: History(sample, start, succeeded),
        # Shrinking would take minutes, and the failing line is in the message anyway.
        settings=settings(max_examples=4, stateful_step_count=30, phases=[Phase.generate]),
    )
    every_command()
    changing = {
        name for name, it in COMMANDS.items() if any(p.name == "dry_run" for p in it.params)
    }
    assert changing - OUTSIDE - succeeded == set()
