"""A task that has nothing to do with time: does the patient smoke?"""

from tr_engine.extend import Note, Sentence, SentenceTask, engine_words, register
from tr_engine.runtime import Runtime

TOBACCO = engine_words("Tobacco", "words that make a sentence one about smoking")


class Smoking(SentenceTask):
    name = "smoking"
    labels = ("CURRENT", "FORMER", "NEVER")

    def instances(self, runtime: Runtime, note: Note) -> list[Sentence]:
        tobacco, tokens = note.pack.words(TOBACCO), note.tokens.lower
        return [it for it in super().instances(runtime, note) if any(tobacco.find(tokens, it.first, it.last))]


SMOKING = register(Smoking())


@SMOKING.facts.fact("has_number", "flag")
def has_number(note: Note, sentence: Sentence) -> bool:
    """It holds a number in digits."""
    return any(token[0].isdigit() for token in note.tokens.lower[sentence.first : sentence.last])
