#!/usr/bin/env bash
# headers.sh PREFIX: each installed header compiles alone, and all do together in either order.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

build "$SOURCE/tests/package/headers" tree -DCMAKE_PREFIX_PATH="$1" -DBIFOLD_BACKEND="$BACKEND"
