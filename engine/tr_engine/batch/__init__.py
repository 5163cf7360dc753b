"""Running over many notes: workers, outputs that survive a stop, and progress. docs/annotate.md describes it."""
