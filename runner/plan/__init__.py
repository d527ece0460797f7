"""From inputs to a graph of jobs, each one file in one context."""
