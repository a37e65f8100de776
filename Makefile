# BPY picks the bpy wheel to run on: 4.2, 4.5 or 5.2. BLENDER names a Blender of your own.
BPY ?= 5.2
BIN = .venvs/$(BPY)/bin
VERSION = $(shell sed -n 's/^version = "\(.*\)"/\1/p' blender_manifest.toml)
ZIP = dist/shapewright-$(VERSION).zip
DEMO = run examples/gallery.toml -o build/demo/gallery.blend --render build/demo/gallery.png
export BLENDER

.PHONY: demo test lint pytest dist zip bench docs lock environment

ifdef BLENDER
demo: zip
	scripts/with-extension.sh $(ZIP) -b -c shapewright $(DEMO)
else
demo: environment
	$(BIN)/shapewright $(DEMO)
endif

test: lint pytest

lint:
	@scripts/environment.sh 5.2
	.venvs/5.2/bin/ruff check
	.venvs/5.2/bin/ruff format --check
	.venvs/5.2/bin/pyright

pytest: environment
	$(BIN)/pytest $(TESTS)

dist: zip
	scripts/uv.sh build --quiet --wheel --python "$$(scripts/uv.sh find-python 3.13)"

ifdef BLENDER
zip:
	@mkdir -p dist
	"$(BLENDER)" --factory-startup -c extension build --output-dir dist
else
zip: environment
	@mkdir -p dist
	$(BIN)/python $(BIN)/../lib/*/site-packages/bpy/*/scripts/addons_core/bl_pkg/cli/blender_ext.py \
		build --output-dir dist
endif

# The `bezier` peer has no build for bpy 5.2's Python.
bench: BPY = 4.5
bench: environment
	@scripts/uv.sh pip install --quiet --python $(BIN)/python -c requirements.lock \
		-r benchmarks/requirements.txt
	$(BIN)/python benchmarks $(JOBS)

docs: environment
	$(BIN)/python scripts/reference.py > docs/settings.md
	$(BIN)/python scripts/pictures $(PICTURES)

lock:
	scripts/uv.sh pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --group test --group check -o requirements.lock
	scripts/uv.sh pip compile --quiet --no-header --no-annotate --python-version 3.11 \
		.ci/oldest.txt --group test -o .ci/oldest.lock

environment:
	@scripts/environment.sh $(BPY)
