"""Topologies: the built-in shapes, mapping files, and a user's own directory as people save it."""

import pytest
from support.flows import Flow, exchange
from support.simulators import export, rows

from clt_core.errors import InputError

OWN = {
    "node.csv": "nodeId,nodeType,portNum,forwardDelay\n0,SWITCH,3,1ns\n1..3,DEVICE,1,1ns\n",
    "topology.csv": "nodeId1,portId1,nodeId2,portId2,bandwidth,delay\n"
    + "".join(f"{node},0,0,{node - 1},200Gbps,50ns\n" for node in (1, 2, 3)),
    "routing_table.csv": "nodeId,dstNodeId,dstPortId,outPorts,metrics\n0,1,0,0,1\n0,3,0,2,1\n1,3,0,0,2\n3,1,0,0,2\n",
    "network_attribute.txt": 'global UB_PARSE_TRACE_ENABLE "true"\ndefault ns3::UbApp::EnableMultiPath "true"\n',
}


def own_case(folder, files=OWN, save=str.encode, flow=None):
    (folder / "own").mkdir(parents=True)
    for name, text in files.items():
        (folder / "own" / name).write_bytes(save(text) if name.endswith(".csv") else text.encode())
    export("ns3-ub", (flow or exchange(2, 64)).run(), folder / "case", topology=folder / "own", nodes="3,1")
    return contents(folder / "case")


def contents(case):
    return {path.name: path.read_text() for path in case.iterdir() if path.suffix in (".csv", ".txt")}


@pytest.mark.parametrize(
    ("options", "links", "hops"),
    [
        ({"topology": "mesh"}, 21, lambda a, b: 1),
        ({"topology": "switch"}, 7, lambda a, b: 2),
        ({"topology": "clos", "ranks_per_leaf": 3, "spines": 2}, 7 + 3 * 2, lambda a, b: 2 if a // 3 == b // 3 else 4),
    ],
)
def test_every_route_arrives_at_the_port_it_names(tmp_path, options, links, hops):
    export("ns3-ub", exchange(7, 64).run(), tmp_path, **options)
    ports = {row["nodeId"]: int(row["portNum"]) for row in rows(tmp_path / "node.csv")}
    assert list(ports) == [str(node) for node in range(len(ports))]
    wires = {}
    for row in rows(tmp_path / "topology.csv"):
        one, other = (row["nodeId1"], row["portId1"]), (row["nodeId2"], row["portId2"])
        wires |= {one: other, other: one}
    assert len(wires) == 2 * links and all(int(port) < ports[node] for node, port in wires)
    routes = {(row["nodeId"], row["dstNodeId"]): row for row in rows(tmp_path / "routing_table.csv")}
    for a, b in ((a, b) for a in range(7) for b in range(7) if a != b):
        ends = {(str(a), None)}
        for _ in range(hops(a, b)):
            ends = {wires[node, port] for node, _ in ends for port in routes[node, str(b)]["outPorts"].split()}
        assert ends == {(str(b), routes[str(a), str(b)]["dstPortId"])}


def test_a_users_directory_keeps_its_network_and_gets_our_traffic(tmp_path):
    files = own_case(tmp_path)
    assert files["topology.csv"] == OWN["topology.csv"] and files["routing_table.csv"] == OWN["routing_table.csv"]
    assert files["traffic.csv"].splitlines()[1].startswith("0,3,1,64,")
    assert 'EnableMultiPath "true"' in files["network_attribute.txt"]
    assert 'UB_PARSE_TRACE_ENABLE "true"' not in files["network_attribute.txt"]
    assert contents(tmp_path / "own") == OWN


def test_a_single_ldst_thread_is_raised_and_fault_files_come_along(tmp_path):
    extra = {"network_attribute.txt": 'default ns3::UbLdstInstance::ThreadNum "1"', "retrans_fault.csv": "a,b\r\n"}
    files = own_case(tmp_path, OWN | extra)
    assert 'ThreadNum "2"' in files["network_attribute.txt"] and files["retrans_fault.csv"] == "a,b\n"


def test_tpns_come_from_the_users_channel_file(tmp_path):
    flow = Flow(2)
    flow.write(0, 1, 64, queue="q")
    channels = "nodeId1 ,portId1 ,tpn1 ,nodeId2 ,portId2 ,tpn2 ,priority\n1,0,5,3,0,6,8\n1,0,11,3,0,12,7\n"
    switch_routes = OWN["routing_table.csv"].replace("1,3,0,0,2\n3,1,0,0,2\n", "")  # a channel names its own port
    own_case(tmp_path, OWN | {"transport_channel.csv": channels, "routing_table.csv": switch_routes}, flow=flow)
    assert '"tpn": 12' in (tmp_path / "case/manifest.json").read_text()


def each_line(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines()).encode()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(",", ";").replace("\n", "\r").encode(),
        lambda text: ('# r\xe9seau, "one\n2026 lab\n\n' + text + ",,,\n").encode("cp1252"),
        lambda text: text.partition("\n")[2].encode(),
        lambda text: text.replace("Gbps", " Gbit/s").replace("ns\n", " ns\n").lower().encode(),
        each_line(lambda line: ", ".join(f'"{cell}"' for cell in reversed(line.split(",")))),
        each_line(lambda line: f"{line},remark"),
        lambda text: text.replace(",0,", ",0.0,").replace(",3,", ",3E+00,").encode(),
    ],
)
def test_saved_forms_of_the_tables_give_the_same_case(tmp_path, save):
    assert own_case(tmp_path / "\u62d3\u6251", save=save) == own_case(tmp_path / "clean")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("routing_table.csv", "1,3,0,0,2\n", "", "node 1 has no route to node 3"),
        ("routing_table.csv", "0,3,0,2,1", "0,3,0,0,1", "loop"),
        ("routing_table.csv", "0,3,0,2,1", "0,3,0,2 1,1", r"csv:3: 2 outPorts but 1 metrics"),
        ("routing_table.csv", "1,3,0,0", "1,3,0,4", "csv:4: port 4 of node 1 has no link"),
        ("node.csv", "1..3", "2..4", "no node 1"),
        ("node.csv", "1..3", "0..3", "csv:3: node 0 is defined twice"),
        ("node.csv", "1..3,DEVICE", "1..3,SWITCH", "not a DEVICE"),
        ("topology.csv", "50ns", "50", "csv:2: delay.*seconds"),
        ("topology.csv", "2,0,0,1", "2,0,0,0", "wired twice"),
        ("topology.csv", "2,0,0,1", "#REF!,0,0,1", "csv:3: nodeId1"),
        ("network_attribute.txt", '"true"', "true", "txt:1"),
    ],
)
def test_what_would_abort_the_simulator_is_refused_by_place(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=message):
        own_case(tmp_path, OWN | {name: OWN[name].replace(old, new)})
    assert not (tmp_path / "case").exists()


