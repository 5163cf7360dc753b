"""Times and events placed in the parse, and the facts about them that days and links share."""
