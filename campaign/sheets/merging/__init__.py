"""From a roster that was read to changes in the campaign."""
