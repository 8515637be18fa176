"""campaign import and export. They are apart, so that an import does not load openpyxl."""
