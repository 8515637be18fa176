"""Notes and chapters, and the news of what happens between battles."""
