"""The calendar, purses, casualties and sieges."""
