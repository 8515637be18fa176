"""Looking up a campaign's rules, and changing them."""
