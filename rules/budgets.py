"""Limits that a project sets on the size of its models."""
