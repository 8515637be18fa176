"""campaign battle: the GM's word."""
