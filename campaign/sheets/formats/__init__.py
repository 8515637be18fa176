"""Reading each kind of file into bare cells. A file is told by its content, never by its name."""
