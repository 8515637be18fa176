"""Character sheets: text stat blocks, and the JSON of savaged.us and of Foundry."""
