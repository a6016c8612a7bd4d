import hashlib

import pytest
from typer.testing import CliRunner

from democho.cli import app
from democho.core import outputs
from democho.core.errors import InputError
from democho.core.folders import locked
from democho.core.outputs import CHECKSUMS, OutputFolder, check_new_file, remember_file


def texts(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_own_files_are_replaced_or_removed_and_any_other_is_kept(tmp_path):
    OutputFolder(tmp_path).write_all(dict.fromkeys(["own.txt", "edited.txt", "gone.txt", "in/changed.txt"], "old"))
    for name in "edited.txt", "in/changed.txt", "in the way.txt", "notes.txt":
        (tmp_path / name).write_text("mine")
    new = dict.fromkeys(["own.txt", "edited.txt", "in the way.txt"], "new")
    OutputFolder(tmp_path).replace_all(new)
    kept = ["edited-edited-1.txt", "in/changed-edited-1.txt", "in the way-edited-1.txt", "notes.txt"]
    assert texts(tmp_path) == new | dict.fromkeys(kept, "mine")


def test_a_folder_without_checksums_gains_no_copies_of_what_is_known(tmp_path):
    for name in "same.txt", "known.txt", "unknown.txt":
        (tmp_path / name).write_text("old")
    folder = OutputFolder(tmp_path)
    folder.adopt({"known.txt": "old", "unknown.txt": "other"})
    folder.write_all({"same.txt": "old", "known.txt": "new", "unknown.txt": "new"})
    folder.remove("same.txt")
    assert texts(tmp_path) == {"known.txt": "new", "unknown.txt": "new", "unknown-edited-1.txt": "old"}


@pytest.mark.parametrize("writes", range(3))
def test_a_crash_at_any_point_leaves_the_file_known(writes, tmp_path, monkeypatch):
    OutputFolder(tmp_path).write("a.txt", "first")
    steps = iter([outputs.write_file] * writes)
    with monkeypatch.context() as patch:
        patch.setattr(outputs, "write_file", lambda *arguments: next(steps)(*arguments))
        with pytest.raises(StopIteration):
            OutputFolder(tmp_path).write("a.txt", "second")
    OutputFolder(tmp_path).write("a.txt", "third")
    assert texts(tmp_path) == {"a.txt": "third"}


def test_checksums_reach_nothing_outside_their_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "mine.txt").write_text("mine")
    checksum = hashlib.sha256(b"mine").hexdigest()
    (tmp_path / "out" / CHECKSUMS).write_text(f"{checksum}  ../mine.txt\n{checksum}  {tmp_path}/mine.txt\n\0\n")
    OutputFolder(tmp_path / "out").replace_all({"a.txt": "a"})
    assert texts(tmp_path) == {"mine.txt": "mine", "out/a.txt": "a"}


def test_locking_clears_only_scratch_files(tmp_path):
    for name in ".partial-0123abcd-a.txt", ".partial-results.txt":
        (tmp_path / name).touch()
    with locked(tmp_path):
        assert [path.name for path in tmp_path.glob(".partial-*")] == [".partial-results.txt"]


def test_a_single_file_is_replaced_only_while_it_is_as_democho_left_it(tmp_path):
    path = tmp_path / "a.csv"
    path.touch()
    check_new_file(path)
    path.write_text("democho's")
    remember_file(path)
    check_new_file(path)
    path.write_text("mine")
    with pytest.raises(InputError, match="--force"):
        check_new_file(path)
    check_new_file(path, force=True)
    assert list(tmp_path.iterdir()) == [path]


def test_simulate_replaces_its_own_file_and_any_other_only_when_forced(tmp_path):
    (tmp_path / "stop.fsm").write_text("--nstates 1 --s0 1")
    out = tmp_path / "tracks.csv"
    words = ["simulate", "aac", str(tmp_path / "stop.fsm"), "--out", str(out)]
    out.write_text("a lab's")
    assert "--force" in str(CliRunner().invoke(app, words).exception)
    assert out.read_text() == "a lab's"
    assert [CliRunner().invoke(app, words + more).exit_code for more in (["--force"], [])] == [0, 0]
