import datetime
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import asdict, fields
from pathlib import Path

import pytest

from tr_engine import Engine, TrEngineError
from tr_engine.analysis.parsers import load_parser
from tr_engine.document import Event, Time
from tr_engine.support import limits

pyspark = pytest.importorskip("pyspark", reason="the spark extra is not installed")
if shutil.which("java") is None:
    pytest.skip("Spark needs Java", allow_module_level=True)

from tr_engine.spark import COLUMNS, Annotations, annotate, timeline  # noqa: E402

WRITTEN = datetime.date(2024, 1, 5)
#: A folder that holds pyspark-client, as `make test-neighbours` installs it.
CLIENT = os.environ.get("TR_ENGINE_SPARK_CLIENT")


@pytest.fixture(scope="module")
def connect_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="module")
def spark(connect_port):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.executorEnv.PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        if CLIENT:
            settings["spark.plugins"] = "org.apache.spark.sql.connect.SparkConnectPlugin"
            settings["spark.connect.grpc.binding.address"] = "127.0.0.1"
            settings["spark.connect.grpc.binding.port"] = str(connect_port)
        session = pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        yield session
        session.stop()


def test_a_cluster_gives_what_one_process_gives(spark, root, tmp_path):
    own = tmp_path / "own"
    shutil.copytree(root / "rules", own / "rules")
    shutil.copytree(root / "models", own / "model")
    shutil.copytree(load_parser().folder(), own / "parser")
    (own / "rules/own.tr").write_text('event own_word -> PROBLEM\n  match "glorp"\n  yes Has [glorp].\n')
    engine = Engine.load(own / "rules", own / "model", parser=f"spacy:{own / 'parser'}", measure=False)
    good = {"stay": (root / "examples/note.txt").read_text(), "own": "Had glorp 😀 yesterday.", "empty": ""}
    rows = [(name, text.encode(), str(WRITTEN)) for name, text in good.items()]
    rows += [("null", None, None), ("date", b"Zebediah", "soon"), ("bytes", b"Zebediah \xff", None)]
    rows += [("long", b"a" * (limits.NOTE_CHARACTERS + 1), None)]

    reads = spark.sparkContext.accumulator(0)
    counted = spark.sparkContext.parallelize(rows, 4).map(lambda row: reads.add(1) or row)
    notes = spark.createDataFrame(counted, "id string, `note.text` binary, date string")
    result = annotate(notes, engine, text_column="note.text")
    # The executors must have been sent all that they need.
    shutil.rmtree(own)

    for layer, names in COLUMNS.items():
        expected = [
            {"note_id": name}
            | {column: (asdict(item) | {"happened": getattr(item, "happened", None)})[column] for column in names}
            for name, text in good.items()
            for item in getattr(engine.annotate(text, WRITTEN), layer)
        ]
        frame = getattr(result, layer)
        assert frame.columns == ["note_id", *names]
        assert expected and [row.asDict(recursive=True) for row in frame.collect()] == expected
    assert result.events.where("source like '%own_word%'").count() == 1
    errors = dict(result.errors.collect())
    assert list(errors) == ["null", "date", "bytes", "long"]
    assert "Zebediah" not in str(errors) and "longer than" in errors["long"]
    assert reads.value == len(rows)
    result.unpersist()


def test_every_key_has_a_column():
    for layer, kind in (("times", Time), ("events", Event)):
        assert {field.name for field in fields(kind)} - {*COLUMNS[layer]} == {"extra"}


def test_a_cluster_that_keeps_no_cache_still_annotates(spark, monkeypatch, tmp_path, caplog):
    def refuse(*_):
        raise pyspark.errors.AnalysisException("[NOT_SUPPORTED_WITH_SERVERLESS] PERSIST TABLE is not supported")

    notes = spark.sql("select 1 as id, 'p1' as MRN, 'Fell on 3/14/2019.' as text")
    monkeypatch.setattr(type(notes), "persist", refuse)
    monkeypatch.setattr(type(notes), "unpersist", refuse)
    result = annotate(notes, Engine.load(only="times"))
    assert "keeps no cache" in caplog.text
    result.notes.write.parquet(str(tmp_path / "notes"))
    result.unpersist()
    saved = Annotations(spark.read.parquet(str(tmp_path / "notes")))
    assert (saved.notes.first().patient, saved.times.first().value) == ("p1", "2019-03-14")


@pytest.mark.skipif(not CLIENT, reason="pyspark-client cannot share an environment with pyspark")
def test_the_thin_client_of_spark_connect(spark, connect_port):
    code = f"""
import pyspark
from tr_engine.spark import annotate
assert not hasattr(pyspark, "SparkFiles")
spark = pyspark.sql.SparkSession.builder.remote("sc://127.0.0.1:{connect_port}").getOrCreate()
result = annotate(spark.sql("select 1 as id, 'She had a biopsy on 3/14/2019.' as text"))
print(result.events.where("text like '%biopsy'").first().date)
result.unpersist()
"""
    path = os.pathsep.join([CLIENT, os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, capture_output=True, text=True
    )
    assert done.stdout == "2019-03-14\n", done.stderr


def test_a_missing_column_is_named(spark):
    with pytest.raises(TrEngineError, match="no column is named text"):
        annotate(spark.sql("select 1 as id, 'Well.' as body"))


def test_columns_are_found_as_those_of_a_table_are(spark):
    notes = spark.sql("select 7 as NOTE_ID, 'Fell yesterday.' as note_text, timestamp'2024-03-01 23:30' as note_date")
    for frame, value in ((notes, "2024-02-29"), (notes.drop("note_date"), "XXXX-XX-XX")):
        assert [(it.note_id, it.value) for it in annotate(frame, Engine.load(only="times")).times.collect()] == [
            ("7", value)
        ]


def test_a_cluster_merges_each_patient_as_one_process_does(spark, engine):
    rows = [("a", "n2", "2024-03-20", "Heparin was started on POD 3."), ("b", "n3", "2024-03-05", "No fever.")]
    rows += [("a", "n1", "2024-03-04", "Procedure: colectomy."), ("c", "n4", "soon", "Zebediah")]
    notes = spark.createDataFrame(rows, "mrn string, id string, date string, text string")
    made = {it.patient: it for it in timeline(notes, engine).collect()}
    for expected in engine.timeline(dict(zip(notes.columns, row, strict=True)) for row in rows[:3]):
        assert [it.asDict(recursive=True) for it in made[expected.patient].entries] == list(
            map(asdict, expected.entries)
        )
    assert made["a"].entries[-1].date == "2024-03-07"
    assert "note n4" in made["c"].error
    with pytest.raises(TrEngineError, match="they are id, date, text"):
        timeline(notes.drop("mrn"), engine)
