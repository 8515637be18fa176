"""The wounded and the prisoners."""
