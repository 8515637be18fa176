"""Two ways to follow a game of chance round by round. Neither knows any rule of the game."""
