"""What is known of a note's language: sentences, sections, the parse, and the layers built on it."""
