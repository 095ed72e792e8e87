"""The manual names what exists, and all of it."""

import re
from functools import reduce
from pathlib import Path
from types import ModuleType

import pytest

import omicsprior as op
from omicsprior._cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def public_names():
    for name in op.__all__:
        value = getattr(op, name)
        inner = [f".{part}" for part in value.__all__] if isinstance(value, ModuleType) else [""]
        yield from (f"op.{name}{part}" for part in inner)


def test_the_api_page_lists_every_public_name():
    assert set(public_names()) - set(re.findall(r"`(op\.[\w.]+)", text("api.md"))) == set()


def test_the_plots_page_lists_every_plot():
    assert set(re.findall(r"`op\.pl\.(\w+)", text("plots.md"))) == set(op.pl.__all__)


@pytest.mark.parametrize("command", ["run", "report", "prepare", "doctor"])
def test_the_command_page_lists_every_flag(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    flags = set(re.findall(r"--[a-z][a-z-]+[a-z]", capsys.readouterr().out))
    assert flags - set(re.findall(r"--[a-z-]+", text("command.md"))) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_names_and_links_lead_somewhere(page):
    content = page.read_text(encoding="utf-8")
    names = re.findall(r"\bop((?:\.(?!X\b)\w+)+)", content)  # X stands for any name
    unknown = [
        name
        for name in names
        if reduce(lambda at, part: getattr(at, part, None), name.split(".")[1:], op) is None
    ]
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", content)
    assert unknown + [link for link in links if not (page.parent / link).exists()] == []
