"""The labels that the document format itself fixes. Relations and event types belong to a rule pack."""

import re
from collections.abc import Collection

from tr_engine.errors import did_you_mean

TIME_TYPES = ("DATE", "TIME", "DURATION", "FREQUENCY")
POLARITIES = ("POS", "NEG")
MODALITIES = ("FACTUAL", "POSSIBLE", "HYPOTHETICAL", "PLANNED", "FAMILY")
#: The key in an event's `codes` for a concept of the UMLS.
UMLS = "UMLS"


def is_umls_concept(code: str) -> bool:
    """Whether a code has the shape of a UMLS concept's identifier."""
    return bool(re.fullmatch(r"C\d{7}", code))


def known_label(label: str, known: Collection[str] | None) -> str | None:
    """The label as `known` spells it, if it is among them. With no `known`, any label is."""
    return next((it for it in (label, label.strip().upper()) if known is None or it in known), None)


def label_mend(label: str, known: Collection[str] | None) -> str:
    """What to tell the author of an unknown label."""
    return did_you_mean(label, known or ()) or "see pack.yaml for the known ones"
