#!/usr/bin/env bash
# Runs uv, first installing it into .venvs/uv if the machine has none.
# `uv.sh find-python VERSION` prints a Python to ask it for, looking in pyenv as well.
set -euo pipefail
own="$(cd "$(dirname "$0")/.." && pwd)/.venvs/uv"

if [ "$1" = find-python ]; then
  found=$(ls -d "${PYENV_ROOT:-$HOME/.pyenv}/versions/$2".*/bin/python 2>/dev/null | tail -n 1) || true
  echo "${found:-$2}"
  exit
fi

if uv --version >/dev/null 2>&1; then exec uv "$@"; fi
if [ ! -x "$own/bin/uv" ]; then
  python3 -c 'import ensurepip' 2>/dev/null || "$(dirname "$0")/system-packages.sh" python3-venv
  python3 -m venv "$own"
  "$own/bin/pip" install --quiet uv >&2
fi
exec "$own/bin/uv" "$@"
