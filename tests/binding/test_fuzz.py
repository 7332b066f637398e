"""Whatever a case file holds, binding gives a sound result or an InputError."""

import contextlib
import copy
import json

from hypothesis import HealthCheck, given, settings, strategies as st
from support.cases import C220

from clt_core.binding.bind import Overrides, bind
from clt_core.errors import InputError
from clt_core.plugin.registry import installed

SEEDED = settings(derandomize=True, deadline=None, max_examples=120, suppress_health_check=list(HealthCheck))
CASE = {
    "artifact": "kernel.ll",
    "entry": {"match": "rank", "cases": {"0": "copy"}, "otherwise": "copy"},
    "dialect": C220,
    "ranks": 2,
    "size": {"default": "64", "min": 1},
    "parameters": {"mode": {"default": "a", "choices": ["a", "b"]}},
    "derived": {"total": "ranks * size"},
    "launches": [{"size": 32, "repeat": 2}, {"blocks": 2}],
    "regions": {
        "input": {"alias": "output", "offset": "rank * size", "size": "size", "init": "input"},
        "output": {"size": "total", "address": 4096},
        "table": {
            "size": 256,
            "rewrite": True,
            "init": ["zeros", {"addresses": "output"}, {"count": 2, "struct": [{"u8": "index"}, {"f32": 1.5}]}],
        },
        "data": {"init": [{"fill": 1, "size": 8, "as_input": True}, {"bytes": "00"}, {"file": "kernel.ll", "size": 4}]},
    },
    "args": [{"address": "input"}, {"address": "output", "rank": 0}, {"u32": "rank"}, "size"],
    "expect": {"collective": "allgather", "input": "input", "output": {"region": "output"}, "size": "size"},
    "parameter_table": {"address": "table"},
    "core_ids": "index",
    "undefined_fill": 0,
    "warn": [{"when": "mode == 'a'", "reason": "${total}"}],
    "assumptions": {"a": {"text": "b"}},
    "source": {"fragments": {"a": ["b"]}},
    "suppress": [{"code": "a", "reason": "b"}],
}


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [each for key, child in children for each in [(*path, key), *places(child, (*path, key))]]


KEYS = sorted({key for path in places(CASE) for key in path if isinstance(key, str)} | {"at", "when", "for", "value"})
TOKENS = [
    *KEYS,
    "0",
    "1",
    "2k",
    "0.5",
    "1e999",
    "'a'",
    "address(",
    "min(",
    "${",
    "}",
    *"()[],+-*/%<&~ ",
    " if ",
    " else ",
]
TEXTS = st.lists(st.sampled_from(TOKENS), max_size=5).map("".join)
SCALARS = st.none() | st.booleans() | st.integers(-2, 70) | st.just(2**70) | st.floats() | TEXTS | st.text(max_size=3)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=4,
)
EDITS = st.tuples(st.sampled_from(places(CASE)), st.sampled_from(["set", "set", "delete", *KEYS[::8]]), VALUES)


def bind_or_refuse(path):
    try:
        case = bind(path, Overrides(), installed()).case
    except InputError as error:
        assert path.name in str(error) or "kernel.ll" in str(error)
        return None
    sizes = {(each.rank, each.name): each.size for each in case.regions}
    placed = [(each.size, part) for each in case.regions for part in each.init]
    for launch in case.launches:
        for rank, part in enumerate(launch.ranks):
            placed += [(sizes[rank, write.region], write.segment) for write in part.host_writes]
    assert all(0 <= part.offset < part.offset + part.size <= size for size, part in placed)
    return case


def test_the_unchanged_case_binds(workspace):
    workspace.case.write_text(json.dumps(CASE))
    assert len(bind_or_refuse(workspace.case).launches) == 3


@SEEDED
@given(st.lists(EDITS, min_size=1, max_size=2))
def test_edited_values(workspace, edits):
    case = copy.deepcopy(CASE)
    for path, action, value in edits:
        with contextlib.suppress(LookupError, TypeError):
            parent = case
            for key in path[:-1]:
                parent = parent[key]
            if action == "delete":
                del parent[path[-1]]
            else:
                parent[path[-1] if action == "set" else action] = value
    workspace.case.write_text(json.dumps(case))
    bind_or_refuse(workspace.case)


@SEEDED
@given(
    st.integers(0, 1200),
    st.integers(0, 8),
    st.binary(max_size=4) | st.text("&*!|>%@`#:-?\\\"'\n\t{[", max_size=4).map(str.encode),
)
def test_damaged_bytes(workspace, position, removed, inserted):
    data = json.dumps(CASE).encode()
    workspace.case.write_bytes(data[:position] + inserted + data[position + removed :])
    bind_or_refuse(workspace.case)
