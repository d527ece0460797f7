"""The project: its root, its settings and its files."""
