import gc
import os
import secrets
import shutil
import signal
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, settings

from campaign.app.campaigns import open_campaign
from campaign.app.root import execute
from campaign.base.language import LANGUAGES
from campaign.days.actions import set_clock
from campaign.handouts.render import output
from campaign.handouts.render.pdf import render_pdf
from campaign.rules.house.bundled import default_rules
from campaign.store import backups
from tests.support.cli import Cli
from tests.support.party import add_alliance, add_party
from tests.support.remembered import remembered
from tests.support.sample import build_sample

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Or each process that a test starts would compile the whole program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The program runs with no collector. At Python's own pace, it would take a fifth of the time here.
gc.set_threshold(700_000, 20, 100)

# A background job ignores Ctrl-C, and would pass that on to the programs that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The backups' clock stands still, or a remembered campaign would need a new backup in a long run.
_STARTED = backups.now()
backups.now = lambda: _STARTED


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, in English, on a plain 80-column terminal."""
    monkeypatch.chdir(tmp_path)
    for name in ("CAMPAIGN_FILE", "CAMPAIGN_LANG", "LANGUAGE", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("CAMPAIGN_DEBUG", "1")
    # A battle given no seed draws one, which must be the same in every run of the tests.
    monkeypatch.setattr(secrets, "randbelow", Random(1).randrange)
    yield
    gc.collect(0)  # Quickest now, when nearly all that the test made is garbage.


@pytest.fixture(scope="session")
def rules():
    return default_rules()


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture
@remembered
def _sample_files():
    build_sample(Path("campaign.db"))


@pytest.fixture
def sample(_sample_files, tmp_path):
    """The sample campaign, as campaign.db in the test's folder, with the day's backup."""
    return open_campaign(tmp_path / "campaign.db")


@pytest.fixture
def no_backups(sample):
    shutil.rmtree(backups.folder_of(sample.path))


@pytest.fixture
@remembered
def party(sample):
    add_party(sample)


@pytest.fixture
@remembered
def alliance(sample):
    add_alliance(sample)


@pytest.fixture
@remembered
def _first_of_march(sample):
    set_clock(sample, "1312-03-01")


@pytest.fixture
def war(sample, _first_of_march):
    """The sample campaign, on 1 March 1312."""
    return sample


_pdfs = {}


def _lay_out_once(html, progress):
    if html not in _pdfs:
        _pdfs[html] = render_pdf(html, progress)
    return _pdfs[html]


@pytest.fixture
def each_pdf_once(monkeypatch):
    """For the examples, many of which print the demo's battle: a page is laid out only once."""
    monkeypatch.setattr(output, "render_pdf", _lay_out_once)


@pytest.fixture(scope="session")
def demos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(output, "render_pdf", _lay_out_once)
        for code in LANGUAGES:
            assert execute(["--lang", code, "demo", str(folder / code)]) == 0
    return folder


@pytest.fixture
def ranks(cli):
    """Gives each unit of an army as (soldiers in the ranks, wounded), by name."""

    def read(army):
        units = cli.json(f"unit list {army}")
        return {it["name"]: (it["soldiers"], it["wounded"]) for it in units}

    return read


@pytest.fixture
def held(cli):
    """Gives the prisoners, by their captor and their unit."""
    return lambda: {
        (it["held_by"], it["unit"]): it["soldiers"] for it in cli.json("prisoners list")
    }
