#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, or says how to.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
  echo "Install your system's equivalents of these Debian packages, then try again: $*" >&2
  exit 1
fi
missing=()
for package in "$@"; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

if [ "$(id -u)" = 0 ]; then
  as_root=(env)
elif sudo -n true 2>/dev/null; then
  as_root=(sudo env)
else
  echo "Run this, then try again: sudo apt-get install ${missing[*]}" >&2
  exit 1
fi
echo "Installing ${missing[*]}" >&2
# One unrelated source that is out of reach should not stop the install.
"${as_root[@]}" apt-get update -qq >&2 || true
"${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
