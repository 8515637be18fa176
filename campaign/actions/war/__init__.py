"""What a GM does between battles: time, money, prisoners and sieges."""
