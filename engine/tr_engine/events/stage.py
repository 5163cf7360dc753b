from tr_engine.analysis.note import Note
from tr_engine.stage import Stage


class EventStage(Stage):
    name = "events"
    needs_parser = True

    def annotate(self, note: Note) -> None:
        pass
