"""What a GM does with armies, units, heroes and missions."""
