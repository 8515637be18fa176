"""campaign unit: what happens to a unit over the years."""
