"""Records to handouts, as HTML and PDF.

Each kind of report is first reduced to plain text and numbers, holding only what its audience may
see. No record reaches a template, so no template can print what is withheld.
"""
