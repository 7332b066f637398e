import errno
import itertools
import json
import os
import sys
import threading
from pathlib import Path

import attrs
import jsonschema
import pytest
from support.stored_runs import sample_run

from clt_core.errors import InputError
from clt_core.store.runs import load_run, require_writable, write_run
from clt_core.store.schema import generated_schemas
from clt_core.support.files import printable, replace_directory, write_atomically

PARTS = ("trace", "request_flow")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, links or pipes")


def seeded(seed):
    run = sample_run()
    return sample_run(summary=attrs.evolve(run.summary, seed=seed), trace=attrs.evolve(run.trace, seed=seed))


def seed_in(folder):
    """Loads every part, so a mixture of two runs fails."""
    run = load_run(folder)
    assert all(getattr(run, part) is not None for part in PARTS)
    assert run.summary.seed == run.trace.seed
    return run.summary.seed


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


def interrupt_at(monkeypatch, step, interruption):
    """Calls `interruption` before the given step that changes the file system."""
    steps = itertools.count()

    def counted(real):
        def call(*given, **options):
            if next(steps) == step:
                interruption()
            return real(*given, **options)

        return call

    for name in ("mkdir", "fsync", "rename", "replace", "rmdir"):
        monkeypatch.setattr(os, name, counted(getattr(os, name)))


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_step_leaves_one_whole_run(tmp_path, monkeypatch):
    old, new, seen = seeded(1), seeded(2), []
    write_run(old, tmp_path, PARTS)
    clean = tree(tmp_path)
    for step in itertools.count():
        if not (child := os.fork()):
            try:
                interrupt_at(monkeypatch, step, lambda: os._exit(9))
                write_run(new, tmp_path, PARTS, compress=True)
            finally:
                os._exit(0)
        finished = os.waitpid(child, 0)[1] == 0
        seen.append(seed_in(tmp_path))
        write_run(old, tmp_path, PARTS)
        assert tree(tmp_path) == clean
        if finished:
            break
    assert seen == sorted(seen)
    assert seen.count(1) > 4 and seen.count(2) > 4


@pytest.mark.parametrize("step", range(13))
def test_ctrl_c_leaves_one_whole_run_and_no_litter(tmp_path, monkeypatch, step):
    def press():
        raise KeyboardInterrupt

    write_run(seeded(1), tmp_path, PARTS)
    names = set(tree(tmp_path))
    interrupt_at(monkeypatch, step, press)
    with pytest.raises(KeyboardInterrupt):
        write_run(seeded(2), tmp_path, PARTS)
    assert seed_in(tmp_path) in (1, 2)
    assert set(tree(tmp_path)) == names


def test_a_full_disk_changes_nothing(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_run(seeded(1), tmp_path, PARTS)
    before = tree(tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    for write in (
        lambda: write_run(seeded(2), tmp_path, PARTS),
        lambda: write_run(seeded(2), tmp_path / "new" / "deep"),
        lambda: write_atomically(tmp_path / "summary.json", "new"),
    ):
        with pytest.raises(InputError, match=r"No space left on device. Free some space"):
            write()
        assert tree(tmp_path) == before


def test_writers_take_turns(tmp_path):
    threads = [threading.Thread(target=write_run, args=(seeded(seed), tmp_path)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seed_in(tmp_path) in range(4)


def test_the_working_folder_can_be_the_output_and_keeps_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    for name in ("kernel.ll", "notes/trace.json", "trace.json.gz"):
        Path(name).write_text("mine")
    before = tree(tmp_path)
    write_run(seeded(1), ".", PARTS)
    write_run(seeded(2), ".", PARTS)
    assert seed_in(Path()) == 2
    assert before.items() <= tree(tmp_path).items()


@pytest.mark.parametrize("name", ["summary.json", "manifest.json", "static_kernel.ll", "trace.json/inside"])
def test_a_foreign_file_in_the_way_stops_the_write(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    before = tree(tmp_path)
    for attempt in (require_writable, lambda folder: write_run(sample_run(), folder)):
        with pytest.raises(InputError, match=f"{name.split('/')[0]}: is in the way"):
            attempt(tmp_path)
    assert tree(tmp_path) == before


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "file").write_text("mine")
    for out in (tmp_path / "file", tmp_path / "file" / "below"):
        with pytest.raises(InputError, match="file: this is a file"):
            write_run(sample_run(), out)


def test_a_folder_is_not_a_file(tmp_path):
    with pytest.raises(InputError, match="Choose another place"):
        write_atomically(tmp_path, "text")


def export(folder, owner, *names):
    with replace_directory(folder, owner) as staging:
        for name in names:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(owner)


def test_each_owner_replaces_only_its_own_files(tmp_path):
    export(tmp_path, "first", "a", "old/b")
    export(tmp_path, "second", "c")
    write_run(sample_run(), tmp_path, [])
    export(tmp_path, "first", "a", "new/d")
    assert set(tree(tmp_path)) == {".clt-files", "a", "c", "new", "new/d", "manifest.json", "summary.json"}
    with pytest.raises(InputError, match="c: is in the way"):
        export(tmp_path, "first", "c")
    jsonschema.validate(json.loads((tmp_path / ".clt-files").read_text()), generated_schemas()["file_list.schema.json"])


@posix_only
def test_a_tampered_list_cannot_reach_outside_the_folder(tmp_path):
    out, outside = tmp_path / "out", tmp_path / "outside"
    outside.write_text("mine")
    export(out, "first", "a")
    (out / "link").symlink_to(tmp_path)
    listing = json.loads((out / ".clt-files").read_text())
    listing["owners"]["first"] += ["../outside", str(outside), "link/outside", "", "\0"]
    (out / ".clt-files").write_text(json.dumps(listing))
    export(out, "first", "b")
    assert outside.read_text() == "mine"


@posix_only
def test_a_single_file_keeps_its_links_and_mode(tmp_path):
    write_atomically(tmp_path / "new" / "real", "old")
    (tmp_path / "new" / "real").chmod(0o640)
    (tmp_path / "link").symlink_to(tmp_path / "new" / "real")
    write_atomically(tmp_path / "link", "é\n")
    assert (tmp_path / "link").is_symlink()
    assert tree(tmp_path / "new") == {"real": b"\xc3\xa9\n"}
    assert (tmp_path / "link").stat().st_mode & 0o777 == 0o640


def test_printable_spells_out_what_could_drive_a_terminal():
    assert printable("数据 é\n\x1b[2J\r\x9b\u202e\udc80") == "数据 é\n\\x1b[2J\\r\\x9b\\u202e\\udc80"
