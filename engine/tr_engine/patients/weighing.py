"""The facts by which a claim is trusted, and by which an entry gets its status."""

from typing import Any

from tr_engine.language.facts import Vocabulary
from tr_engine.patients import counting, cues
from tr_engine.patients.claims import AFTER, BEFORE, CLAIM_FACTS, END, LABELS, LASTS, SINCE, START, Claim, told_as
from tr_engine.patients.facts import MENTION_FACTS, declare
from tr_engine.patients.history import HAPPENED, STATUSES
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Mention

#: Where two claims disagree, the one whose label comes first here is kept. A guess fixes no day.
FIRST_HAND, REPORTED, FALLBACK, GUESS = TRUST = ("FIRST_HAND", "REPORTED", "FALLBACK", "GUESS")
OUTCOMES = tuple(it.upper() for it in STATUSES)

WITNESS_FACTS = Vocabulary("witness", extends=[CLAIM_FACTS])
fact = declare(WITNESS_FACTS)


@fact("label", values=LABELS)
def claims(_: Any, it: Claim) -> str | None:
    """The label that the claim was given."""
    return it.decision.label


@fact("number", feature=lambda percent: [f"over {it}" for it in (60, 70, 80, 90) if percent > it])
def sureness(_: Any, it: Claim) -> int:
    """The confidence of the rule or the SVM that gave that label, in percent."""
    return round(100 * it.decision.confidence)


@fact("flag")
def claimed_by_rule(_: Any, it: Claim) -> bool:
    """A rule gave that label."""
    return it.decision.rule is not None


@fact("label", values=counting.LABELS)
def counted_as(_: Any, it: Claim) -> str | None:
    """The label that `counted` gave its time."""
    return it.moment.choice.label


@fact("flag")
def known_before(_: Any, it: Claim) -> bool:
    """It is a start, and a note that was written before that day had the entry already."""
    days, by = it.days, it.mention.occurrence.known.by
    return it.decision.label in (START, SINCE) and bool(days and by and by < days[0])


@fact("flag")
def opens_the_entry(_: Any, it: Claim) -> bool:
    """Its note is the first in which the entry has happened."""
    by = it.mention.occurrence.known.by
    return by is None or by >= (it.mention.page.day or by)


@fact("flag")
def entry_is_old(_: Any, it: Claim) -> bool:
    """The entry was first told of as past history."""
    return bool(it.mention.occurrence.known.first.event.historical)


@fact("label", values=("agree", "differ"))
def other_claims(_: Any, it: Claim) -> str | None:
    """Whether the entry's other claims about that day `agree`, or some `differ`."""
    label, days = it.decision.label, it.days
    if days is None or label == LASTS:
        return None
    others = it.mention.occurrence.claimed[label == END]
    return "differ" if len(others) > 1 else "agree" if others.get(days, 0) > 1 else None


OUTCOME_FACTS = Vocabulary("entry")
fact = declare(OUTCOME_FACTS)


def witness_of(occurrence: Occurrence) -> Mention:
    """The last mention that says that it happened, or else the last of all."""
    return next((it for it in reversed(occurrence.mentions) if it.status == HAPPENED), occurrence.mentions[-1])


OUTCOME_FACTS.mount("e", MENTION_FACTS, witness_of)
OUTCOME_FACTS.mount("final", MENTION_FACTS, lambda it: it.mentions[-1])


@fact("labels", values=STATUSES)
def statuses(_: Any, it: Occurrence) -> tuple[str, ...]:
    """What its mentions' own notes say of it. `e` is the last mention that says `happened`, or else the `final` one."""
    return tuple(dict.fromkeys(mention.status for mention in it.mentions))


@fact("number")
def affirmed(_: Any, it: Occurrence) -> int:
    """How many of its mentions say that it happened, copies aside."""
    return sum(mention.status == HAPPENED and not mention.original for mention in it.mentions)


@fact("flag")
def has_sequel(_: Any, it: Occurrence) -> bool:
    """A further note was written within three weeks of its last mention."""
    return it.mentions[-1].page.is_followed


@fact("flag")
def due_that_day(_: Any, it: Occurrence) -> bool:
    """The words of its last mention put its start on the day of their note, as in "start warfarin today"."""
    claim = it.mentions[-1].claims.get(START)
    return bool(
        claim and claim.source in (BEFORE, AFTER) and claim.days and claim.days == claim.mention.page.writing.days
    )


@fact("flag")
def shown_done(_: Any, it: Occurrence) -> bool:
    """Some mention that says so has a cue such as "underwent", "started" or "s/p", or an end."""
    done = (cues.START, cues.STOP, "done", "found", "onset", "ongoing", "past", "since")
    told = (m for m in it.mentions if m.status == HAPPENED)
    return any(
        m.phase in done or END in m.claims or (START in m.claims and told_as(_, m.claims[START]) == "done")
        for m in told
    )
