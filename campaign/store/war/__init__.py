"""The clock, purses, casualties and sieges, in and out of their tables."""
