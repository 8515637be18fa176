"""From a handout's view to HTML, PDF, Markdown or chat messages. None reads the campaign."""
