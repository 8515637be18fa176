"""Spreadsheets to plain records and back."""
