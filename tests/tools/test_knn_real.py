"""`bifold knn` on the data sets in BIFOLD_TEST_DATA. Brute force checks every 50th query."""

import pytest
from support.brute_force import checked_recall, count_matches
from support.programs import assert_says


@pytest.fixture
def knn(real_data, bifold):
    return bifold.subcommand("knn").with_arguments("-k 10 --out found.csv --recall")


def test_the_index_finds_similar_mushrooms(real_data, knn):
    data, queries = (real_data(f"libsvm/agaricus.txt.{part}") for part in ("train", "test"))
    done = knn.run("--approximate", data, "--queries", queries)
    assert_says(done.stderr, "^approximate search: jaccard, 1611 queries, 6513 rows ")
    assert float(done.stdout.removeprefix("recall: ")) >= 0.9
    assert checked_recall("found.csv", "jaccard", 10, data, queries, stride=50) >= 0.9


def test_a_thousand_vectors_are_searched_exactly(real_data, knn):
    vectors = real_data("fvecs/queries_f32.fvecs")
    done = knn.run("", vectors)
    assert_says(done.stderr, "^exact search, as no index would do better: cosine, 1000 queries, 1000 rows ")
    assert done.stdout == "recall: 1\n"
    assert count_matches("found.csv") == 10_000
    assert checked_recall("found.csv", "cosine", 10, vectors, stride=50) == 1
