"""The war between battles: the calendar, healing, casualties, pay and sieges."""
