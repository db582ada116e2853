#!/usr/bin/env bash
# wheel.sh BUILD_FOLDER SAME_BITS BIFOLD: builds the wheel, and tests it in a fresh environment outside
# the checkout.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
"$PYTHON" -m venv "$outside/env" &>/dev/null || skip "$PYTHON cannot make an environment"
[[ -f $("$PYTHON" -c "import sysconfig; print(sysconfig.get_path('include'))")/Python.h ]] ||
  skip "$PYTHON has no headers"
python=$outside/env/bin/python
pip=("$python" -m pip --quiet --disable-pip-version-check)

output=$("${pip[@]}" install --constraint "$SOURCE/tools/dev/requirements.txt" mypy numpy pytest 2>&1) ||
  skip "pip could not install the tools:"$'\n'"$output"

options=(BACKEND="$BACKEND" STRICT="$STRICT" PRECOMPILE="$PRECOMPILE")
[[ $BACKEND == opencl ]] || options+=(CUDA_ARCHITECTURES="${ARCHITECTURES// /;}")
exits 0 "${pip[@]}" wheel --no-deps --wheel-dir "$outside" \
  --config-settings=build-dir="$1" "${options[@]/#/--config-settings=cmake.define.BIFOLD_}" "$SOURCE"
exits 0 "${pip[@]}" install --no-index "$outside"/bifold-*.whl

export PYTHONDONTWRITEBYTECODE=1
cd "$outside"
exits 1 without_devices "$python" -c 'import bifold; bifold.sort([1])'
says 'bifold.NoDevice: no .* device found'
exits 0 "$python" -m mypy --strict --cache-dir=cache --package bifold

if ! "$3" devices &>/dev/null; then
  skip "the wheel builds, imports and passes mypy, but there is no device for its tests"
fi
BIFOLD_SAME_BITS=$2 "$python" -m pytest "$SOURCE/tests/python"
for program in "$SOURCE"/tests/compat/*/use_package.py; do
  exits 0 "$python" "$program"
done
