# BPY picks the bpy wheel to run on: 4.2, 4.5 or 5.2. BLENDER names a Blender of your own.
# PLATFORMS=all builds the zips for Windows, macOS and Linux.
BPY ?= 5.2
BIN = .venvs/$(BPY)/bin
PLATFORMS ?= this
DEMO = run examples/gallery.toml -o build/demo/gallery.blend --render build/demo/gallery.png
export BLENDER
# Without cached bytecode, each command in a test or a benchmark first spends a second compiling.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-windows test-vulkan lint pytest dist zip bench reference docs lock environment

ifdef BLENDER
demo: environment
	rm -rf build/zip
	$(BIN)/python scripts/build_zip.py build/zip this $(BUILD)
	scripts/with-extension.sh build/zip/*.zip -b -c shapewright $(DEMO)
else
demo: environment
	$(BIN)/shapewright $(DEMO)
endif

# In as many processes as there are cores.
test: TESTS ?= -n auto
test: lint pytest

lint:
	@scripts/environment.sh 5.2
	.venvs/5.2/bin/ruff check
	.venvs/5.2/bin/ruff format --check
	.venvs/5.2/bin/lint-imports --no-logo --no-cache
	.venvs/5.2/bin/pyrefly check

pytest: environment
	$(BIN)/pytest $(TESTS)

dist: zip
	scripts/uv.sh build --quiet --wheel --python "$$(scripts/uv.sh find-python 3.13)"

ifdef BLENDER
BUILD = "$(BLENDER)" --factory-startup -c extension build
else
BUILD = $(BIN)/python $(BIN)/../lib/*/site-packages/bpy/*/scripts/addons_core/bl_pkg/cli/blender_ext.py build
endif

zip: environment
	$(BIN)/python scripts/build_zip.py dist $(PLATFORMS) $(BUILD)

# The command line in a Windows console, under Wine.
test-windows: environment
	scripts/wine-python.sh --version
	$(BIN)/pytest tests/windows

# The window tests in Debian sid's Blender 5, on Vulkan. sid changes daily, so CI leaves this out.
test-vulkan: export SUITE = sid
test-vulkan: export GPU_BACKEND = vulkan
test-vulkan: environment
	scripts/system-packages.sh xvfb xauth imagemagick
	scripts/debian-blender.sh --version
	BLENDER="$(CURDIR)/scripts/debian-blender.sh" $(BIN)/pytest tests/installed -k "window and not vr"

# The `bezier` peer has no build for bpy 5.2's Python.
bench: BPY = 4.5
bench: environment
	@scripts/uv.sh pip install --quiet --python $(BIN)/python -c requirements.lock \
		-r benchmarks/requirements.txt
	$(BIN)/python benchmarks $(JOBS)

reference: environment
	$(BIN)/python scripts/reference.py > docs/settings.md

docs: reference
	$(BIN)/python scripts/pictures $(PICTURES)

lock:
	scripts/uv.sh pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --group test --group check -o requirements.lock
	scripts/uv.sh pip compile --quiet --no-header --no-annotate --python-version 3.11 \
		.ci/oldest.txt --group test -o .ci/oldest.lock

environment:
	@scripts/environment.sh $(BPY)
