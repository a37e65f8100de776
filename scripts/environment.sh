#!/usr/bin/env bash
# Makes .venvs/VERSION, with that version of bpy, the locked tools and Shapewright, editable.
set -euo pipefail
cd "$(dirname "$0")/.."

case "$1" in
  4.2) python=3.11 lock=.ci/oldest.lock ;;
  4.5) python=3.11 lock=requirements.lock ;;
  5.2) python=3.13 lock=requirements.lock ;;
  *) echo "BPY must be 4.2, 4.5 or 5.2, not $1." >&2; exit 1 ;;
esac
venv=.venvs/$1
stamp=$(cat "$lock" pyproject.toml <(pwd) | cksum)
[ "$(cat "$venv/ready" 2>/dev/null)" != "$stamp" ] || exit 0

if ! scripts/uv.sh venv --quiet --clear --python "$(scripts/uv.sh find-python $python)" "$venv"; then
  echo "bpy $1 needs Python $python, which uv could not find or fetch. Install it and try again." >&2
  exit 1
fi
scripts/uv.sh pip sync --quiet --python "$venv" "$lock"
scripts/uv.sh pip install --quiet --python "$venv" --no-deps --editable .

if ! "$venv/bin/python" -c 'import bpy' 2>/dev/null; then
  scripts/system-packages.sh libgl1 libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri libxi6 \
    libxxf86vm1 libxfixes3 libxrender1 libxkbcommon0 libsm6
  "$venv/bin/python" -c 'import bpy'
fi
echo "$stamp" > "$venv/ready"
