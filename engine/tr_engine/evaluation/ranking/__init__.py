"""How each rule does on a labelled corpus, and where it would stand after training on it."""

from tr_engine.evaluation.ranking.ranker import Ranker
from tr_engine.evaluation.ranking.reports import Ranking, RuleReport, TaskReport

__all__ = ["Ranker", "Ranking", "RuleReport", "TaskReport"]
