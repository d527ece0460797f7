"""Scanning files and running jobs: from the cache, in this process, or on workers."""
