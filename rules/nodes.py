"""Nodes that choose among their children or move them, and nodes that hold nothing."""
