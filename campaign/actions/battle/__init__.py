"""Setting a battle up, fighting or playing it, and putting it on record."""
