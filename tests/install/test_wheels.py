"""The wheels, built from the tracked files alone and installed outside the checkout.

Each environment borrows only third-party libraries from this one, so that nothing is downloaded.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support.commands import clt, refusal, summary
from support.pages import ROOT

from clt_core.support.providers import install_advice

PROJECTS = {
    tomllib.loads(path.read_text())["project"]["name"]: path.parent.relative_to(ROOT)
    for path in [ROOT / "pyproject.toml", *sorted(ROOT.glob("plugins/*/pyproject.toml"))]
}
FIRST_RELEASE = "c822568"
BUILD = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"
KERNEL = '#include "kernel_operator.h"\nextern "C" __global__ __aicore__ void idle() { pipe_barrier(PIPE_ALL); }\n'


@pytest.fixture(scope="module")
def tracked():
    listing = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if listing.returncode:
        pytest.skip("the wheels are built from what git tracks, and this is no git checkout")
    return [Path(name) for name in listing.stdout.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def wheels(tmp_path_factory, tracked):
    source, built = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("wheels")
    for path in tracked:
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, source / path)
    for folder in PROJECTS.values():
        done = subprocess.run([sys.executable, "-c", BUILD, built], cwd=source / folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    shutil.rmtree(source)
    return {path.name.partition("-")[0].replace("_", "-"): path for path in built.glob("*.whl")}


def declared_libraries(requirements, found):
    """The installed distributions that these requirements reach."""
    for requirement in map(Requirement, requirements):
        wanted = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if wanted and requirement.name not in PROJECTS and requirement.name not in found:
            found[requirement.name] = metadata.distribution(requirement.name)
            declared_libraries(found[requirement.name].requires or (), found)
    return found


def install(folder, wheels, libraries=()):
    """Returns the options that make `clt(...)` use a new environment, which has no library that is not declared."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(site)
    requirements = [line for each in metadata.distributions(path=[str(site)]) for line in each.requires or ()]
    for library in declared_libraries([*requirements, *libraries], {}).values():
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(library.locate_file(top))
    (script,) = metadata.Distribution.at(next(site.glob("clt_core-*"))).entry_points.select(group="console_scripts")
    start = f"from {script.module} import {script.attr}; {script.attr}()"
    return {
        "command": (folder / "bin" / "python", "-I", "-c", start),
        "cwd": folder,
        "CLT_CACHE_DIR": str(folder / "cache"),
    }


@pytest.fixture(scope="module")
def core(tmp_path_factory, wheels):
    return install(tmp_path_factory.mktemp("core"), [wheels["clt-core"]])


@pytest.fixture(scope="module")
def c220(tmp_path_factory, wheels):
    options = install(tmp_path_factory.mktemp("c220"), [wheels["clt-core"], wheels["clt-dav-c220"]])
    module = 'define void @idle() #0 {\n  ret void\n}\nattributes #0 = { "target-cpu"="dav-c310-vec" }\n'
    files = {
        "c310.ll": module,
        "plain.ll": module.replace("c310", "c220"),
        "idle.cpp": KERNEL,
        "module.yaml": "artifact: c310.ll\nranks: 1\n",
        "dialect.yaml": "artifact: c310.ll\nranks: 1\ndialect: ascend-dav-c310-vec/v1\n",
        "profile.yaml": "artifact: c310.ll\nranks: 2\nprofile: hccl-c310-aiv/v1\n",
        "source.yaml": "artifact: idle.cpp\nranks: 1\ndialect: ascend-dav-c220-vec/v1\n",
        "ctp.yaml": "artifact: plain.ll\nranks: 2\nprotocols: {hcomm_c310_ctp_v1: {}}\n",
    }
    for name, text in files.items():
        (options["cwd"] / name).write_text(text)
    return options


@pytest.fixture(scope="module")
def everything(tmp_path_factory, wheels):
    return install(tmp_path_factory.mktemp("everything"), wheels.values(), ["ziglang"])


@pytest.mark.parametrize("project", PROJECTS)
def test_a_wheel_holds_every_tracked_file_of_its_package_and_nothing_else(wheels, tracked, project):
    package = project.replace("-", "_")
    places = {PROJECTS[project] / package: Path(package)}
    if project == "clt-core":
        places[Path("schemas")] = Path("clt_core/schemas")
    expected = {
        (installed / path.relative_to(folder)).as_posix()
        for folder, installed in places.items()
        for path in tracked
        if path.is_relative_to(folder)
    }
    with zipfile.ZipFile(wheels[project]) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_core_alone_says_that_it_has_no_dialect(core):
    (core["cwd"] / "idle.ll").write_text("define void @idle() {\n  ret void\n}\n")
    (core["cwd"] / "idle.yaml").write_text("artifact: idle.ll\nranks: 1\n")
    assert "no dialect is installed" in refusal("run", "idle.yaml", **core).lower()
    assert "no dialect is installed" in clt("plugins", **core).stderr.lower()
    assert "clt-dav-c220" in refusal("run", "hcomm-c220-allgather-ldst", **core)


