"""Format 2: the answers that imports remember."""


def upgrade() -> None:
    pass
