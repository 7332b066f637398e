import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.modules import module_of

from clt_core.llvm.canonical import canonical_text
from clt_core.llvm.intake import Source
from clt_core.support import cache

TEXT = b"define i8 @cached() { ret i8 7 }"


@pytest.fixture
def launches(tmp_path, monkeypatch):
    """Grows by one for each child process."""
    monkeypatch.setenv("CLT_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("CLT_NO_CACHE", raising=False)
    started, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *given, **options: started.append(1) or run(*given, **options))
    return started


def read(text=TEXT):
    return canonical_text([Source("k.ll", "", text, False)]).text


def test_the_same_content_needs_llvm_once(launches):
    assert read() == read()
    assert len(launches) == 1
    assert "ret i8 8" in read(TEXT.replace(b"7", b"8"))


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: data.replace(b"i8 7", b"i8 9"), lambda _: b""])
def test_a_damaged_entry_is_made_again(launches, tmp_path, damage):
    first = read()
    (entry,) = (tmp_path / "entries").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert read() == read() == first
    assert len(launches) == 2


def test_switched_off_or_unusable_it_changes_nothing(launches, tmp_path, monkeypatch):
    monkeypatch.setenv("CLT_NO_CACHE", "1")
    first = read()
    assert not list(tmp_path.iterdir())
    monkeypatch.delenv("CLT_NO_CACHE")
    (tmp_path / "entries").write_text("a file where the folder should be")
    assert read() == first


def test_readers_never_see_a_writer_halfway(launches):
    def write_and_read(number):
        cache.cache_keep("key", bytes([number]) * 200_000)
        return cache.cache_fetch("key")

    with ThreadPoolExecutor(4) as pool:
        assert all(len(found) == 200_000 and len(set(found)) == 1 for found in pool.map(write_and_read, range(24)))


def test_the_least_recently_used_entries_go_first(launches, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 2500)
    for age, key in enumerate(("0b", "0a")):
        cache.cache_keep(key, bytes(1000))
        os.utime(tmp_path / "entries" / f"{key}.entry", (100 - age, 100 - age))
    cache.cache_fetch("0a")
    cache.cache_keep("0c", bytes(1000))
    assert [key for key in ("0a", "0b", "0c") if cache.cache_fetch(key)] == ["0a", "0c"]


def test_a_process_parses_a_module_once_but_keeps_names_apart(launches):
    assert module_of(TEXT) is module_of(TEXT)
    assert module_of(TEXT, "other.ll").artifact.name == "other.ll"
