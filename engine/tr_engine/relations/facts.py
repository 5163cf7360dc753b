"""The whole vocabulary of link rules, and the groups of facts that experiments add one by one."""

from tr_engine.mentions import end_extras
from tr_engine.mentions.end_facts import END_FACTS
from tr_engine.relations import day_facts, meaning_facts, structure_facts
from tr_engine.relations.pair_facts import PAIR_FACTS

__all__ = ["END_FACTS", "FACT_GROUPS", "PAIR_FACTS", "day_facts", "end_extras", "meaning_facts", "structure_facts"]

#: The rows of the paper's Table 3, and then ours.
FACT_GROUPS = ("baseline", "pairwise", "dependencies", "wordnet", "thesaurus", "roles", "discourse", "extended", "days")
