"""Two ways to follow a game of chance round by round. Each is given the round, and knows no rule."""
