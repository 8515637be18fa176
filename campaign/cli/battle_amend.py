"""campaign battle: recording and correcting past battles."""
