"""Regions, initialisers, arguments and what protocols add."""

import itertools
import struct

import pytest
from support.cases import arguments, contents, region, unpack

from clt_core.errors import InputError
from clt_core.ir.bound_case import Buffer, HostWrite, Segment
from clt_core.plugin import Recognizer, hookimpl
from clt_core.plugin.registry import Registry

IN = "input"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{size: 3}", [None] * 3),
        ("{size: 3, init: ZEROS}", [0] * 3),
        ("{init: [{u8: 1}, {u16: 0x0302}]}", [1, None, 2, 3]),
        ("{init: {struct: [{u16: 1}, {i8: -1}], count: 2}}", [1, 0, 255, 0] * 2),
        ("{init: {struct: [{u8: 1}, {u16: 2}], packed: true}}", [1, 2, 0]),
        ("{init: {struct: [{u8: 1, at: 1}], size: 4}}", [0, 1, 0, 0]),
        ("{size: 5, init: [zeros, {at: 1, u8: [rank, ranks]}]}", [0, 1, 2, 0, 0]),
        ("{init: {count: 2, for: row, struct: {count: 2, u8: 10 * row + index}}}", [0, 1, 10, 11]),
        ("{size: 5, init: {fill: 0x0201, type: u16, at: 1}}", [None, 1, 2, 1, 2]),
        ("{init: [{zeros: 1}, {input: 2}, {bytes: 0a 0B}]}", [0, IN, IN, 10, 11]),
        ("{init: [{u8: 1, when: rank == 0}, {u8: 2}]}", [2]),
        ("{init: [{f32: 1.5}, {f16: -2}, {bf16: 1}]}", [*struct.pack("<fe", 1.5, -2), 0x80, 0x3F]),
        ('{init: {file: "data_${rank}.bin", offset: 1, size: 2}}', [8, 9]),
    ],
)
def test_initialisers(workspace, text, expected):
    for rank in range(2):
        (workspace.folder / f"data_{rank}.bin").write_bytes(bytes([7 * rank, 8 * rank, 9 * rank, 0]))
    found = region(workspace.bind(f"regions:\n  a: {text}"), "a", 1)
    assert contents(found.init, 0, found.size) == expected


def test_zeros_are_fills_and_tables_are_bytes_that_all_ranks_share(workspace):
    case = workspace.bind("regions:\n  a: {size: 1G, init: zeros}\n  b: {init: {addresses: a, offset: 8}}", ranks=512)
    assert region(case, "a").init == (Segment("fill", 0, 1 << 30, b"\0"),)
    (table,) = region(case, "b", 511).init
    assert (table.kind, table.data is region(case, "b", 0).init[0].data) == ("bytes", True)
    assert unpack([table], "512Q") == [each.peer_address + 8 for each in case.regions if each.name == "a"]
    ordered = sorted(case.regions, key=lambda each: each.address)
    assert min(high.address - low.address - low.size for low, high in itertools.pairwise(ordered)) >= 1 << 32
    assert ordered[-1].address + ordered[-1].size < case.system_base < 1 << 47


def test_the_order_of_keys_changes_nothing(workspace):
    one, other = (workspace.bind(f"regions: {{{a}: {{size: 8}}, {b}: {{size: 8}}}}") for a, b in ("ab", "ba"))
    assert one == other


def test_a_fixed_address_is_the_same_for_each_owner_and_peers_use_another(workspace):
    text = "regions:\n  a: {size: 64, address: 0x2A02_0000_0000}\n  b: {init: {addresses: a}}\nargs: [{address: a}]"
    case = workspace.bind(text, "pointer")
    fixed, peers = 0x2A02_0000_0000, [region(case, "a", rank).peer_address for rank in range(2)]
    assert arguments(case, 0) == arguments(case, 1) == [fixed]
    assert [unpack(region(case, "b", rank).init, "2Q") for rank in range(2)] == [[fixed, peers[1]], [peers[0], fixed]]
    assert min(abs(each.peer_address - fixed) for each in case.regions) >= 1 << 32