def test_a_mapping_file_equals_the_same_options(tmp_path):
    text = "# \u7f51\u7edc\r\ntopology: CLOS\r\nbandwidth: 25 GB/s\r\nlatency: 0.1 \u00b5s\r\n"
    text += "spines: 0x2\r\nnodes: [4..6, 1]\r\n"
    (tmp_path / "map.yaml").write_bytes(text.encode("utf-16"))
    run = exchange(4, 64).run()
    export("ns3-ub", run, tmp_path / "a", topology=tmp_path / "map.yaml")
    export(
        "ns3-ub", run, tmp_path / "b", topology="clos", bandwidth="200Gbps", latency="0.1us", spines=2, nodes="4,5,6,1"
    )
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("topology: mesh\nbandwith: 1Gbps", r"map.yaml:2.*bandwidth"),
        ("version: 2", "newer"),
        ("\nlatency: 20", r"map.yaml:2: latency.*unit"),
        ("bandwidth: 400GBPS", "bits"),
        ("bandwidth: 0Gbps", "rate"),
        ("priority: 0", "priority"),
        ("spines: 2", "only to clos"),
        ("nodes: [0, 0]", "twice"),
        ("nodes: [0]", "2 ranks"),
        ("topology: mesh\ndirectory: x", "either"),
        ("directory: nowhere", "node.csv"),
        ("nodes: [0, 300]", "255"),
    ],
)
def test_a_bad_mapping_is_refused(tmp_path, text, message):
    (tmp_path / "map.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        export("ns3-ub", exchange(2, 64).run(), tmp_path / "case", topology=tmp_path / "map.yaml")
