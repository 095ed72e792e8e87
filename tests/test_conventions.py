"""Every public function keeps to the same habits."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import omicsprior as op


def public_functions():
    for name in op.__all__:
        member = getattr(op, name)
        if inspect.ismodule(member):
            yield from ((f"{name}.{inner}", getattr(member, inner)) for inner in member.__all__)
        else:
            yield name, member


FUNCTIONS = {name: member for name, member in public_functions() if inspect.isfunction(member)}
DEFAULTS = {"key": "omicsprior", "copy": False, "overwrite": False, "layer": None, "show": None}
OTHER_SPELLINGS = {"inplace", "random_state", "rng", "n_components", "n_comps", "adata", "mdata"}


def within(*namespaces):
    return [name for name in FUNCTIONS if name.partition(".")[0] in namespaces]


def parameters(name):
    return inspect.signature(FUNCTIONS[name]).parameters


@pytest.mark.parametrize("name", FUNCTIONS)
def test_documented_annotated_and_named_alike(name):
    signature = inspect.signature(FUNCTIONS[name])
    assert inspect.getdoc(FUNCTIONS[name])
    assert signature.return_annotation is not signature.empty
    for position, parameter in enumerate(signature.parameters.values()):
        assert parameter.annotation is not parameter.empty
        assert parameter.name not in OTHER_SPELLINGS
        if position >= 2 or parameter.name in (*DEFAULTS, "key_added"):
            assert parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD), parameter
        if parameter.name in DEFAULTS:
            assert parameter.default == DEFAULTS[parameter.name]


@pytest.mark.parametrize("name", within("get", "pl", "export"))
def test_readers_take_the_object_first_and_a_key(name):
    assert next(iter(parameters(name))) == "data" and "key" in parameters(name)


@pytest.mark.parametrize("name", within("tl"))
def test_tools_explain_every_option_and_what_they_write(name):
    lines = inspect.getdoc(FUNCTIONS[name]).splitlines()
    explained = {word.strip("*") for line in lines for word in line.split(", ")}
    assert set(parameters(name)) <= explained and "Returns" in lines
    assert {"key", "key_added"} & set(parameters(name))
    writes_in_place = "None" in str(inspect.signature(FUNCTIONS[name]).return_annotation)
    assert writes_in_place == ("copy" in parameters(name))


def test_only_the_entry_point_imports_the_command():
    package = Path(op.__file__).parent
    importers = {
        path.relative_to(package).parts[0]
        for path in package.rglob("*.py")
        if re.search(r"(from|import) .*\b_cli\b", path.read_text(encoding="utf-8"))
    }
    assert importers == {"_cli", "__main__.py"}


def test_importing_loads_nothing_heavy():
    script = """
import sys, omicsprior
assert not {"numpy", "pandas", "anndata"} & set(sys.modules)
import mudata
before = set(sys.modules)
omicsprior.get.claims, omicsprior.Prior, omicsprior.pathways.read
assert not {"matplotlib", "arviz_base", "cmdstanpy", "rpy2", "jinja2"} & (set(sys.modules) - before)
omicsprior.tl.fit
assert "scipy.stats" not in set(sys.modules) - before
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
