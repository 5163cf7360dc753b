"""Sizes past which input is refused. docs/limits.md states them for users."""

NOTE_CHARACTERS = 1_000_000
#: A note with its markup, such as RTF with pictures in it.
SOURCE_CHARACTERS = 20_000_000
#: Parts of notes that wait for their other parts.
HELD_CHARACTERS = 500_000_000
#: A workbook, or a file that is read whole.
UNPACKED_BYTES = 500_000_000
WORD_BYTES = 30_000_000
MENTIONS_IN_SENTENCE = 10_000
XML_DEPTH = 100
RULE_FILE_BYTES = 5_000_000
SETTINGS_NESTING = 8
RULE_NESTING = 12
PHRASE_NESTING = 20
PATTERN_DEPTH = 100
PATTERN_REPEATS = 20
PATTERN_TOKENS = 200
PATTERN_PARTS = 100_000
