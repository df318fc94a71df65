"""What the searcher meant: initials, half-typed syllables, the wrong keyboard mode and typos."""
