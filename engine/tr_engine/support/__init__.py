"""Plumbing that knows nothing of notes: files, the cache, limits and notices."""
