"""How a command is declared and shown. It knows no command."""
