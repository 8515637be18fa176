"""Plain records to HTML and PDF."""
