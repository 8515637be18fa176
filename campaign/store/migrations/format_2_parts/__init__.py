"""The revision to format 2, one file for each subject."""
