"""Shows in a few seconds that `bifold` finds a device, and runs kernels on files."""

from pathlib import Path

from support.mesh_files import NEAREST, OBJ, POINTS
from support.programs import assert_says, write


def test_a_device_is_listed_and_one_is_the_default(bifold):
    listing = bifold.output("devices")
    assert_says(listing, "^0: .* memory: [1-9][0-9]* MiB")
    assert listing.count("(default)\n") == 1


def test_bvh_finds_the_triangle_nearest_to_each_point(bifold):
    write("steps.obj", OBJ)
    write("points.txt", POINTS)
    assert bifold.subcommand("bvh").output("steps.obj --closest points.txt") == NEAREST


def test_knn_ranks_three_rows_for_a_query_from_a_pipe(bifold):
    write("three.svm", "1 1:1 2:1\n1 1:1 2:1 3:1\n0\n")
    done = bifold.subcommand("knn").run(
        "three.svm -k 5 --queries /dev/stdin --out found.csv", input="1:1 2:1\n"
    )
    assert done.stdout == ""
    assert done.stderr.splitlines() == [
        "exact search, as no index would do better: jaccard, 1 query, 3 rows",
        "100%: 1 of 1 queries answered",
    ]
    assert Path("found.csv").read_text() == "query,rank,neighbor,score\n0,0,0,1\n0,1,1,0.6666667\n0,2,2,0\n"
