"""Format 2: the calendar, purses, casualties and sieges."""


def upgrade() -> None:
    pass
