"""Mending a past battle or mission, without undoing the games played since."""
