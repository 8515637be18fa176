"""The chances of a battle."""
