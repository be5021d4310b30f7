"""Files before their format is known: finding them, archives, limits, and safe output."""
