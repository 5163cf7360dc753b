"""The labels that the document format itself fixes. Relations and event types belong to a rule pack."""

TIME_TYPES = ("DATE", "TIME", "DURATION", "FREQUENCY")
POLARITIES = ("POS", "NEG")
MODALITIES = ("FACTUAL", "POSSIBLE", "HYPOTHETICAL", "PLANNED", "FAMILY")
