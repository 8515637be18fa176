"""Importing a large roster, beside the least that reading it must cost."""

import shutil
import subprocess
import sys

from tests.bench.harness import CAMPAIGN, Figure, Job, python, race, ratio

# In a process of its own: a child's peak memory starts from its parent's.
WRITE = """
import sys
from openpyxl import Workbook
count, kinds = int(sys.argv[1]), ["Cavalaria Média", "Infantaria Pesada", "Infantaria Ligeira"]
workbook = Workbook(write_only=True)
sheet = workbook.create_sheet("Tropas")
sheet.append(["Exército", "Unidade", "Tipo", "Tiro", "Soldados", "Missões", "Qualidade"])
for it in range(count):
    ranged = "Arqueiro" if it % 4 == 0 else None
    sheet.append([f"Reino {it % 20}", f"Unidade {it}", kinds[it % 3], ranged, 50 + it, 4, "Médio"])
workbook.save(f"{count}.xlsx")
"""


def measure(folder):
    subprocess.run(
        [*CAMPAIGN, "init", "-f", "empty.db"], cwd=folder, check=True, capture_output=True
    )
    for count in (1_000, 10_000, 50_001):
        subprocess.run([sys.executable, "-c", WRITE, str(count)], cwd=folder, check=True)

    (folder / "wide.csv").write_text("x," * 2_000_000)

    def reset():
        shutil.copy(folder / "empty.db", folder / "campaign.db")

    large, small, bare, refused, wide = race(
        Job([*CAMPAIGN, "import", "10000.xlsx"], folder, reset),
        Job([*CAMPAIGN, "import", "1000.xlsx"], folder, reset),
        Job(python("import sqlmodel, openpyxl; openpyxl.load_workbook('10000.xlsx')"), folder),
        Job([*CAMPAIGN, "import", "50001.xlsx"], folder, reset, status=1),
        Job([*CAMPAIGN, "import", "wide.csv"], folder, reset, status=1),
    )
    yield ratio("import of 10,000 units, over loading the file", large, bare, at_most=1.5)
    yield ratio("import of 10,000 units, over 1,000", large, small, at_most=10)
    yield Figure("import of 10,000 units: memory", large.megabytes, " MB", at_most=300)
    yield Figure("refusal of 50,001 rows: time", refused.seconds, " s", at_most=5)
    yield Figure("refusal of 50,001 rows: memory", refused.megabytes, " MB", at_most=300)
    yield Figure("refusal of one row of 4 MB: time", wide.seconds, " s", at_most=5)
    yield Figure("refusal of one row of 4 MB: memory", wide.megabytes, " MB", at_most=300)
