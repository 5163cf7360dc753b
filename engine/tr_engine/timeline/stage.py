from tr_engine.analysis.note import Note
from tr_engine.stage import Stage


class TimelineStage(Stage):
    name = "timeline"
    needs_parser = True

    def annotate(self, note: Note) -> None:
        pass
