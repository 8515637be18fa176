"""click and the terminal, one file a noun: parse, call one action, show the result."""
