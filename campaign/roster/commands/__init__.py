"""campaign army, unit, hero and mission."""
