#!/usr/bin/env bash
# knn_refusals.sh PROGRAM_FOLDER: misuse and bad files are refused before a device is sought.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

"$PYTHON" "$(dirname "$0")/feature_files.py"
bifold=(without_devices "$1/bifold")
echo 'an earlier file' >kept.csv
knn=("${bifold[@]}" knn -k 2 --out kept.csv)

# misused PATTERN ARGUMENT...
misused() {
  exits 2 "${knn[@]}" good.npy "${@:2}"
  says "$1"
}

exits 2 "${knn[@]}"
says 'data is required'
exits 2 "${bifold[@]}" knn good.npy --out kept.csv
says '-k is required'
exits 2 "${bifold[@]}" knn good.npy -k 2
says '--out is required'
exits 2 "${bifold[@]}" knn good.npy -k 0 --out kept.csv
says '-k: takes a whole number from 1 to 65535'
misused 'jaccard,cosine' --metric euclid
misused 'excludes' --exact --approximate
misused 'excludes' --exact --tables 4
misused 'excludes' --no-rerank --candidates 9
misused '--candidates: must be at least -k, 2' --candidates 1
misused 'would replace the input' --queries ./kept.csv
misused "^the index's options: 1024 tables of 32 hashes" --tables 1024 --hashes-per-table 32
misused 'fraction' --reservoir-fraction 0

# bad_line TEXT PATTERN
bad_line() {
  printf '# rows\n\n1 1:1\n%s\n' "$1" >bad.svm
  exits 1 "${knn[@]}" bad.svm
  says "^bifold: bad.svm:4: $2"
}

bad_line '1 3:1 2:1 3:0' 'the index 3 is repeated'
bad_line '1 2:nan' 'the value in "2:nan" is not finite'
bad_line '1 2:1e39' '"1e39" is too large for a float'
bad_line '1 2:0,5' '"0,5" is not a number'
bad_line '1 2:1.x' '"1.x" is not a number'
bad_line '1 2:#N/A' '"#N/A" is not a number'
bad_line '1 2:3:4' '"3:4" is not a number'
bad_line '1 2:' 'expected index:value, but found "2:"'
bad_line '1 2 3' 'expected index:value, but found "2"'
bad_line '2:1 3' 'expected index:value, but found "3"'
bad_line '1 -2:1' 'the index "-2" is not a whole number from 0 to 4294967295'
bad_line '1 4294967296:1' 'the index "4294967296" is not'
bad_line '1 qid:x 2:1' '"x" is not a whole number'
bad_line 'Mushrooms' '"Mushrooms" is neither a numeric label nor index:value'

: >empty.svm
echo '# nothing' >comment.svm
printf '1,2,3\n4,5,6\n' >table.csv
while read -r file cause; do
  exits 1 "${knn[@]}" "$file"
  says "^bifold: $file: $cause"
done <<'CASES'
absent.svm      cannot open it
empty.svm       the file is empty
comment.svm     the file has no rows
table.csv       no line has an index:value
packed.bz2      this is compressed
fvecs.bin       .* name in .fvecs
cut.fvecs       row 1 claims 3 values, but the file ends after 2
stub.fvecs      the file ends in row 2
ragged.fvecs    row 1 claims 2 values, but row 0 has 3
vast.fvecs      row 0 claims 2147483647 values, but the file ends after 1
negative.fvecs  row 0 claims -1 values
nan.fvecs       the value in row 1, column 1 is not finite
cut.npy         the header claims 2 rows of 3, but the file holds 5 values
cut_header.npy  the file ends within its header
twice.npy       the header claims 2 rows of 3, but the file holds more
vast.npy        the header claims 4611686018427387904 rows of 4, but the file holds 6 values
flat.npy        the array is 1-D
no_columns.npy  the array has no columns
no_rows.npy     the file has no rows
large.npy       the value in row 1, column 0 is too large for a float
infinite.npy    the value in row 0, column 1 is not finite
future.npy      it is of version 4
complex.npy     the array's type is "<c8"
records.npy     the array holds records
no_type.npy     the header lacks a valid "descr"
unclosed.npy    the header lacks a valid "descr"
text.npy        it does not start as a .npy file does
CASES

exits 1 "${knn[@]}" good.npy --queries narrow.fvecs --metric jaccard
says '^bifold: narrow.fvecs: its rows have 2 values, but those of good.npy have 3'
exits 1 "${knn[@]}" good.npy --queries some.svm
says '^bifold: some.svm: its rows are sparse, unlike those of good.npy'
exits 1 "${bifold[@]}" knn absent.svm -k 2 --out absent/found.csv
says '^bifold: absent/found.csv: cannot write it'

exits 1 "${knn[@]}" good.npy
says 'device found'
[[ $(<kept.csv) == 'an earlier file' ]] || fail "a run that failed changed its output"
[[ -z $(find . -name '.bifold-*') ]] || fail "a draft was left behind"
