"""What a hero's turn is: the fray, Support, or a manoeuvre. Each is a module."""
