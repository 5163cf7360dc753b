from tr_engine.analysis.note import Note
from tr_engine.stage import Stage


class RelationStage(Stage):
    name = "relations"
    needs_parser = True

    def annotate(self, note: Note) -> None:
        pass
