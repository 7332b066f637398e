import json

import pytest

from clt_core.errors import InputError
from clt_core.support.yaml_input import parse_size, read_yaml

SCHEMA = {
    "title": "sample",
    "type": "object",
    "additionalProperties": False,
    "required": ["size"],
    "properties": {
        "version": {"type": "integer", "maximum": 1},
        "size": {"type": "integer"},
        "kind": {"enum": ["allgather", "broadcast"]},
        "name": {"type": "string"},
        "quiet": {"type": "boolean"},
        "nested": {"type": "object", "additionalProperties": False, "properties": {"values": {"type": "array"}}},
        "either": {"anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "integer"}}]},
        "free": {},
    },
}
CLEAN = "# 注释\nsize: 4096\nkind: allgather\nname: größe\nnested:\n  values:\n    - 1\n    - 2\n"
DATA = {"size": 4096, "kind": "allgather", "name": "größe", "nested": {"values": [1, 2]}}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))

    def read(data):
        (tmp_path / "f.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_yaml(tmp_path / "f.yaml", tmp_path / "schema.json")

    return read


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(": ", ":\t"),
        CLEAN.replace("allgather", "AllGather"),
        CLEAN + "\x1a",
        f"---\n{CLEAN}...\n",
        f"{CLEAN}---\n",
        "# 注释\n".encode("gbk") + b"# caf\xe9\n" + CLEAN.encode(),
        json.dumps(DATA),
        json.dumps(DATA, indent=1).replace("\n", "\n  // a comment: here\n", 1),
        json.dumps(DATA, indent="\t"),
        json.dumps(DATA, separators=(",", ":")),
        *(
            CLEAN.replace("4096", size)
            for size in ("0x1000", "4_096", "4k", "4 KiB", "4KB", "'4096'", "4096.0", "04096")
        ),
    ],
)
def test_every_way_of_saving_reads_the_same(read, data):
    assert read(data) == DATA


@pytest.mark.parametrize(
    ("text", "size"), [("1M", 1 << 20), ("1.5 MiB", 3 << 19), ("2g", 2 << 30), ("32B", 32), ("0b11", 3), ("0x1B", 27)]
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "4 KiBs", "-1", "1.5", "0.1k", "1,024", "4 k 4", "٤", True])
def test_what_is_no_size_is_refused(text):
    with pytest.raises(InputError, match="not a whole number of bytes"):
        parse_size(text)


def test_the_schema_settles_what_a_scalar_means(read):
    data = read("size: 1\nname: 0012e4\nquiet: Yes\neither: [1k]\nnested:\nfree: yes")
    assert data == {"size": 1, "name": "0012e4", "quiet": True, "either": [1024], "nested": {}, "free": "yes"}


@pytest.mark.parametrize("quote", "'\"")
def test_spaces_inside_quotes_stay_as_they_are(read, quote):
    name = "a\u00a0b\tc\u3000d"
    assert read(f"size:\u00a0'4\u00a0KiB'\nname:\t{quote}{name}{quote}\t# it's") == {"size": 4096, "name": name}


def test_aliases_and_merges_are_written_out(read):
    free = read("size: 1\nfree:\n  a: &a {x: 1, y: 2}\n  b: {<<: *a, y: 3}\n  0x10: *a")["free"]
    assert free == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}, "16": {"x": 1, "y": 2}}
    assert free["a"] is not free["16"]


BOMB = "size: 1\nfree:\n  a0: &a0 [1, 1]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(25))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("kind: broadcast\nszie: 1", r"f.yaml:2: szie: unknown key 'szie'; did you mean 'size'\?"),
        ("size: 1\nnested:\n  Values: []", r"f.yaml:3: nested.Values: .* did you mean 'values'\?"),
        ("size: 1\nkind: broadcast\nsize: 2", r"f.yaml:3: the key 'size' is repeated \(first on line 1\)"),
        ('{"size": 1,\n"size": 2}', "f.yaml:2: the key 'size' is repeated"),
        ("kind: broadcast", "the key 'size' is missing"),
        ("size: 1\nkind: alltogether", r"f.yaml:2: kind: .* did you mean 'allgather'\?"),
        ("size: many", "f.yaml:1: size: expected a whole number, found 'many'"),
        ("size: 1\neither:\n- 1\n- x", r"f.yaml:4: either\[1\]: expected a whole number"),
        ("version: 2\nnovel: 1", "f.yaml:1: version: this sample has format version 2, newer than 1"),
        ("size: [1\nkind: x", "f.yaml:2: is not valid YAML"),
        ("size: 1\n---\nsize: 2", "f.yaml:3: a second document"),
        ("```yaml\nsize: 1\n```", "f.yaml:1: this is a Markdown code fence"),
        ("size: 1\n```", "f.yaml:2: this is a Markdown code fence"),
        ("# nothing", "it is empty"),
        ("- 1", "it holds a list"),
        (b"\x7fELF\x02\0\0\0\x01", "is a binary file"),
        (b"size: 1\nname: caf\xe9", "f.yaml:2: .* save the file as UTF-8"),
        ("size: 1\nnested:\n  values:\n\t- 1", "f.yaml:4: is indented with a tab"),
        ("size: !!python/object:os.system x", "the tag .* is not supported"),
        ("size: &a [*a]", "no finished anchor"),
        ("size: 1\n\x1b[2J: 1".replace("\x1b[2J", '"\\e[2J"'), r"unknown key '\\x1b\[2J'"),
        (BOMB, "raise CLT_MAX_YAML_VALUES"),
        ("free: " + "[" * 5000, "raise CLT_MAX_YAML_DEPTH"),
        ("#" * (2 << 20), "raise CLT_MAX_YAML_BYTES"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_place_and_the_remedy(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_limit_can_be_raised(read, monkeypatch):
    monkeypatch.setenv("CLT_MAX_YAML_DEPTH", "50")
    assert str(read("size: 1\nfree: " + "[" * 40 + "]" * 40)["free"]) == "[" * 40 + "]" * 40


def test_a_cached_file_is_read_again_once_it_changes_and_keeps_its_lines(read, tmp_path, monkeypatch):
    monkeypatch.setenv("CLT_CACHE_DIR", str(tmp_path / "cache"))
    assert read(CLEAN) == read(CLEAN) == DATA
    assert str(read(CLEAN).error(["nested", "values", 1], "no")).endswith("f.yaml:8: nested.values[1]: no")
    assert read(CLEAN.replace("4096", "1k"))["size"] == 1024
