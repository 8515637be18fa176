"""Format 2: notes and chapters."""


def upgrade() -> None:
    pass
