"""The program as a whole: its list of commands, and what concerns every feature."""
