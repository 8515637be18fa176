"""`battle play`: the open battle as one conversation."""
