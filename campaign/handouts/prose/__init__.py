"""A battle told as a story. The report, the recap and the chronicle all take it from here."""
