"""Image files and their `.attr` side files."""
