"""Makes the fixture of the present format: `python -m tests.support.fixture_campaign`.

Run it once when a format is added. A fixture of a released format is never made again.
"""

import json
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from campaign.store.database import SCHEMA_VERSION
from tests.support.cli import PROGRAM

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORY = """
rules set types.heavy-infantry.cost 2
export out.xlsx
mission add Avelar Patrol --losses Guard=5
unit split Avelar Bowmen --soldiers 100 --name Scouts
battle record Avelar Horde --winner Horde --losses Knights=40
unit merge Avelar Bowmen Scouts
battle amend 1 --losses Guard=3
mission edit 1 --place Ford
unit remove Horde Reavers
hero heal Horde
army edit Avelar --faction North --article os --condition fearless
army add Keep --troops "300 medium infantry"
hero add Keep Warden --commander --played-by Ana
battle fight North Horde --rules swade --with Lia --with Bento --seed 2
prisoners release Avelar --ransom 100
siege start Horde Keep --place Tower --walls castle --food 60
note add "A spy" --about Avelar --secret --date "June 1"
advance 15 --seed 1
chapter close Spring
hero heal Avelar
hero heal Horde
battle start Avelar Horde --seed 5 --without Militia -d fortified --rules epic
battle bonus Horde +1 omens
battle story "Crows gather."
battle lead Bento charge Knights
battle roll 2 --who Bento
battle benny 9
battle roll
army add Elves
undo
"""
VIEWS = [
    *("status", "army list", "unit list --gm", "hero list --gm", "mission show 1", "log --all"),
    *("battle show 1", "battle show 2", "battle show 3", "unit show Avelar Bowmen", "rules show"),
    *("battle show 4", "hero show Avelar Bento", "calendar show", "treasury show Avelar"),
    *("prisoners list", "siege show Tower", "note list --gm", "chapter list"),
]


def main():
    with tempfile.TemporaryDirectory() as folder:

        def run(line):
            command = [*PROGRAM, "--lang", "en", *shlex.split(line)]
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout

        for line in ["demo .", *STORY.strip().splitlines()]:
            run(line)
        shown = {view: json.loads(run(f"{view} --json")) for view in VIEWS}
        shown["status"].pop("file", None)
        stem = FIXTURES / f"campaign-format-{SCHEMA_VERSION}"
        stem.with_suffix(".json").write_text(json.dumps(shown, ensure_ascii=False) + "\n", "utf-8")
        shutil.copyfile(Path(folder, "campaign.db"), stem.with_suffix(".db"))


if __name__ == "__main__":
    main()
