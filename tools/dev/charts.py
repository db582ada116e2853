"""What the scripts that draw charts share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def save_whole(figure: "Figure", path: Path) -> None:
    """As SVG, whole or not at all. Raises OSError."""
    target = path.resolve()
    draft = target.with_name(f".bifold-{os.getpid()}")
    try:
        figure.savefig(draft, format="svg", metadata={"Date": None})
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
