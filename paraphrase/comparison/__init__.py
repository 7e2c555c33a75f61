"""All the evidence about one pair."""
