# Each command makes .venv when it is missing or the pins have changed.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
NOTEBOOKS = $(if $(N),$(wildcard notebooks/$(N)-*.ipynb notebooks/0$(N)-*.ipynb book/$(N).ipynb),$(shell $(BIN)/python -m book.tools.contents))
export PATH := $(CURDIR)/$(BIN):$(PATH)
# A course's own site: make book CHAPTERS=1-4 TITLE="Learning theory"
# English alone: make book LANGUAGES=en
unexport CHAPTERS TITLE
export BOOK_LANGUAGES ?= $(LANGUAGES)
export BOOK_CHAPTERS ?= $(value CHAPTERS)
export BOOK_TITLE ?= $(value TITLE)

.PHONY: book serve quick test lint ruff lab pdf publishable bench outputs chapter pins install

book: $(READY)
	$(BIN)/python -m book.tools.build

serve: book
	$(BIN)/python -m book.tools.live.serve $(if $(PORT),--port $(PORT))

# The mathematics, in radlib and in the chapters. It needs no built site and no browser.
quick: lint
	$(BIN)/pytest -q -n auto -m "not site" tests/radlib tests/chapters

# mypy runs as one of the tests. Bytecode spares each kernel and sandbox from compiling.
test: ruff book
	$(BIN)/python -m compileall -q radlib book/tools coursework
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder --nbval --nbval-current-env --doctest-modules tests radlib $(NOTEBOOKS)

lint: ruff
	$(BIN)/mypy

ruff: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

lab: $(READY)
	$(BIN)/python -m book.tools.lab

pdf: book
	$(BIN)/python -m book.tools.pdf

# The site with the PDF inside it, and a link to that under each chapter's title.
publishable: export BOOK_PDF = 1
publishable: pdf
	cp _build/book.pdf _build/html/

bench: book
	$(BIN)/python -m benchmarks.stumps
	$(BIN)/python -m benchmarks.sliders
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.guarantees
	$(BIN)/python -m benchmarks.luck
	$(BIN)/python -m benchmarks.live
	$(BIN)/python -m benchmarks.marking
	$(BIN)/python -m benchmarks.grading

outputs: $(READY)
	$(if $(NOTEBOOKS),$(BIN)/ruff format -q $(NOTEBOOKS))
	$(BIN)/python -m book.tools.refresh $(N)

chapter: $(READY)
	$(if $(and $(N),$(NOTEBOOKS)),,$(error Name a chapter, as in: make chapter N=05))
	$(BIN)/ruff check $(NOTEBOOKS)
	$(BIN)/python -m book.tools.build $(N)
	$(BIN)/pytest -q --nbval --nbval-current-env $(NOTEBOOKS)

# Needs uv. With rfc3987-syntax, which nothing here uses, jsonschema takes seconds to import.
pins:
	uv pip compile -q requirements.in --universal --python-version 3.11 --no-header --no-annotate --no-emit-package rfc3987-syntax -o requirements.txt

install: $(READY)

$(READY): requirements.txt
	$(PYTHON) -m book.tools.install
	touch $@
