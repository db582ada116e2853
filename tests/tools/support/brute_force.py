"""Checks a table from `bifold knn` against the scores of all pairs, computed in doubles."""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

# How far a score that was computed in floats may be off.
TOLERANCE = 2e-6


def read_rows(path):
    """Reads .npy, fvecs or plain libsvm text into a dense matrix."""
    if Path(path).suffix == ".npy":
        return np.load(path).astype(float)
    if Path(path).suffix == ".fvecs":
        words = np.fromfile(path, "<i4")
        return words.reshape(-1, 1 + words[0])[:, 1:].view("<f4").astype(float)
    lines = Path(path).read_text().splitlines()
    entries = [(row, *word.split(":")) for row, line in enumerate(lines) for word in line.split()[1:]]
    rows, columns, values = np.array(entries, float).T
    matrix = np.zeros((len(lines), int(columns.max()) + 1))
    matrix[rows.astype(int), columns.astype(int)] = values
    return matrix


def all_scores(metric, queries, data):
    """The score of each query against each row. An empty row scores 0, and a distance is negated."""
    if metric == "euclidean":
        return -np.linalg.norm(queries[:, None] - data[None], axis=2)
    if metric == "jaccard":
        queries, data = (queries != 0).astype(float), (data != 0).astype(float)
    # Where only one side has values, they add nothing to a product.
    width = min(queries.shape[1], data.shape[1])
    products = queries[:, :width] @ data[:, :width].T
    if metric == "jaccard":
        divisors = np.add.outer(queries.sum(1), data.sum(1)) - products
    else:
        divisors = np.outer(np.linalg.norm(queries, axis=1), np.linalg.norm(data, axis=1))
    return np.divide(products, divisors, out=np.zeros_like(products), where=divisors != 0)


def read_table(path):
    """Gives each query's (neighbour, score) pairs, after checking the order of the lines."""
    header, *lines = csv.reader(Path(path).read_text().splitlines())
    assert header == ["query", "rank", "neighbor", "score"]
    matches = defaultdict(list)
    for query, rank, neighbor, score in lines:
        assert int(rank) == len(matches[int(query)])
        matches[int(query)].append((int(neighbor), float(score)))
    assert list(matches) == sorted(matches)
    return matches


def count_matches(table):
    return sum(map(len, read_table(table).values()))


def checked_recall(table, metric, k, data_path, queries_path=None, stride=1):
    """Checks the scores and order of every `stride`-th query's matches, and returns their recall.

    A tie with the k-th best row counts as a hit. The recall is rounded down to four places, as the
    command rounds it. Without queries, each row is a query and must not find itself.
    """
    data = read_rows(data_path)
    queries = read_rows(queries_path) if queries_path else data
    matches = read_table(table)
    hits = possible = 0
    for place, scores in enumerate(all_scores(metric, queries[::stride], data)):
        query = place * stride
        sign = -1 if metric == "euclidean" else 1
        found = [(row, sign * score) for row, score in matches[query]]
        assert len(dict(found)) == len(found) <= k
        assert found == sorted(found, key=lambda match: (-match[1], match[0]))
        for row, score in found:
            assert abs(score - scores[row]) < TOLERANCE, (query, row)
        if not queries_path:
            assert query not in dict(found)
            scores = np.delete(scores, query)
        best = [score for score in np.sort(scores)[::-1][:k] if score]
        if best:
            hits += sum(score != 0 and score > best[-1] - TOLERANCE for _, score in found)
            possible += len(best)
    return 10_000 * hits // possible / 10_000
