"""The IR that plugins ship is that of the source beside it."""

import gzip
import hashlib
import re

import pytest

from clt_ascendc import regenerate

SOURCES = regenerate.reference_sources()
REMEDY = "run: python -m clt_ascendc.regenerate"


def test_the_sources_are_found():
    assert {"clt_dav_c220/kernels/allreduce.cpp", "clt_dav_c310/kernels/alltoall_superkernel.cpp"} <= {
        "/".join(source.parts[-3:]) for source in SOURCES
    }


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: f"{source.parts[-3]}/{source.name}")
def test_source_manifest_and_ir_are_in_step(source):
    packed = regenerate.shipped_ir(source).read_bytes()
    listed = regenerate.read_manifest(source.parent)[f"{source.stem}.ll.gz"]
    assert listed["source_sha256"] == regenerate.source_hash(source), REMEDY
    assert listed["sha256"] == hashlib.sha256(packed).hexdigest(), REMEDY
    ir = gzip.decompress(packed).decode()
    assert f"clt-route: clt compile (clang {listed['llvm_major']}." in ir
    # A source may only choose types, and leave all code to the headers beside it.
    assert any(f'!DIFile(filename: "{file.name}"' in ir for file in (source, *source.parent.glob("*.h")))
    assert not re.search(r'(filename|directory): "/', ir)


def test_regenerating_is_repeatable_and_follows_headers(tmp_path, monkeypatch):
    monkeypatch.setenv("CLT_NO_CACHE", "1")

    def regenerated(folder, value):
        source = tmp_path / folder / "k.cpp"
        source.parent.mkdir()
        source.write_text('// clt-chip: c220\n#include "value.h"\nextern "C" __global__ int k() { return VALUE; }\n')
        source.with_name("value.h").write_text(f"#define VALUE {value}\n")
        regenerate.regenerate(source)
        return regenerate.read_manifest(source.parent)["k.ll.gz"]

    first, again, changed = regenerated("a", 1), regenerated("b", 1), regenerated("c", 2)
    assert first == again
    assert first["source_sha256"] != changed["source_sha256"]
    assert first["sha256"] != changed["sha256"]
