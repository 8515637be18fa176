"""What is no part of the game: text, language, numbers, files, refusals and questions."""