def test_in_place_input_is_rewritten_at_each_launchs_size(workspace):
    case = workspace.bind(
        """\
regions:
  input: {alias: output, offset: rank * size, size: size, init: input}
  output: {size: ranks * size}
args: [{address: input}, {address: output}, rank, size]
expect: {collective: allgather, input: input, output: output, size: size}
launches: [{size: 32}, {size: 128}]""",
        "copy",
    )
    output = region(case, "output", 1)
    assert ([each.name for each in case.regions], output.size) == (["output"] * 2, 256)
    assert output.init == (Segment("input", 32, 32),)
    first, second = (launch.ranks[1] for launch in case.launches)
    assert (first.host_writes, first.input, first.output) == ((), Buffer("output", 32), Buffer("output", 0))
    assert second.host_writes == (HostWrite("output", Segment("input", 128, 128)),)
    assert arguments(case, 1, launch=2)[:2] == [output.address + 128, output.address]


def test_only_inputs_and_rewritten_regions_are_written_again(workspace):
    case = workspace.bind(
        """\
launches: 2
regions:
  mixed: {init: [{u8: launch}, {u8: [launch, 9], as_input: true}]}
  block: {init: {u8: launch}, rewrite: true}
  late: {size: 4, init: zeros, when: launch == 2}"""
    )
    assert region(case, "mixed").init == (Segment("bytes", 0, 1, b"\1"), Segment("input", 1, 2, b"\1\x09"))
    assert region(case, "late").init == (Segment("fill", 0, 4, b"\0"),)
    assert case.launches[1].ranks[0].host_writes == (
        HostWrite("mixed", Segment("input", 1, 2, b"\2\x09")),
        HostWrite("block", Segment("bytes", 0, 1, b"\2")),
    )


def test_rewriting_input_spares_what_is_laid_over_it(workspace):
    case = workspace.bind("launches: 2\nregions: {a: {size: 4, init: [input, {at: 1, u16: 7}]}}")
    assert contents(region(case, "a").init, 0, 4) == [IN, 7, 0, IN]
    assert contents([write.segment for write in case.launches[1].ranks[0].host_writes], 0, 4) == [IN, None, None, IN]


def test_only_the_root_of_a_broadcast_needs_an_input(workspace):
    text = """\
regions: {a: {size: 8, init: input, when: rank == 1}, b: {size: 16}}
expect: {collective: broadcast, root: 1, input: a, output: {region: b, offset: 8}, size: 8}"""
    buffers = [(rank.input, rank.output) for rank in workspace.bind(text).launches[0].ranks]
    assert buffers == [(None, Buffer("b", 8)), (Buffer("a"), Buffer("b", 8))]


EXPECT = "\nexpect: {collective: allreduce, input: a, output: a, size: 8, dtype: int32}"


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        ("{a: {}}", "needs a `size`"),
        ("{a: {init: zeros}}", "size is not given"),
        ("{a: {size: 4, init: zero}}", r"did you mean 'zeros'\?"),
        ("{a: {size: 4, init: {u64: 1}}}", "ends at byte 8, past the size of 4"),
        ("{a: {init: {u8: 256}}}", "must be from 0 to 255"),
        ("{a: {init: {f16: 1e9}}}", "too large for float16"),
        ("{a: {init: {u8: 1, u16: 1}}}", "cannot share an entry"),
        ("{a: {init: {u8: 1, offset: 4}}}", "'offset' does not apply to 'u8'"),
        ("{flags: {init: {addresses: flag}}}", r"there is no region 'flag'; did you mean 'flags'\?"),
        ("{a: {size: 1, when: rank == 0}, b: {init: {addresses: a}}}", "rank 1 has no region 'a'"),
        ("{a: {init: {address: a, rank: 2}}}", "must be from 0 to 1"),
        ("{a: {size: address(a)}}", "before the regions have addresses"),
        ("{a: {init: {file: kernel.ll, size: 1M}}}", "1048576 are needed"),
        ("{a: {size: 8, address: 64}, b: {size: 8, address: 68}}", "overlaps the region 'a'"),
        ("{a: {size: 8, address: 0x7000_0008_0000}}", "overlaps the core-local window"),
        ("{a: {size: 8}, b: {alias: a, offset: 4, size: 8}}", "ends at byte 12 of 'a', which has 8"),
        ("{a: {alias: b}, b: {alias: a}}", "is an alias too"),
        ("{a: {size: 4, init: input}}" + EXPECT, "needs 8 bytes of 'a', which has 4"),
        ("{a: {size: 8, init: {input: 4}}}" + EXPECT, "byte 4 of 'a' on rank 0 is not input"),
        ("{a: {size: 8, init: input}}" + EXPECT.replace(", dtype: int32", ""), "needs a `dtype`"),
        ("{a: {size: 8, init: input}}" + EXPECT.replace("8", "6"), "not a whole number of int32"),
    ],
)
def test_bad_regions(workspace, regions, message):
    with pytest.raises(InputError, match=message):
        workspace.bind(f"regions: {regions}")


