"""Registering and running rules, and the views of a scene that they share."""
