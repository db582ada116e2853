"""run_pytest.py ARGUMENT...: runs pytest for CTest, or exits 77 if this Python lacks a package."""

import os
import sys
from importlib.util import find_spec

if __name__ == "__main__":
    for package in "pytest", "numpy", "PIL":
        if not find_spec(package):
            print(f"skipped: {sys.executable} has no {package}")
            sys.exit(77)

    sys.dont_write_bytecode = True  # It would go into the source tree.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # The tests need none, and each costs time.

    import pytest

    sys.exit(pytest.main())
