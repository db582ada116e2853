"""`bifold knn`: scores, neighbours and the reported recall agree with brute force, in every format."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest
from support.brute_force import checked_recall, count_matches, read_table
from support.feature_files import fvecs, libsvm, npy, npy_with_header
from support.programs import assert_says, write


def clustered(generator, count):
    """Groups of ten, each row with most of its group's columns. Row 3 is empty."""
    rows = []
    for row in range(count):
        if row % 10 == 0:
            centre = {i: generator.uniform(-1, 1) for i in generator.sample(range(5000), 20)}
        kept = generator.sample(sorted(centre), 0 if row == 3 else 18)
        rows.append({i: round(centre[i] + generator.uniform(-0.1, 0.1), 4) for i in kept})
    return rows


def scattered(generator, count, width):
    """A third of the values are zero."""
    return [
        [generator.gauss(0, 1) * (generator.random() > 1 / 3) for _ in range(width)] for _ in range(count)
    ]


def searched_files():
    generator = random.Random(1)
    sparse = clustered(generator, 300)
    return {
        "clusters.svm": libsvm(sparse),
        "first.svm": libsvm(sparse[:1]),
        "some.svm": libsvm(sparse[::7]),
        "noise.fvecs": fvecs(scattered(generator, 300, 24)),
        "other.fvecs": fvecs(scattered(generator, 20, 24)),
        "three.svm": "1 1:1 2:1\n1 1:1 2:1 3:1\n0\n",
    }


SEARCHED = searched_files()
POOR_INDEX = "--approximate --tables 1 --hashes-per-table 6"


@pytest.fixture(scope="module")
def knn(bifold):
    return bifold.subcommand("knn")


@pytest.fixture
def search(knn):
    """The subcommand, with its inputs at hand and found.csv as its output."""
    for name, content in SEARCHED.items():
        write(name, content)
    return knn.with_arguments("--out found.csv")


class TestExactSearch:
    def test_each_row_finds_its_best_other_rows(self, search):
        assert search.run("clusters.svm -k 5 --metric jaccard --exact --recall").stdout == "recall: 1\n"
        assert count_matches("found.csv") == 1500
        assert checked_recall("found.csv", "jaccard", 5, "clusters.svm") == 1

    @pytest.mark.parametrize(
        ("metric", "k", "data", "queries", "matches"),
        [
            ("cosine", 5, "clusters.svm", "some.svm", 215),
            ("cosine", 3, "noise.fvecs", "other.fvecs", 60),
            ("jaccard", 3, "noise.fvecs", "other.fvecs", 60),
            ("euclidean", 3, "noise.fvecs", "other.fvecs", 60),
        ],
    )
    def test_each_query_finds_its_best_rows(self, search, metric, k, data, queries, matches):
        search.run(f"{data} -k {k} --queries {queries} --metric {metric}")
        assert count_matches("found.csv") == matches
        assert checked_recall("found.csv", metric, k, data, queries) == 1

    @pytest.mark.parametrize(("options", "metric"), [("", "cosine"), ("--metric euclidean", "euclidean")])
    def test_real_values_in_libsvm_text_are_not_taken_for_sets(self, search, options, metric):
        write("real.svm", "1 1:0.9 2:0.1\n2 1:-0.8 2:0.7\n1 1:0.91 2:0.1\n2 1:-0.8 2:0.71\n")
        assert_says(search.run(f"real.svm -k 1 {options}").stderr, f": {metric}, 4 queries")
        assert [found[0][0] for found in read_table("found.csv").values()] == [2, 3, 0, 1]
        assert checked_recall("found.csv", metric, 1, "real.svm") == 1

    def test_sparse_rows_too_wide_to_be_made_dense_have_no_distance(self, search):
        said = search.failure("-k 1 --metric euclidean", write("wide.svm", "1 1:2\n1 4000000000:3\n"))
        assert_says(said, "wide.svm: .* 4000000001 columns .* use --metric cosine")


