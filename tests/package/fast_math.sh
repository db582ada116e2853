#!/usr/bin/env bash
# fast_math.sh PREFIX: a parent project's flags change neither how Bifold is compiled nor its results.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

command -v "$CXX" >/dev/null || skip "there is no $CXX"
project=$SOURCE/tests/package/fast_math
export CMAKE_BUILD_TYPE=Release CXXFLAGS=

# One small file stands for the library, which would take minutes to optimise.
rm -rf parent
exits 0 "$CMAKE" -S "$project" -B parent -DBIFOLD_SOURCE="$SOURCE" -DBIFOLD_BACKEND="$BACKEND" \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
compile=$(grep '"command".*/bifold\.dir/.*probe' parent/compile_commands.json | cut -d '"' -f 4)
exits 0 sh -c "${compile%% -o *} -o librarys-probe \"\$0\"" "$project/probe.cpp"
exits 0 ./librarys-probe
exits 0 "$CMAKE" --build parent --target parents-probe
exits 1 parent/parents-probe
says 'NaNs are ignored.*sums are regrouped.*enumerations are short'

rm -rf user
exits 0 "$CMAKE" -S "$project" -B user -DCMAKE_PREFIX_PATH="$1"
exits 0 "$CMAKE" --build user --target results
user/results
