"""Armies, units and heroes as they are stored: finding them, reading them and changing them."""
