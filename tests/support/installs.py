"""`make installs`: installs the program as a stranger would, and runs the main job with it.

A way is a tool and a source, such as `uv-wheel`.
"""

import json
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
WAYS = ["-".join(it) for it in product(("pip", "pipx", "uv"), ("wheel", "sdist", "git"))]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def install(tool, source, folder):
    """Gives the program."""
    if tool == "pip":
        run(sys.executable, "-m", "venv", folder / "env")
        scripts = folder / "env" / Path(sys.executable).parent.name
        run(scripts / "python", "-m", "pip", "install", "--quiet", source)
        return scripts / "campaign"
    places = dict.fromkeys(("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR", "PIPX_MAN_DIR"), str(folder / "bin"))
    places |= dict.fromkeys(("UV_TOOL_DIR", "PIPX_HOME"), str(folder / "tools"))
    installer = (UV, "tool") if tool == "uv" else (UV, "tool", "run", "pipx")
    run(
        *installer,
        "install",
        "--quiet",
        "--python",
        sys.executable,
        source,
        env=os.environ | places,
    )
    return folder / "bin" / "campaign"


def main_job(program, folder, language):
    def campaign(*words):
        return json.loads(run(program, "--lang", language, *words, "--json", cwd=folder))

    folder.mkdir()
    demo = campaign("demo")
    campaign("init", "A Guerra das Cinzas")
    campaign("export", "all.xlsx", "-f", demo["campaign"])
    campaign("import", "all.xlsx")
    before = campaign("unit", "list")
    armies = [army["name"] for army in campaign("army", "list")]
    assert campaign("battle", "fight", *armies, "--seed", "7")["state"] == "finished"
    assert campaign("export", "after.xlsx")["units"] == len(before) > 0
    assert campaign("report", "battle", "-o", "battle.pdf")["pages"] > 0
    assert campaign("odds", *armies)["exact"]
    campaign("undo")
    assert campaign("unit", "list") == before


def as_git_url(repository):
    """The files as they are now, committed or not."""
    run("git", "init", "--quiet", "--bare", repository)
    git = ("git", "--git-dir", repository, "--work-tree", ROOT)
    run(*git, "add", "--all", cwd=ROOT)
    author = ("-c", "user.name=campaign", "-c", "user.email=campaign@example.invalid")
    run(*git, *author, "commit", "--quiet", "--no-gpg-sign", "--message", "Snapshot", cwd=ROOT)
    return f"git+{repository.as_uri()}"


def main(ways):
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "dist")
        run(UV, "build", "--quiet", "--python", sys.executable, "--out-dir", built, ROOT)
        sources = {"wheel": next(built.glob("*.whl")), "sdist": next(built.glob("*.tar.gz"))}
        sources["git"] = as_git_url(Path(scratch, "campaign.git"))
        for way in ways:
            (tool, kind), folder = way.split("-"), Path(scratch, way)
            program = install(tool, sources[kind], folder)
            for language in ("en", "pt-BR"):
                main_job(program, folder / language, language)
            print(f"{way}: the main job runs in both languages", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or WAYS)
