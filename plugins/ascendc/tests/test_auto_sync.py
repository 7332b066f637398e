"""The vendor compiler's automatic events: they order tensor accessors, and hide no other race."""

import pytest

PRELUDE = """
GlobalTensor<int32_t> At(GM_ADDR address) {
  GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer((__gm__ int32_t *)address);
  return tensor;
}
#define A LocalTensor<int32_t>(TPosition::VECIN, 0, 8)
#define B LocalTensor<int32_t>(TPosition::VECIN, 32, 8)
"""
REGIONS = {"input": {"init": {"struct": [{"u32": 9, "count": 16}]}}, "output": {"size": 64, "init": "zeros"}}

ORDERED = {
    "store then move": "A.SetValue(0, 5); DataCopyPad(At(output), A, DataCopyExtParams{1, 4, 0, 0, 0});",
    "reference then move": "A(0) = 5; DataCopyPad(At(output), A, DataCopyExtParams{1, 4, 0, 0, 0});",
    "move then load": "DataCopy(A, At(input), 8); DataCopy(B, At(input), 8); result = A.GetValue(3) + B.GetValue(0);",
    "move out then store": "Duplicate(A, 1, 8); PipeBarrier<PIPE_ALL>(); DataCopy(At(output), A, 8); A.SetValue(7, 2);",
    "vector then load": "Duplicate(A, 1, 8); Adds(B, A, 1, 8); result = B.GetValue(1);",
}
RACING = {
    "a raw pointer": "DataCopy(A, At(input), 8); result = *(__ubuf__ int32_t *)A.GetPhyAddr();",
    "two moves": "DataCopy(A, At(input), 8); B.SetValue(0, 1); result = B.GetValue(0); DataCopy(At(output), A, 8);",
    "vector then move": "Duplicate(A, 1, 8); B.SetValue(0, 1); DataCopy(At(output), A, 8);",
}


def races(execute, chip, body, prelude=PRELUDE, **options):
    body = f"InitSocState(); uint64_t result = 0; {body} PipeBarrier<PIPE_ALL>(); return result;"
    summary = execute(chip, body, check=True, prelude=prelude, regions=REGIONS, compile=options)
    assert summary.status == "complete"
    return [found.code for found in summary.diagnostics]


@pytest.mark.parametrize("name", ORDERED)
def test_accessors_are_ordered_only_with_the_option(execute, name):
    assert races(execute, "c220", ORDERED[name], auto_sync=True) == []
    assert "data_race" in races(execute, "c220", ORDERED[name])


@pytest.mark.parametrize("name", RACING)
def test_other_races_remain(execute, name):
    assert "data_race" in races(execute, "c220", RACING[name], auto_sync=True)


@pytest.mark.parametrize("chip", ["c220", "c310"])
def test_a_launch_turns_them_on(execute, chip):
    launching = PRELUDE + "__global__ void other() {}\nvoid host() { other<<<1, nullptr, nullptr>>>(); }"
    body = ORDERED["move then load"]
    with_entry = lambda *given, **case: execute(*given, entry="k", **case)  # noqa: E731
    assert races(with_entry, chip, body, launching) == []
    assert "data_race" in races(with_entry, chip, body, launching, auto_sync=False)


@pytest.mark.parametrize(("body", "helps"), [(ORDERED["store then move"], True), (RACING["a raw pointer"], False)])
def test_the_hint_names_the_option_where_it_would_help(execute, body, helps):
    body = f"uint64_t result = 0; {body} PipeBarrier<PIPE_ALL>(); return result;"
    (found,) = execute("c220", body, check=True, prelude=PRELUDE, regions=REGIONS).diagnostics
    assert ("auto_sync: true" in found.hint) == helps
