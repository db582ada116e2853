"""What the scripts that draw charts share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class BadInput(Exception):
    pass


def lines_in(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise BadInput(f"{path} is not UTF-8 text") from error


def save_whole(figure: "Figure", path: Path) -> None:
    """As SVG, whole or not at all. Raises OSError."""
    target = path.resolve()
    draft = target.with_name(f".bifold-{os.getpid()}")
    try:
        figure.savefig(draft, format="svg", metadata={"Date": None})
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
