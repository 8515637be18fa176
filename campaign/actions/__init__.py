"""What a GM does, one function each: load, apply the rules, save, and return a record."""
