import pytest

from tests.support.remembered import remembered


@pytest.fixture
@remembered
def empty(cli):
    cli("init War")
