#!/usr/bin/env bash
# processes.sh CG: processes share one cache, and a second start compiles nothing.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

solve=("$1" --poisson 4)
rm -rf home caches ./*.log
unset BIFOLD_CACHE XDG_CACHE_HOME
export HOME=$PWD/home

output=$(BIFOLD_CACHE=off "${solve[@]}" 2>&1) || [[ $output != *"device found"* ]] || skip "$output"
says ' 0 from the cache'
digest=$(grep '^digest: ' <<<"$output")
[[ ! -e home/.cache/bifold ]] || fail "the cache was written while off"

for i in {1..8}; do ("${solve[@]}" || echo "exited $?") >"$i.log" 2>&1 & done
wait
if grep '^exited' ./*.log; then fail "a process failed"; fi
for log in {1..8}.log; do grep -qx "$digest" "$log" || fail "$(<"$log")"; done
[[ -z $(find home/.cache/bifold -name 'draft*') ]] || fail "a draft was left behind"
[[ $(stat -c %a home/.cache/bifold) == 700 ]] || fail "others can reach the cache"

exits 0 "${solve[@]}"
says "programs: 0 compiled, [1-9].* $digest"

mv home/.cache caches
XDG_CACHE_HOME=$PWD/caches exits 0 "${solve[@]}"
says 'programs: 0 compiled'
BIFOLD_CACHE=caches/bifold exits 0 "${solve[@]}"
says 'programs: 0 compiled'
