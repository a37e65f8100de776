#!/usr/bin/env bash
# with-extension.sh ZIP ARGUMENTS...: runs $BLENDER with the zip installed in a throwaway profile.
set -euo pipefail
BLENDER_USER_RESOURCES=$(mktemp -d)
export BLENDER_USER_RESOURCES
trap 'rm -rf "$BLENDER_USER_RESOURCES"' EXIT
"$BLENDER" -c extension install-file -r user_default -e "$1" >/dev/null
"$BLENDER" "${@:2}"
