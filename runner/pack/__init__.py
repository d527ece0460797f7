"""Working out a pack: which files the scenes need, where each goes, and how their paths change."""
