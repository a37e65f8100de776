#!/usr/bin/env bash
# Stands in for a Windows `python` that has bpy 4.5 and this checkout, installing it on first use.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
home=${XDG_CACHE_HOME:-$HOME/.cache}/shapewright/windows
stamp=$(cat "$project/requirements.lock" <(echo "$project") | cksum)
export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
export WINEPATH="Z:$home/python/Library/bin"

command -v wine >/dev/null || "$project/scripts/system-packages.sh" wine wine64
if [ "$(cat "$home/ready" 2>/dev/null)" != "$stamp" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which fetches Python for Windows, and try again." >&2
    exit 1
  fi
  rm -rf "$home"
  mkdir -p "$home"
  micromamba create --quiet --yes -p "$home/python" --platform win-64 -c conda-forge python=3.11 >&2
  packages=$home/python/Lib/site-packages
  "$project/scripts/uv.sh" pip install --quiet --target "$packages" --python-version 3.11 \
    --python-platform windows -c "$project/requirements.lock" bpy rasterio manifold3d
  ln -s "$project" "$packages/shapewright"
  wineboot --init >&2
  echo "$stamp" > "$home/ready"
fi
exec wine "$home/python/python.exe" "$@"
