"""Keeps the reference of settings, and the links between the pages, true."""

import json
import re
import tomllib
from pathlib import Path
from typing import get_args, get_origin

import pytest

from greenhouse.config.settings import Settings
from greenhouse.folder.toml_files import Section
from greenhouse.notifying.recipients import Recipients

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "settings.md").read_text("utf-8")


def rows(heading):
    section = REFERENCE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(.+?)` \|(.*?)\|", section, re.MULTILINE))


def defaults(model, values, prefix=""):
    for name, field in model.model_fields.items():
        kinds = [field.annotation, *get_args(field.annotation)]
        inner = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)), None)
        if inner is None or get_origin(field.annotation) is tuple:
            yield prefix + name, values.get(name)
        else:
            named = "NAME." if get_origin(field.annotation) is dict else ""
            yield from defaults(inner, values.get(name) or {}, f"{prefix}{name}.{named}")


@pytest.mark.parametrize(("file", "model"), [("settings.toml", Settings), ("notifications.toml", Recipients)])
def test_every_setting_is_listed_with_its_default(file, model):
    listed = {name: json.loads(default.strip(" `") or "null") for name, default in rows(file).items()}
    assert listed == dict(defaults(model, model().model_dump(mode="json", warnings=False)))


def test_the_example_is_accepted():
    example = tomllib.loads(REFERENCE.split("```toml\n")[1].split("```")[0])
    assert Settings.model_validate(example).device("dev1").crop == "mango"


def test_every_variable_is_listed():
    source = (path for package in ("dashboard", "greenhouse") for path in (ROOT / package).rglob("*.py"))
    used = {name for path in source for name in re.findall(r"LEAFWATCH_[A-Z_]+", path.read_text("utf-8"))}
    assert rows("Environment").keys() == used


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_names_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name}" not in readme] == []
