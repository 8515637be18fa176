"""House rules: reading a GM's changes to the rules, and checking that the result can be played."""
