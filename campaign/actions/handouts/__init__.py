"""Reading what each handout is made from, for one audience."""
