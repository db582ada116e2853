#!/usr/bin/env bash
# quick.sh REFERENCE_DIGEST CONFORMANCE [ARG]...: the cases pass, and the digest is the reference,
# line for line. So no case that has a result may be skipped.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

rm -f digest
"${@:2}" --digest digest
diff "$1" digest || fail "the digest differs from $1"
echo "all $(wc -l <digest) cases have the reference's bits"
