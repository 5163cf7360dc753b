"""D'Souza and Ng's five ways of putting rules and a classifier together."""

from typing import Literal, NamedTuple

from tr_learners.ranking import Status


class Architecture(NamedTuple):
    """Which rules go first, whether a classifier takes the rest, and whether it sees the rules' verdicts."""

    deciding: Literal["none", "accurate", "all"]
    has_classifier: bool
    rules_are_features: bool

    def lets_decide(self, status: Status) -> bool:
        """Whether a rule of this standing goes first."""
        return self.deciding == "all" or (self.deciding == "accurate" and status.decides)


ARCHITECTURES = {
    "features": Architecture("none", has_classifier=True, rules_are_features=False),
    "rules": Architecture("all", has_classifier=False, rules_are_features=False),
    "accurate-rules": Architecture("accurate", has_classifier=False, rules_are_features=False),
    "rule-features": Architecture("none", has_classifier=True, rules_are_features=True),
    "hybrid": Architecture("accurate", has_classifier=True, rules_are_features=True),
}
