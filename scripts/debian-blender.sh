#!/usr/bin/env bash
# Stands in for the `blender` command: runs Debian 13's Blender 4.3, installing it on first use.
# It lives in a root of its own, since it needs newer libraries than the host may have.
# With WITH_MONADO=1 it uses a second root, which also has an OpenXR runtime for the VR test.
# With SUITE=sid it is that suite's Blender, with Vulkan.
set -euo pipefail
suite=${SUITE:-trixie}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/shapewright
root=$cache/$suite
packages=blender,python3-numpy,python3-requests,libgl1-mesa-dri,libegl1,libgl1,libglx-mesa0,libegl-mesa0
apart=()
options=()
if [ "$suite" = sid ]; then
  packages+=,mesa-vulkan-drivers,libvulkan1,python3-cattr
  # An older host lacks sid's keys, and a mirror's copy of sid is often past its week of validity.
  options=(--keyring="$cache/debian-archive-keyring.gpg" --aptopt='Acquire::Check-Valid-Until "false"')
elif [ -n "${WITH_MONADO:-}" ]; then
  root+=-monado
  packages+=,monado-service,libopenxr1-monado,mesa-vulkan-drivers,libvulkan1
  apart=(--unshare-net) # the port that the test moves the controllers through stays private
fi
project=$(cd "$(dirname "$0")/.." && pwd)

if [ ! -x "$root/usr/bin/blender" ] || ! command -v bwrap >/dev/null; then
  "$project/scripts/system-packages.sh" mmdebstrap bubblewrap debian-archive-keyring
fi
if [ ! -x "$root/usr/bin/blender" ]; then
  mkdir -p "$(dirname "$root")"
  rm -rf "$root.partial"
  if [ "$suite" = sid ]; then
    SUITE=trixie WITH_MONADO=1 "$0" --version >&2
    cp -L "$cache/trixie-monado/usr/share/keyrings/debian-archive-keyring.gpg" "$cache"
  fi
  mmdebstrap --quiet --variant=minbase "${options[@]}" "$suite" "$root.partial" --include="$packages" >&2
  mv "$root.partial" "$root"
fi
exec bwrap --die-with-parent "${apart[@]}" --bind "$root" / --dev /dev --proc /proc \
  --bind /tmp /tmp --bind "$project" "$project" --bind "$PWD" "$PWD" --chdir "$PWD" \
  --setenv PATH /usr/bin:/bin blender "$@"