class TestApproximateSearch:
    @pytest.mark.parametrize(("metric", "aim"), [("cosine", 0.9), ("euclidean", 0.97)])
    def test_rows_with_a_common_offset_reach_the_target_recall(self, search, metric, aim):
        generator = np.random.default_rng(0)
        rows = generator.normal(size=(1030, 6)) @ generator.normal(size=(6, 16)) + 12
        write("offset.npy", npy(rows[30:]))
        write("asked.npy", npy(rows[:30]))
        target = f"--target-recall {aim}" if aim != 0.9 else ""
        done = search.run(f"offset.npy --queries asked.npy -k 10 --metric {metric} --approximate {target}")
        assert "warning" not in done.stderr
        assert checked_recall("found.csv", metric, 10, "offset.npy", "asked.npy") >= aim

    def test_the_default_index_has_a_high_recall_and_reports_it_truly(self, search):
        done = search.run("clusters.svm -k 5 --metric jaccard --approximate --recall")
        assert_says(done.stderr, "^approximate search: .* rows indexed index: --tables .* on 300 queries$")
        recall = checked_recall("found.csv", "jaccard", 5, "clusters.svm")
        assert recall >= 0.9
        assert done.stdout == f"recall: {recall:g}\n"

    def test_a_poor_index_gets_a_warning_and_its_matches_depend_on_the_seed(self, search):
        done = search.run(f"clusters.svm -k 12 --metric jaccard {POOR_INDEX} --recall")
        warning = "index: --tables 1 --hashes-per-table 6 .* warning: the recall is under 0.9.*--exact"
        assert_says(done.stderr, warning)
        assert done.stdout == f"recall: {checked_recall('found.csv', 'jaccard', 12, 'clusters.svm'):g}\n"
        first = Path("found.csv").read_text()

        done = search.run(f"clusters.svm -k 12 --metric jaccard {POOR_INDEX} --seed 1")
        assert_says(done.stderr, r"sampled recall: 0\.[0-8].* warning: ")
        assert Path("found.csv").read_text() != first

    def test_the_recall_of_dense_queries_with_few_candidates_is_true(self, search):
        done = search.run(f"noise.fvecs -k 3 --queries other.fvecs {POOR_INDEX} --candidates 3 --recall")
        recall = checked_recall("found.csv", "cosine", 3, "noise.fvecs", "other.fvecs")
        assert done.stdout == f"recall: {recall:g}\n"

    def test_without_reranking_a_copy_scores_a_collision_in_every_table(self, search):
        done = search.run("clusters.svm -k 1 --queries first.svm --no-rerank --tables 24")
        assert_says(done.stderr, "^approximate search: .* sampled recall: 1,")
        assert read_table("found.csv") == {0: [(0, 24)]}

    def test_an_option_of_the_index_asks_for_one_and_many_rows_go_in_batches(self, search):
        # Each row's twin is 10,000 rows away.
        write("twins.svm", "".join(f"{2 * i}:1 {2 * i + 1}:1\n" for i in range(10_000)) * 2)
        done = search.run("twins.svm -k 1 --tables 4")
        progress = "8192 of 20000 queries answered.* sampled recall: 1, on 1000 queries"
        assert_says(done.stderr, f"^approximate search: .* {progress}$")
        assert read_table("found.csv") == {row: [((row + 10_000) % 20_000, 1)] for row in range(20_000)}


class TestOutput:
    def test_a_table_that_cannot_be_written_gets_no_recall(self, knn):
        said = knn.failure("-k 1 --out /dev/full --recall", write("three.svm", SEARCHED["three.svm"]))
        assert said.endswith("cannot write it: No space left on device\n")

    def test_standard_output_keeps_what_it_had_even_if_it_is_a_file(self, knn):
        with open("both.txt", "w") as both:
            print("before", file=both, flush=True)
            knn.run("-k 1 --out /dev/stdout", write("three.svm", SEARCHED["three.svm"]), stdout=both)
        assert Path("both.txt").read_text().startswith("before\nquery,rank,neighbor,score\n0,0,1,")


