"""Whole commands: finding the inputs, following externals, and joining loaders, rules and writers."""
