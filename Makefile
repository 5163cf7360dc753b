PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
BIN := $(VENV)/bin
# The folder of outside corpora; docs/training.md says what it holds.
DATA ?= data

.PHONY: install demo test test-neighbours lint docs model

install: $(VENV)/.installed-$(EXTRAS)

$(VENV)/.installed-$(EXTRAS): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@

demo: install
	$(BIN)/tr-engine annotate examples/note.txt

test: install
	$(BIN)/python -m pytest --quiet --numprocesses auto --maxprocesses 4 --dist loadfile

# medspaCy and scispaCy hold spaCy and NumPy at our floors, and pyspark-client replaces pyspark.
test-neighbours:
	$(MAKE) install EXTRAS=dev,spark
	$(PYTHON) -m venv $(VENV)/medspacy
	$(VENV)/medspacy/bin/python -m pip install --quiet --editable . medspacy scispacy hypothesis pytest
	$(VENV)/medspacy/bin/python -m pytest --quiet tests/embedding/test_medspacy.py tests/embedding/test_spacy_pipe.py
	$(BIN)/python -m pip install --quiet --upgrade --target $(VENV)/spark-client pyspark-client
	TR_ENGINE_SPARK_CLIENT=$(VENV)/spark-client $(BIN)/python -m pytest --quiet tests/batch/test_spark_cluster.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: install
	$(BIN)/python -m tr_engine.workbench.reference docs/facts.md

TRAIN = $(BIN)/tr-engine train corpus --licence Apache-2.0 -o models
MACCROBAT = --also $(DATA)/maccrobat --licence "CC BY 4.0 (MACCROBAT2020, Caufield et al.)"
LABELLED = \
	--also build/labels/maccrobat.jsonl --licence "CC BY 4.0 (MACCROBAT2020, Caufield et al.; partly model-labelled)" \
	--also build/labels/open-notes.jsonl --licence "CC BY 4.0 (PriMock57 and ACI-Bench; model-labelled)" \
	--also build/labels/vaers-train.jsonl --licence "US government data (VAERS; model-labelled)"

# Each stage learns from the answers of those before it, so the order matters.
model: install
	$(BIN)/python labels/join.py $(DATA) build/labels
	$(TRAIN) --stage times $(MACCROBAT)
	$(TRAIN) --stage events $(LABELLED) --also $(DATA)/phee-train.jsonl --licence "MIT (PHEE, Sun et al.)"
	$(TRAIN) --stage timeline $(LABELLED) --also labels/short-notes.jsonl --licence Apache-2.0
	$(TRAIN) --stage relations --set labelling=uniform $(MACCROBAT)
	$(TRAIN) --stage patients
	$(BIN)/tr-engine train $(DATA)/meantime-dev.jsonl --licence "CC BY 4.0 (NewsReader MEANTIME)" \
		--profile news --stage times -o models
	$(BIN)/tr-engine train $(DATA)/wikiwars-dev.jsonl --licence "CC BY-SA 3.0 (WikiWars, Mazur and Dale)" \
		--profile narrative --stage times -o models
