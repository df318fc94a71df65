"""Help for what people really type: initials, half-typed syllables, the wrong keyboard mode and typos."""
