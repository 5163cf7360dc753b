"""Time expressions: finding them, and giving each its value."""
