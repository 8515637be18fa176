"""Plain, frozen records: what actions return, and what the terminal, sheets and reports show."""
