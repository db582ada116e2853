#!/usr/bin/env bash
# outputs.sh PROGRAM_FOLDER: runs test_outputs.py.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

need_modules pytest
need_device "$1/bifold"
BIFOLD=$1/bifold "$PYTHON" -B -m pytest -q -rs -p no:cacheprovider --basetemp=folders \
  "$(dirname "$0")/test_outputs.py"
