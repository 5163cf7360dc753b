"""The facts and costs with which the two pair tasks fit their SVMs. They were chosen by cross-validation."""

from tr_engine.cascade.model import Design

#: The facts that generalise best.
_TELLING = ("class", "classes", "nature", "natures", "type", "types", "pos", "polarity", "preposition", "path")
#: The facts that give many features of little worth each.
_DIFFUSE = ("window", "tags_before", "tags_after", "governs")
_OWN_COSTS = (*((name, 0.006) for name in _TELLING), *((name, 0.0002) for name in _DIFFUSE))

#: These cost time and add nothing to the others. Rules may still ask them, and the paper's tables use them all.
_REDUNDANT = (
    *_DIFFUSE, "tag", "tags", "tag_bigram", "verb_tag", "text", "head", "heads", "same_text", "is_time", "answer",
    "followers", "listed", "has_number", "in_parentheses", "in_table", "same_section", "own_dates", "story_dates",
    "common_node", "tree_path", "preposition_trace", "verb_trace", "governing_prepositions", "attributes", "modalities",
    "section_time", "section_times_differ", "role", "explicit", "implicit",
)  # fmt: skip
#: These say how a pair is related, and little about whether it is. The identifier sees every candidate.
_ONLY_FOR_LABELS = (
    "modifiers", "signal", "governor", "governing_preposition", "via", "path_markers", "prepositions", "verb",
    "precision", "calendar", "date_kind", "day_setting", "sure_days_apart", "days_after_end",
)  # fmt: skip

RELATION_DESIGN = Design(
    left_out=_REDUNDANT,
    costs=(0.002, 0.004),
    own_costs=(*_OWN_COSTS, ("rules", 0.001)),
    vote=0.8,
    sharing=2.0,
    per_document=1.5,
    balance=0.1,
)
IDENTIFICATION_DESIGN = Design(
    left_out=(*_REDUNDANT, *_ONLY_FOR_LABELS), costs=(0.002,), own_costs=(*_OWN_COSTS, ("rules", 0.006))
)
