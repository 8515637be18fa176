import pytest

from campaign.actions.war.calendar import set_clock


@pytest.fixture
def war(sample):
    """The sample campaign, on 1 March 1312."""
    set_clock(sample, "1312-03-01")
    return sample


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
