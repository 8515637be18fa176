"""The chances of a battle, from the same rule functions as play. The only user of numpy."""
