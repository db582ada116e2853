#!/usr/bin/env bash
# same_bits.sh REFERENCE_DIGEST CONFORMANCE [ARG]...: the cases pass, with the reference's results.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

thorough || set -- "$@" "--test-case-exclude=${FURTHER_TYPES:+$FURTHER_TYPES,}*100 times*,*70000 scans*"

rm -f digest
"${@:2}" --digest digest | tee log
if [[ ${POCL_MAX_WORK_GROUP_SIZE-} ]]; then
  grep -q "groups of up to $POCL_MAX_WORK_GROUP_SIZE$" log || fail "the groups were not clamped"
fi
[[ -s digest ]] || fail "the digest is empty"
if grep -Fxvf "$1" digest; then fail "those results differ from the ones in $1"; fi
echo "$(wc -l <digest) cases have the reference's bits"
