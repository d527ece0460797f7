"""The scene model and the findings. Imports nothing from the rest of scenelint."""
