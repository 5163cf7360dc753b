from tr_engine.analysis.note import Note
from tr_engine.stage import Stage


class TimeStage(Stage):
    name = "times"
    needs_parser = False

    def annotate(self, note: Note) -> None:
        pass
