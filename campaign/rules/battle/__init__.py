"""The battle engine: moves go in, and the next state and its events come out."""