def test_arguments_take_the_types_of_their_parameters(workspace):
    assert arguments(workspace.bind("args: [true, -1, {u32: 7}]", "narrow")) == [1, 255, 7]
    assert arguments(workspace.bind("args: [{value: index, count: 3}]", "narrow")) == [0, 1, 2]
    floats = struct.unpack("<HIQ", struct.pack("<efd", 2, 0.25, 1 / 3))
    assert arguments(workspace.bind("args: [2, {f32: 0.25}, 1.0 / 3]", "floats")) == list(floats)


def test_structs_are_passed_by_value(workspace):
    pair = "{struct: [{u8: 1}, {u32: rank}, {address: a}]}"
    case = workspace.bind(f"regions: {{a: {{size: 8}}}}\nargs: [{pair}]", "by_value")
    assert arguments(case, 1) == [struct.pack("<B3xIQ", 1, 1, region(case, "a", 1).address)]
    case = workspace.bind("args: [{struct: {u32: [1, 2, 3]}}, {struct: {u16: [1, 2]}}]", "in_registers")
    assert arguments(case) == [struct.pack("<4I", 1, 2, 3, 0), 0x20001]


@pytest.mark.parametrize(
    ("entry", "args", "message"),
    [
        (
            "copy",
            "[{address: a}]",
            r"(?s)case.yaml:2: args: 'copy' takes 4 arguments, but the case passes 1.*i32 rank +-",
        ),
        ("copy", "[{address: a}, 0, {address: a}, 0]", r"(?s)argument 2 .* does not fit.*>  2  i32 rank +address a"),
        ("local", "[{address: a}]", "argument 0 .* does not fit"),
        ("number", "[{u32: 1}]", "argument 0 .* does not fit"),
        ("by_value", "[{struct: {u64: 1}}]", r"%Pair by value \(16 bytes\) pair +struct of 8 bytes"),
        ("by_value", "[{address: a}]", "does not fit"),
        ("narrow", "[2, 0, 0]", "2 does not fit parameter 0, of type i1"),
        ("narrow", "[0, 0, 0.5]", "0.5 does not fit parameter 2"),
        ("pointer", "[a]", r"'a' is a region; for its address write \{address: a\}"),
        ("pointer", "[{addresses: a}]", "this describes memory"),
    ],
)
def test_arguments_that_do_not_fit(workspace, entry, args, message):
    with pytest.raises(InputError, match=message):
        workspace.bind(f"regions: {{a: {{size: 8}}}}\nargs: {args}", entry)


class Rings:
    @hookimpl
    def clt_recognizers(self):
        def bind(options, layout):
            layout.add_region("ring", 8 * layout.number(options["depth"]))
            for rank in range(layout.ranks):
                peer = layout.address(1 - rank, options["buffer"], seen_from=rank)
                layout.write(rank, "ring", options.get("at", 8), peer.to_bytes(8, "little"))
            return {"options": options, "lanes": layout.parameters["lanes"]}

        return [Recognizer("rings", bind, lambda state, fabric: lambda: None)]


def test_a_protocol_adds_regions_that_the_case_can_name(workspace):
    text = """\
parameters: {lanes: 1}
regions: {a: {size: 8}, handle: {init: {address: ring, offset: 8}}}
protocols: {rings: {depth: 2 * ranks, buffer: a, label: "x${ranks}"}, absent: {when: false}}
args: [{address: ring}]"""
    registry = Registry([Rings()])
    case = workspace.bind(text, "pointer", registry=registry, settings={"lanes": 3, "rings.at": "16"})
    ring = region(case, "ring", 1)
    assert unpack(ring.init, "4Q") == [0, 0, region(case, "a", 0).peer_address, 0]
    assert (arguments(case, 1), unpack(region(case, "handle", 1).init, "Q")) == ([ring.address], [ring.address + 8])
    (protocol,) = case.protocols
    assert protocol.state == {"options": {"depth": "2 * ranks", "buffer": "a", "label": "x2", "at": 16}, "lanes": 3}
    with pytest.raises(InputError, match=r"bytes 32 to 40 lie outside the region 'ring'.*protocols.rings at .*:3"):
        workspace.bind(text, "pointer", registry=registry, settings={"protocols.rings.at": 32})
