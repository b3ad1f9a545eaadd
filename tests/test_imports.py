"""Imports go one way, and only the layers that need a heavy library know it."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BELOW = {
    "pages": {"dashboard", "greenhouse", "training", "inference", "data_sources"},
    "dashboard": {"greenhouse", "training", "inference", "data_sources"},
    "greenhouse": {"training", "inference", "data_sources"},
    "training": {"inference"},
    "inference": set(),
    "data_sources": set(),
}
# The packages of `greenhouse`, lowest first.
DOMAIN = (
    *("folder", "config", "store", "access", "readings", "discovery", "photos", "leaves", "climate", "water"),
    *("review", "judging", "camera", "alerting", "notifying", "intake", "polling", "connections", "files"),
    *("keeping", "service"),
)
KNOWN_ONLY_IN = {
    "streamlit": ("pages/", "dashboard/"),
    "torch": ("training/backbone/",),
    "timm": ("training/backbone/",),
    "sqlalchemy": ("greenhouse/",),
}


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_imports_only_what_is_below_it(layer):
    above = BELOW.keys() - BELOW[layer] - {layer}
    wrong = [
        (name, package)
        for file in (ROOT / layer).rglob("*.py")
        for name in [file.relative_to(ROOT).as_posix()]
        for package in imported_by(file)
        if package in above or not name.startswith(KNOWN_ONLY_IN.get(package, ""))
    ]
    assert wrong == []


def test_a_package_of_the_domain_loads_only_those_before_it():
    def rank(name):
        return -1 if (ROOT / "greenhouse" / name).with_suffix(".py").exists() else DOMAIN.index(name)

    wrong = [
        (str(file), node.module)
        for file in (ROOT / "greenhouse").rglob("*.py")
        for node in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ImportFrom) and node.module.startswith("greenhouse.")
        if rank(node.module.split(".")[1]) > rank(file.relative_to(ROOT).parts[1])
    ]
    assert wrong == []