SIGNED = [[1, -2, 0], [100, 3, -7], [0, 5, 9], [-4, -4, 1]]
UNSIGNED = [[200, 2, 0], [1, 3, 7], [0, 5, 255], [4, 4, 1]]
BITS = [[1, 1, 0], [1, 1, 1], [0, 1, 1], [0, 0, 1]]
PYTHON_2_HEADER = '{"shape":(4L,3L,),"fortran_order":False,"descr":"=f4",}'
UNTIDY_LIBSVM = [
    "\ufeff# rows",
    "",
    " +1\tQID:7  7:+3. 1:5D-1\t\t2:-.2e+1 # first",
    "1,2.5, 3 2:1 5:0 7:0.25#second 9:1",
    "0 qid:8 4:-0 6:1e-60",
    "3:1 1:4",
    "1 03:2 7:-1 ",
]

# Files whose names start with the same word hold the same rows, up to a factor that no cosine shows.
ALIKE = {
    "signed.fvecs": fvecs(SIGNED),
    "signed à part.FVECS": fvecs(SIGNED),
    # As float16, some values of each row are subnormal.
    "signed_f2.npy": npy([[value * 2.0**-16 for value in row] for row in SIGNED], ">f2"),
    "signed_f4": npy(SIGNED, ">f4", order="F", version=(2, 0)),
    "signed_f8.NPY": npy(SIGNED, "<f8", version=(3, 0)),
    "signed_i1.npy": npy(SIGNED, "|i1", order="F"),
    "signed_i2.npy": npy(SIGNED, ">i2"),
    "signed_i4.npy": npy(SIGNED, "<i4"),
    "signed_i8.npy": npy(SIGNED, ">i8"),
    "signed_old.npy": npy_with_header(PYTHON_2_HEADER, struct.pack("=12f", *sum(SIGNED, []))),
    "unsigned.fvecs": fvecs(UNSIGNED),
    "unsigned_u1.npy": npy(UNSIGNED, "|u1"),
    "unsigned_u8.npy": npy([[value << 56 for value in row] for row in UNSIGNED], ">u8"),
    "bits.fvecs": fvecs(BITS),
    "bits_b1.npy": npy(BITS, "|b1"),
    "sparse.svm": "1 1:0.5 2:-2 7:3\n-1 2:1 7:0.25\n1\n2 1:4 3:1\n1 3:2 7:-1\n",
    "sparse pièce jointe": "\r\n".join(UNTIDY_LIBSVM),
    "sparse_from_zero.TXT": (
        "1 0:0.5 1:-2 4294967295:3\r1 1:1 4294967295:0.25\r1\r1 0:4 2:1\r1 2:2 4294967295:-1\r"
    ),
}


class TestFormats:
    @pytest.fixture(scope="class")
    def table_of(self, knn, tmp_path_factory):
        """A function that searches two of the files. It runs each pair only once."""
        folder, tables = tmp_path_factory.mktemp("formats"), {}

        def search(data, queries):
            if (data, queries) not in tables:
                paths = [write(folder / name, ALIKE[name]) for name in (data, queries)]
                out = folder / "un résultat.CSV"
                knn.run("-k 5 --metric cosine", paths[0], "--queries", paths[1], "--out", out)
                tables[data, queries] = out.read_text()
            return tables[data, queries]

        return search

    # Each run reads two of the formats, to save time.
    @pytest.mark.parametrize(
        ("plain", "data", "queries"),
        [
            ("signed.fvecs", "signed à part.FVECS", "signed_f2.npy"),
            ("signed.fvecs", "signed_f4", "signed_f8.NPY"),
            ("signed.fvecs", "signed_i1.npy", "signed_i2.npy"),
            ("signed.fvecs", "signed_i4.npy", "signed_i8.npy"),
            ("signed.fvecs", "signed_old.npy", "signed_old.npy"),
            ("unsigned.fvecs", "unsigned_u1.npy", "unsigned_u8.npy"),
            ("bits.fvecs", "bits_b1.npy", "bits_b1.npy"),
            ("sparse.svm", "sparse pièce jointe", "sparse.svm"),
            ("sparse.svm", "sparse_from_zero.TXT", "sparse_from_zero.TXT"),
        ],
    )
    def test_the_answers_are_the_same_however_the_rows_are_saved(self, table_of, plain, data, queries):
        assert table_of(data, queries) == table_of(plain, plain)
