"""Records put into words, in the current language, for the terminal and the reports alike."""
