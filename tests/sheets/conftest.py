import pytest


@pytest.fixture
def empty(cli):
    cli("init War")
