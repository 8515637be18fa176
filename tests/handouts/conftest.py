import pytest

from tests.support.pdf import printed
from tests.support.remembered import remembered


@pytest.fixture
@remembered
def war(cli, party):
    """One battle fought, an army not yet met, and a secret on each side. Gives the battle."""
    cli("army add Elves")
    cli("unit add Elves Starbows --type light-infantry --soldiers 77")
    cli("mission add Elves Moonhunt")
    cli("unit edit Avelar Guard --secret Bribed --notes Steadfast")
    cli("unit edit Horde Wolves --secret Mangy")
    setup = "--name 'Old Ford' --place Greywater --date Thawing --with Lia -d ambush=+1"
    return cli.json(f"battle fight Avelar Horde {setup} --seed 3")


@pytest.fixture
def report(cli):
    def write(line, path="report.pdf"):
        cli(f"report {line} -o {path}")
        return printed(path)

    return write
