"""Makes the data of the recalls in docs/lsh.md, from Debian's packages of WordNet and Fashion-MNIST."""

import argparse
import gzip
import math
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

ROWS = 10_000
QUERIES = 1_000
NOUNS = "usr/share/wordnet/data.noun"
PICTURES = "usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz"
PICTURES_HEADER = 16  # bytes

Row = Mapping[str, float]


def glosses_in(path: Path) -> list[list[str]]:
    """The words of every seventh gloss. The licence at the top of the file is indented."""
    lines = [line for line in path.read_text(encoding="ascii").splitlines() if not line.startswith(" ")]
    return [re.findall("[a-z]+", line.partition("|")[2].lower()) for line in lines[::7][: ROWS + QUERIES]]


def shingles(items: Sequence[str], length: int) -> Row:
    return {" ".join(items[i : i + length]): 1 for i in range(len(items) - length + 1)}


def tf_idf(texts: list[list[str]]) -> list[Row]:
    texts_with = Counter(word for text in texts for word in set(text))
    return [
        {word: count * math.log(len(texts) / texts_with[word]) for word, count in Counter(text).items()}
        for text in texts
    ]


def is_query(row: int) -> bool:
    """The queries are spread evenly, since WordNet is in order of subject."""
    return row % (ROWS // QUERIES + 1) == 0


def write_sparse(stem: Path, rows: list[Row]) -> None:
    columns: dict[str, int] = {}
    with open(f"{stem}.svm", "w") as data, open(f"{stem}.queries.svm", "w") as queries:
        for number, row in enumerate(rows):
            entries = (f"{columns.setdefault(term, len(columns))}:{value:.5g}" for term, value in row.items())
            print(0, *entries, file=queries if is_query(number) else data)


def write_pictures(stem: Path, source: Path) -> None:
    """Each block of 4 x 4 pixels is summed, which leaves 49 numbers for a picture."""
    with gzip.open(source) as file:
        pixels = file.read(PICTURES_HEADER + (ROWS + QUERIES) * 28 * 28)[PICTURES_HEADER:]
    blocks = np.frombuffer(pixels, np.uint8).reshape(-1, 7, 4, 7, 4)
    rows = blocks.sum(axis=(2, 4), dtype=np.float32).reshape(-1, 49)
    np.save(f"{stem}.npy", rows[:ROWS])
    np.save(f"{stem}.queries.npy", rows[ROWS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="FOLDER", help="where the data sets go")
    parser.add_argument("--root", type=Path, default="/", help="where the packages are unpacked")
    options = parser.parse_args()
    for file, package in (NOUNS, "wordnet-base"), (PICTURES, "dataset-fashion-mnist"):
        if not (options.root / file).is_file():
            sys.exit(f"{parser.prog}: there is no {options.root / file}; install {package}")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        texts = glosses_in(options.root / NOUNS)
        write_sparse(options.out / "words", [shingles(text, 1) for text in texts])
        write_sparse(options.out / "pairs", [shingles(text, 2) for text in texts])
        write_sparse(options.out / "letters", [shingles(" ".join(text), 5) for text in texts])
        write_sparse(options.out / "tf_idf", tf_idf(texts))
        write_pictures(options.out / "pictures", options.root / PICTURES)
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
