PYTHON ?= python3
VENV ?= .venv
TOOLS ?= ../shared/tools
BIN := $(VENV)/bin

.PHONY: demo test test-wine lint benchmarks docs samples

demo: $(VENV)/.installed
	$(BIN)/scenelint check samples/airfield samples/xml
	@echo
	@echo "And a model with a fault, which ends with status 1:"
	$(BIN)/scenelint check samples/broken/hangar-lost-uvs.flt; test $$? -eq 1
	$(BIN)/scenelint preview samples/airfield/airfield.flt -o build/airfield.png
	@echo "A preview of the airfield is in build/airfield.png"

test: $(VENV)/.installed
	$(BIN)/pytest -n auto --maxprocesses 8

# The tests under a Windows Python in Wine. It needs `windows-python` from the shared tools, and x86-64 Debian.
# The temporary folder is short because Wine cannot resolve a path of over 263 characters.
test-wine:
	$(TOOLS)/windows-python setup .
	$(TOOLS)/windows-python -m pytest -n auto --maxprocesses 8 -rs --basetemp C:/t

# mypy cannot follow the editable install's mapping of folders, so it reads a regular install.
lint: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[lint]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lib build/typecheck
	$(BIN)/pip install --quiet --no-deps --target build/typecheck .
	cd build/typecheck && $(abspath $(BIN))/mypy --config-file $(CURDIR)/pyproject.toml -p scenelint
	cd build/typecheck && PYTHONPATH=. $(abspath $(BIN))/lint-imports --no-cache $(CURDIR)/pyproject.toml

# Bytecode is written first, as a regular install does. Every script runs, whichever of them miss a target.
benchmarks: $(VENV)/.installed
	$(BIN)/python -m compileall -q api cli compare geometry loader raster reports rules runner schema viewer writers
	status=0; for name in terrain small_and_xml many_files growth tiles cracks fix diff since_release convert stf preview gltf fidelity; do \
		echo "== $$name"; $(BIN)/python benchmarks/$$name.py || status=1; done; exit $$status

docs: $(VENV)/.installed
	$(BIN)/python samples/make/rule_examples.py reports/console/examples.json
	$(BIN)/scenelint rules --format markdown > docs/rules.md
	$(BIN)/scenelint settings --schema > schema/settings.schema.json

samples: $(VENV)/.installed
	$(BIN)/python samples/make/make_samples.py samples
	$(BIN)/scenelint preview samples/airfield/airfield.flt -o docs/images/airfield.png --size 640x360 \
		--eye -150,-75,40 --target -15,50,0 --fov 24 --samples 16 --background lightsteelblue
	$(BIN)/scenelint preview samples/broken/hangar-lost-uvs.flt -o docs/images/highlight.png --size 480x360 --highlight
	$(BIN)/scenelint preview samples/tour/tank.flt -o docs/images/hatch.png --size 640x360 --finding reversed-normals
	$(BIN)/python samples/make/view_picture.py docs/images/view.png
	$(BIN)/python samples/make/report_picture.py samples docs/images/report.png

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[test]"
	touch $@
