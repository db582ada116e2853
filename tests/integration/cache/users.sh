#!/usr/bin/env bash
# users.sh CG: users who share a cache folder each get a cache, and none runs another's entries.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

((EUID == 0)) || skip "only root can act as two users"
command -v setpriv >/dev/null || skip "there is no setpriv"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
chmod 1777 "$folder"
cp "$1" "$folder/cg"
other=65534
export BIFOLD_CACHE=$folder/cache
solve=("$folder/cg" --poisson 4)
as_other=(setpriv --reuid "$other" --regid "$other" --clear-groups env HOME="$folder"
  POCL_CACHE_DIR="$folder/pocl")

output=$(umask 0 && "${solve[@]}" 2>&1) || [[ $output != *"device found"* ]] || skip "$output"
exits 0 "${as_other[@]}" "${solve[@]}"
says ' 0 from the cache'
exits 0 "${as_other[@]}" "${solve[@]}"
says 'programs: 0 compiled'
exits 0 "${solve[@]}"
says 'programs: 0 compiled'

chown "$other" "$BIFOLD_CACHE"/*
exits 0 "${solve[@]}"
says ' 0 from the cache'
