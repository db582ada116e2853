"""Reads columns by their names, from a case's series.csv or from a table of measurements."""

import csv
import re
from pathlib import Path

import numpy as np
from charts import BadInput, lines_in
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


def rows_in(path: Path) -> list[tuple[int, list[str]]]:
    """Each line's number and cells, without blank lines and without units in brackets."""
    rows = []
    for number, line in enumerate(lines_in(path), 1):
        text = re.sub(r" *\([^(),;\t]*\)", "", line).lstrip("# ").rstrip(",; \t")
        bare = re.sub(r'"[^"]*"', "", text)
        separator = next((mark for mark in ";\t," if mark in bare), " ")
        if text:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            rows.append((number, [cell.strip().lower() for cell in cells]))
    return rows


def read_columns(path: Path, names: list[str]) -> Numbers:
    """Those columns, in that order. The header is the first line that has them all."""
    wanted = [name.lower() for name in names]
    rows = iter(rows_in(path))
    header = next((cells for _, cells in rows if set(wanted) <= set(cells)), None)
    if header is None or any(header.count(name) > 1 for name in wanted):
        raise BadInput(f"{path}: expected a header with one column for each of {', '.join(names)}")
    table = []
    for line, cells in rows:
        if len(cells) != len(header):
            raise BadInput(f"{path}:{line}: expected {len(header)} cells, but found {len(cells)}")
        try:
            table.append([float(cells[header.index(name)]) for name in wanted])
        except ValueError as error:
            raise BadInput(f"{path}:{line}: {error}") from error
        if not np.isfinite(table[-1]).all():
            raise BadInput(f"{path}:{line}: all numbers must be finite")
    if len(table) < 2:
        raise BadInput(f"{path}: expected two rows or more")
    return np.array(table)


def read_series(path: Path, names: list[str]) -> Numbers:
    """The time, and then those columns."""
    table = read_columns(path, ["time", *names])
    if (np.diff(table[:, 0]) < 0).any():
        raise BadInput(f"{path}: the time must not fall from row to row")
    return table
