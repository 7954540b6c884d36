import errno
import subprocess
import sys

import pytest

from regquiz.errors import RegquizError
from regquiz.files.names import safe_name
from regquiz.files.writing import folder_lock, open_atomic, sweep_temporaries, write_atomic

HOLDER = """
import sys, pathlib
from regquiz.files.writing import folder_lock, open_atomic
folder = pathlib.Path(sys.argv[1])
with folder_lock(folder), open_atomic(folder / "deep" / "file"):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("durable", [False, True])
def test_writing_creates_folders_and_replaces(tmp_path, durable):
    path = tmp_path / "a" / "b" / "file"
    write_atomic(path, b"old", durable=durable)
    write_atomic(path, "λ\n", durable=durable)
    assert path.read_bytes() == b"\xce\xbb\n"
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_keeps_the_old_file(tmp_path):
    path = tmp_path / "file"
    write_atomic(path, "old")
    with pytest.raises(RegquizError, match="Free some disk space"), open_atomic(path) as stream:
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_in_place_of_a_folder_is_explained(tmp_path):
    write_atomic(tmp_path / "file", "")
    with pytest.raises(RegquizError, match="where a folder is needed"):
        write_atomic(tmp_path / "file" / "inner", "")
    with pytest.raises(RegquizError, match="where a folder is needed"), folder_lock(tmp_path / "file"):
        pass


def test_a_second_process_waits_and_a_kill_frees_the_lock(tmp_path):
    def start():
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-c", HOLDER, str(tmp_path)], text=True, **pipes)

    with start() as first:
        assert first.stdout.readline() == "held\n"
        with start() as second:
            message = second.stderr.readline()
            first.kill()
            assert "Waiting for another regquiz" in message
            assert second.stdout.readline() == "held\n"
    assert len(list((tmp_path / "deep").iterdir())) == 2
    sweep_temporaries(tmp_path)
    assert [path.name for path in (tmp_path / "deep").iterdir()] == ["file"]


@pytest.mark.parametrize("ordinary", ["s001", "007", "AB123", "a.b@uni.edu", "conrad"])
def test_ordinary_ids_are_their_own_names(ordinary):
    assert safe_name(ordinary) == ordinary


def test_other_ids_neither_escape_nor_collide():
    ids = ["../x", "..", ".", "", "x", "x.", "x ", "a/b", "a\\b", "a-b", "CON", "nul.txt", "x\n", "é", "e\u0301", "-x"]
    ids += ["y" * 300, "y" * 301, safe_name("../x")]
    names = [safe_name(each) for each in ids]
    assert len({name.lower() for name in names}) == len(ids)
    for name in names:
        assert name[0].isalnum() and name[-1].isalnum() and len(name) <= 64
        assert not set(name) & set("./\\ \n") and name.upper() not in ("CON", "NUL")
