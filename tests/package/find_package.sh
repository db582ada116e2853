#!/usr/bin/env bash
# find_package.sh PREFIX: a project with only CXX enabled builds against a moved prefix, and runs.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

build "$SOURCE/tests/package/consumer" tree -DCMAKE_PREFIX_PATH="$1"
tree/consumer
