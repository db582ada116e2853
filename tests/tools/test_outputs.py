"""Where `bifold` puts an output, and what it leaves behind. All subcommands write as `knn` does."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.programs import write

TABLE = "query,rank,neighbor,score\n0,0,1,0.5\n1,0,0,0.5\n"


@pytest.fixture
def knn(bifold):
    write("rows.svm", "1 1:1\n1 1:1 2:1\n")
    return bifold.subcommand("knn").with_arguments("rows.svm --metric jaccard --exact")


@pytest.mark.parametrize("mode", ["a", "w"])
def test_an_open_descriptor_is_written_where_it_stands(knn, mode):
    with open("log", mode) as log:
        print("before", file=log, flush=True)
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        knn.run("-k 1 --out link", pass_fds=[log.fileno()])
        print("after", file=log)
    assert Path("log").read_text() == f"before\n{TABLE}after\n"


@pytest.mark.parametrize(("out", "stream"), [("log", "stdout"), ("/dev/stderr", "stderr")])
def test_the_file_of_a_standard_stream_keeps_its_contents(knn, out, stream):
    Path("log").write_text("before\n")
    with open("log", "a") as log:
        knn.run("-k 1 --out", out, **{stream: log})
    assert Path("log").read_text().startswith("before\n")
    assert TABLE in Path("log").read_text()


def test_a_descriptor_that_is_open_for_reading_is_refused(knn):
    Path("kept").write_text("kept")
    with open("kept") as kept:
        assert "cannot write it" in knn.failure("-k 1 --out /dev/stdin", stdin=kept)
    assert Path("kept").read_text() == "kept"


def test_links_are_followed_to_a_file_that_does_not_exist_yet(knn):
    Path("big").mkdir()
    os.symlink("big/second", "first")
    os.symlink("out.csv", "big/second")
    knn.run("-k 1 --out first")
    assert Path("big/out.csv").read_text() == TABLE
    assert Path("first").is_symlink()


@pytest.mark.parametrize(("target", "cause"), [("link", "Too many levels"), ("no/out.csv", "No such file")])
def test_a_link_that_leads_nowhere_is_refused_and_kept(knn, target, cause):
    os.symlink(target, "link")
    assert knn.failure("-k 1 --out link").startswith(f"bifold: link: cannot write it: {cause}")
    assert os.readlink("link") == target


def test_a_replaced_file_keeps_its_permissions(knn):
    Path("out.csv").touch()
    Path("out.csv").chmod(0o660)
    knn.run("-k 1 --out out.csv", umask=0o077)
    assert Path("out.csv").stat().st_mode & 0o777 == 0o660


def is_writing_into(folder, process):
    try:
        links = list(Path(f"/proc/{process.pid}/fd").iterdir())
        return any(os.readlink(link).startswith(f"{folder}/") and link.stat().st_size > 0 for link in links)
    except FileNotFoundError:  # it has just closed one
        return False


def has_unnamed_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return True


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_during_the_write_leaves_no_draft(knn, ending):
    Path("rows.svm").write_text("1 1:1\n" * 1000)
    out = Path("out/table.csv").absolute()
    out.parent.mkdir()
    if ending == signal.SIGKILL and not has_unnamed_files(out.parent):
        pytest.skip("the file system has no unnamed files")
    # A run may finish before the signal arrives, so there are several tries.
    for _ in range(10):
        out.write_text("old\n")
        with knn.start_process("-k 999 --out", out, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not is_writing_into(out.parent, process):
                pass
            process.send_signal(ending)
        if process.returncode != 0:
            break
    assert process.returncode == -ending
    assert os.listdir(out.parent) == [out.name]
    assert out.read_bytes().count(b"\n") in (1, 1 + 999_000)
