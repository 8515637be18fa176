"""Correcting a past battle or mission, and applying the difference to today's roster."""
