#!/usr/bin/env bash
# Tests cg on small files of its own, or with "real" on each matrix in $BIFOLD_TEST_DATA/mtx.
# Exits 77, a skip, if there is no device or no data.
# shellcheck disable=SC2317  # check() calls functions by name
set -u

if [[ $# -lt 1 || $# -gt 2 || ${2-real} != real ]]; then
  echo "usage: test.sh CG_BINARY [real]" >&2
  exit 2
fi
cg=$1
folder=$(mktemp -d) || exit 1
trap 'rm -rf "$folder"' EXIT
file=$folder/a.mtx
checks=0
failures=0

run() {
  output=$("$cg" "$@" 2>&1)
  status=$?
}

field() { sed -n "s/^$1: //p" <<<"$output"; }

write() { printf '%b' "$@" >"$file"; }

# check FACT COMMAND...
check() {
  checks=$((checks + 1))
  "${@:2}" && return
  failures=$((failures + 1))
  printf 'FAILED: %s\nexit status %s, output:\n%s\n\n' "$1" "$status" "$output"
}

# solved TOLERANCE [LINE]...: the last run reached the tolerance and printed these lines.
solved() {
  local line
  [[ $status == 0 && $(field digest) =~ ^[0-9a-f]{16}$ ]] || return
  LC_ALL=C awk -v r="$(field 'relative residual')" -v limit="$1" \
    'BEGIN { exit !(r ~ /^[0-9]/ && r + 0 <= limit + 0) }' || return
  for line in "${@:2}"; do grep -qxF "$line" <<<"$output" || return; done
}

# refused PATTERN [STATUS]: the last run failed, with a message that matches and no result.
refused() { [[ $status == "${2-1}" && $output != *digest:* ]] && grep -q -e "$1" <<<"$output"; }

# solves FACT TEXT [LINE]...
solves() {
  write "$2"
  run "$file"
  check "$1" solved 1e-8 "${@:3}"
}

# refuses PATTERN TEXT
refuses() {
  write "$2"
  run "$file"
  check "refused with: $1" refused "$1"
}

# bad_file LINE CAUSE TEXT
bad_file() { refuses "^$file:$1: .*$2" "$3"; }

# bad_arguments PATTERN ARGUMENT...
bad_arguments() {
  run "${@:2}"
  check "cg ${*:2} is refused" refused "$1"
}

# misused PATTERN ARGUMENT...
misused() {
  run "${@:2}"
  check "cg ${*:2} is wrong usage" refused "$1" 2
}

finish() {
  echo "$((checks - failures)) of $checks checks passed"
  exit $((failures > 0))
}

if [[ $# == 2 && -z ${BIFOLD_TEST_DATA-} ]]; then
  echo "skipped: BIFOLD_TEST_DATA is not set"
  exit 77
fi
run --poisson 1
if [[ $output == *"device found"* || $output == *"double precision"* ]]; then
  echo "skipped: $output"
  exit 77
fi

if [[ $# == 2 ]]; then
  # With no matrices the pattern stays as it is, and fails as a missing file.
  for matrix in "$BIFOLD_TEST_DATA"/mtx/*.mtx; do
    run "$matrix"
    check "$matrix is solved" solved 1e-8
    echo "${matrix##*/}: $(field iterations) $(field 'relative residual') $(field digest)"
  done
  finish
fi

general='%%MatrixMarket matrix coordinate real general\n'
symmetric='%%MatrixMarket matrix coordinate real symmetric\n'
integer='%%MatrixMarket matrix coordinate integer symmetric\n'

# Known answers. 1.0 is six zero bytes, then 0xf0 and 0x3f.
hash=0xcbf29ce484222325
for byte in 0 0 0 0 0 0 0xf0 0x3f 0 0 0 0 0 0 0xf0 0x3f; do
  hash=$(((hash ^ byte) * 0x100000001b3))
done
two_ones=$(printf 'digest: %016x' "$hash")
solves "a diagonal matrix gives exactly 1 in one step" "${general}2 2 2\n1 1 3\n2 2 5\n" \
  "iterations: 1" "relative residual: 0" "$two_ones"
solves "duplicates are summed in file order" \
  "${general}2 2 4\n1 1 1e17\n2 2 5\n1 1 -1e17\n1 1 2\n" "size: 2 rows, 2 entries" "$two_ones"
refuses "row 1 .*non-positive diagonal" "${general}2 2 4\n1 1 2\n2 2 5\n1 1 1e17\n1 1 -1e17\n"
solves "scales may be mixed" "${general}2 2 2\n1 1 1e-200\n2 2 1e200\n" "$two_ones"
for e in e0 e-200 e200 e-300 e300; do
  solves "a right-hand side of two eigenvectors takes two steps at scale 1$e" \
    "${symmetric}4 4 7\n1 1 2$e\n2 2 2$e\n3 3 2$e\n4 4 2$e\n2 1 -1$e\n3 2 -1$e\n4 3 -1$e\n" \
    "size: 4 rows, 10 entries" "iterations: 2"
done
solves "asymmetry from rounding is accepted" \
  "${general}2 2 4\n1 1 1\n2 2 2\n1 2 0.3\n2 1 0.30000000000000004\n" "iterations: 2"

run
check "the default problem has the same bits on every device" \
  solved 1e-8 "size: 32768 rows, 223232 entries" "iterations: 81" "digest: 24c1b8cff4f336f5"
run --poisson 1
check "a grid may be one point" solved 0 "size: 1 rows, 1 entries"
run --poisson 5
awk -v n=5 'BEGIN {
  print "%%MatrixMarket matrix coordinate integer symmetric"
  print n^3, n^3, n^3 + 3 * n^2 * (n - 1)
  for (i = 0; i < n^3; ++i) {
    print i + 1, i + 1, 6
    for (stride = 1; stride < n^3; stride *= n)
      if (int(i / stride) % n) print i + 1, i + 1 - stride, -1
  }
}' >"$file"
expected="digest: $(field digest)"
run "$file"
check "--poisson makes the 7-point Laplacian" solved 1e-8 "$expected"

# Only restarts from the true residual get past rounding error, here all the way to x = 1.
run --poisson 16 --tolerance 1e-300 --max-iterations 1000
check "iteration goes on when the recurrence has drifted" solved 0
run --poisson 16 --max-iterations 3
check "the iteration limit is a failure" refused "did not converge.* after 3 iterations"

# One matrix in many spellings.
solves "three unknowns take three steps" \
  "${symmetric}3 3 5\n1 1 4\n2 1 -1\n2 2 7\n3 2 2\n3 3 10\n" "iterations: 3"
expected="digest: $(field digest)"
run <(cat "$file")
check "a pipe is read" solved 1e-8 "$expected"
run - <"$file"
check "standard input is read" solved 1e-8 "$expected"
same() { solves "$1 gives the same bits" "$2" "$expected"; }
same "shuffling" "${symmetric}3 3 5\n3 2 2\n3 3 10\n1 1 4\n2 2 7\n2 1 -1\n"
same "general" "${general}3 3 7\n2 3 2\n1 1 4\n2 1 -1\n2 2 7\n3 2 2\n1 2 -1\n3 3 10\n"
same "the upper triangle" "${integer}3 3 5\n1 1 4\n1 2 -1\n2 2 7\n2 3 2\n3 3 10\n"
entries='3 3 5\n1 1 4\n2 1 -1\n2 2 7\n3 2 2\n3 3 10\n'
same "a banner with one percent sign" "${symmetric#%}$entries"
for order in LE BE; do
  printf '%b' "\xef\xbb\xbf$symmetric$entries" | iconv -f UTF-8 -t UTF-16$order >"$file"
  run "$file"
  check "UTF-16$order gives the same bits" solved 1e-8 "$expected"
done
same "double" "${symmetric/real/double}$entries"
same "hermitian" "${integer/symmetric/hermitian}$entries"
solves "a symmetric array gives the same bits, and has no zeros" \
  "${symmetric/coordinate/array}3 3\n4\n-1\n0\n7\n2\n10\n" "$expected" "size: 3 rows, 7 entries"
same "a general array" "${general/coordinate/array}3 3\n4\n-1\n0\n-1\n7\n2\n0\n2\n10\n"
same "splitting entries" "${symmetric}3 3 7\n2 1 1\n1 1 1\n2 1 -2\n2 2 7\n3 2 2\n3 3 10\n1 1 3\n"
same "CRLF with a BOM" \
  "\xef\xbb\xbf${symmetric%\\n}\r\n3 3 5\r\n1 1 4\r\n2 1 -1\r\n2 2 7\r\n3 2 2\r\n3 3 10\r\n\r\n"
same "loose layout" "\n%%matrixmarket MATRIX Coordinate REAL Symmetric \n% note\n\n 3\t3  5\n\
1 1 4 \n\n% note\n2\t1\t-1\n  2 2 7\n3 2 2\n3 3 10"
same "Fortran's numbers" \
  "${symmetric}3 3 5\n+1 01 +4.\n2 1 -.1D+01\n2 2 70d-1\n3 2 2E0\n3 3 1e+001\n"
same "a point in three characters" "${symmetric}3 3 6\n1 1 4.0\n2 1 -1\n2 2 6.5\n2 2 .50\n3 2 2\n3 3 10.\n"

# Matrices that conjugate gradients cannot take.
refuses "row 1 .*not symmetric" "${general}2 2 4\n1 1 4\n2 2 4\n1 2 1\n2 1 1.000001\n"
refuses "row 2 .*not symmetric" "${general}2 2 3\n1 1 4\n2 2 4\n2 1 1\n"
refuses "row 2 has a missing" "${symmetric}3 3 3\n1 1 4\n3 1 1\n3 3 4\n"
refuses "row 2 .*non-positive diagonal" "${general}2 2 2\n1 1 4\n2 2 -4\n"
refuses "diagonal entry is missing" "${general}2 2 0\n"
refuses "diagonal entry is missing" "${general}4000000000 4000000000 1\n1 1 1\n"
refuses "not positive definite" "${symmetric}2 2 3\n1 1 1\n2 2 2\n2 1 -5\n"
refuses "every row sums to 0" "${symmetric}2 2 3\n1 1 1\n2 2 1\n2 1 -1\n"
refuses "row 1 .*sum overflows" "${general}1 1 2\n1 1 1e308\n1 1 1e308\n"
refuses "arithmetic overflowed" "${symmetric}2 2 3\n1 1 1.5e308\n2 2 1.5e308\n2 1 1e308\n"

bad_file 1 "empty" ""
bad_file 1 "expected the banner" "1 1 1\n1 1 1\n"
bad_file 1 'found "???"' "\x1f\x8b\x00"
bad_file 1 "neither UTF-8 nor UTF-16" "\xff\xfe%\x00%"
bad_file 1 "CR alone" "${general%\\n}\r1 1 1\r1 1 1\r"
bad_file 1 "symmetry is missing" "%%MatrixMarket matrix coordinate real\n"
bad_file 1 'unsupported object "vector"' "%%MatrixMarket vector coordinate real general\n"
bad_file 1 'unsupported format "dense"' "${general/coordinate/dense}"
bad_file 2 "the array has over" "${general/coordinate/array}65536 65536\n"
bad_file 5 "too few entries" "${general/coordinate/array}2 2\n1\n0\n0\n"
bad_file 1 'unsupported field "complex"' "${general/real/complex}"
bad_file 1 'unsupported field "pattern"' "${general/real/pattern}"
bad_file 1 'unsupported symmetry "skew-symmetric"' "${general/general/skew-symmetric}"
bad_file 2 "before its size line" "${general}% note\n"
bad_file 2 "entry count is missing" "${general}2 2\n"
bad_file 2 "not square" "${general}2 3 1\n1 1 1\n"
bad_file 2 "unexpected" "${general}1 1 1 1\n1 1 1\n"
for count in 0 -1 4294967296 99999999999999999999; do
  bad_file 2 "row count" "${general}$count $count 1\n"
done
bad_file 2 "entry count" "${general}2 2 99999999999\n"
bad_file 3 "too few entries" "${general}2 2 4000000000\n1 1 1\n"
bad_file 5 "too many entries" "${general}1 1 1\n1 1 1\n\n1 1 1\n"
bad_file 5 'row index "3"' "${general}% note\n2 2 2\n1 1 1\n3 2 1\n"
bad_file 3 'column index "0"' "${general}1 1 1\n1 0 1\n"
bad_file 3 'row index "1.5"' "${general}2 2 1\n1.5 1 1\n"
bad_file 3 "value is missing" "${general}1 1 1\n1 1\n"
for value in nan inf 1e999 1,5 1.x 1.5x 1e +-1 0x10; do
  bad_file 3 "\"$value\" is not a finite number" "${general}1 1 1\n1 1 $value\n"
done
bad_file 3 "has a fraction" "${integer}1 1 1\n1 1 1.5\n"
bad_file 3 'unexpected "junk"' "${general}1 1 1\n1 1 1 junk\r\n"
bad_file 5 "both sides" "${symmetric}2 2 4\n1 1 4\n2 1 1\n1 2 1\n2 2 4\n"
head -c 2000000 /dev/zero >"$file"
bad_arguments "^$file:1: the line is longer" "$file"
bad_arguments "^$folder:1: .*directory" "$folder"
bad_arguments "^$folder/absent:1: cannot open" "$folder/absent"

file="$folder/a matrix é.MTX" solves "a comment may follow a number, and Fortran may drop its D" \
  '%%MatrixMarket matrix coordinate real general\n2 2 3 % size\n1 1 0.1+001\n2 2 2 %\n2 2 0.1-100\n'

misused "unknown option" --fast
misused "needs a value" --poisson
misused "from 1 to 849" --poisson 850
misused "above 0" --tolerance nan
misused "takes an integer" --max-iterations -1
misused "not both" "$file" --poisson 2
misused "one file" "$file" "$file"
run --help
check "--help prints the usage" test "$status ${output:0:9}" = "0 usage: cg"

finish