def test_c220_alone_runs_its_workloads(c220):
    names = [each["name"] for each in json.loads(clt("workloads", "--json", **c220).stdout)]
    collectives = ("allgather", "allreduce", "alltoall", "alltoallv", "broadcast", "reducescatter")
    assert names == [f"hcomm-c220-{collective}-ldst" for collective in collectives]
    for name in names:
        assert summary("check", name, "--ranks", "2", **c220)["collective"]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("command", "package"),
    [
        ("run module.yaml", "clt-dav-c310"),
        ("run dialect.yaml", "clt-dav-c310"),
        ("run profile.yaml", "clt-dav-c310"),
        ("run hccl-c310-alltoall", "clt-dav-c310"),
        ("init c310.ll --out new.yaml", "clt-dav-c310"),
        ("run hcomm-c220-alltoall-urma", "clt-hcomm-urma"),
        ("run hcomm-c220-alltoall-ldst --set link=urma", "clt-hcomm-urma"),
        ("run mc2-c220-dispatch", "clt-mc2"),
        ("run shmem-c220-allgather", "clt-shmem"),
        ("run ctp.yaml", "clt-c310-ctp"),
        ("ctp extract ctp.yaml", "clt-c310-ctp"),
        ("compile idle.cpp --chip c220", "clt-ascendc"),
        ("run source.yaml", "clt-ascendc"),
    ],
)
def test_c220_alone_names_the_package_that_is_missing(c220, command, package):
    assert package in refusal(*command.split(), **c220)


@pytest.mark.parametrize("project", sorted(PROJECTS.keys() - {"clt-core"}))
def test_the_advice_for_a_missing_package_gives_its_real_folder(project):
    assert install_advice(project).endswith(f"pip install ./{PROJECTS[project].as_posix()}")


@pytest.mark.parametrize(
    ("packages", "workload"),
    [
        ("dav-c220 shmem", "shmem-c220-allgather-roce"),
        ("dav-c310 shmem", "shmem-c310-allgather-udma"),
        ("dav-c220 mc2", "mc2-c220-dispatch"),
        ("dav-c310 c310-ctp mc2", "mc2-c310-ep-dispatch"),
    ],
)
def test_a_library_plugin_needs_only_its_chip(tmp_path, wheels, packages, workload):
    options = install(tmp_path, [wheels[f"clt-{name}"] for name in ("core", *packages.split())])
    assert workload in clt("workloads", **options).stdout
    assert summary("run", workload, "--ranks", "2", **options)["collective"]["verdict"] == "proved"


@pytest.mark.parametrize("project", sorted(PROJECTS.keys() - {"clt-core"}))
def test_a_plugin_states_the_lowest_version_of_what_it_needs(project):
    needs = map(
        Requirement, tomllib.loads((ROOT / PROJECTS[project] / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    bounds = {each.name: each.specifier for each in needs if each.name in PROJECTS}
    assert "clt-core" in bounds
    for name, bound in bounds.items():
        assert metadata.version(name) in bound and "0.1.0" not in bound


def test_inspect_names_the_package_too(c220):
    assert "clt-dav-c310" in clt("inspect", "c310.ll", **c220).stdout


def test_headers_kernels_schemas_and_report_assets_work_from_the_wheels(everything):
    (everything["cwd"] / "idle.cpp").write_text(KERNEL)
    assert "llvm.hivm.BARRIER" in clt("compile", "idle.cpp", "--chip", "c310", "-o", "-", **everything).stdout
    for workload in ("hcomm-c220-alltoall-urma", "c310-ctp-alltoall", "hccl-c310-alltoall"):
        found = summary("check", workload, "--ranks", "2", "--out", "run", **everything)
        assert found["collective"]["verdict"] == "proved"
    clt("export", "ns3-ub", "run", "--out", "case", **everything)
    clt("export", "chakra", "run", "--out", "chakra", **everything)
    clt("report", "run", "--out", "report.html", **everything)
    assert "<script" in (everything["cwd"] / "report.html").read_text(encoding="utf-8")
    assert "data_race" in clt("explain", "data_race", **everything).stdout


@pytest.mark.matrix
def test_the_plugins_of_the_first_release_run_unchanged(tmp_path, wheels):
    archive = subprocess.run(["git", "archive", FIRST_RELEASE, "plugins", "examples"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tmp_path, check=True)
    for project in tmp_path.glob("*/*/pyproject.toml"):
        subprocess.run([sys.executable, "-c", BUILD, tmp_path], cwd=project.parent, capture_output=True, check=True)
    options = install(tmp_path / "environment", [wheels["clt-core"], *tmp_path.glob("*.whl")], ["ziglang"])
    workloads = json.loads(clt("workloads", "--json", **options).stdout)
    assert len(workloads) == 11  # ten, and the tutorial's
    for workload in workloads:
        assert summary("check", workload["name"], "--ranks", "2", **options)["collective"]["verdict"] == "proved"


@pytest.mark.matrix
def test_pip_installs_from_a_git_url(tmp_path):
    """The committed state, with its dependencies from the index."""
    venv.create(tmp_path, with_pip=True)
    url = f"git+{ROOT.as_uri()}"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    pip = [tmp_path / "bin" / "pip", "install", "--quiet", url]
    pip += [f"{url}#subdirectory=plugins/{name}" for name in ("dav_c220", "mc2", "shmem")]
    subprocess.run(pip, check=True, env=environment)
    for workload in ("hcomm-c220-allgather-ldst", "mc2-c220-dispatch", "shmem-c220-allgather"):
        found = summary("run", workload, "--ranks", "2", command=[tmp_path / "bin" / "clt"], cwd=tmp_path)
        assert found["collective"]["verdict"] == "proved"
