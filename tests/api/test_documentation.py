"""The public API explains itself, and its examples run."""

import doctest
import inspect
import re
import typing
from dataclasses import fields
from pathlib import Path

import polars as pl
import pytest
from PIL import Image

import taxoboard
import taxoboard.methods
from taxoboard import Board, evaluate
from taxoboard.methods.protocol import Factory
from taxoboard.options import InitOptions, ReadOptions, RunOptions

PUBLIC = {name: getattr(taxoboard, name) for name in taxoboard.__all__}
FUNCTIONS = {"evaluate": evaluate} | {
    f"{owner.__name__}.{name}": member.fget if isinstance(member, property) else member
    for owner in (Board, taxoboard.Suite, taxoboard.Leaderboard, taxoboard.Split)
    for name, member in inspect.getmembers(owner)
    if name[0] != "_" and (callable(member) or isinstance(member, property))
}
EXAMPLES = {
    name: each
    for name, each in (FUNCTIONS | {"Board": Board, "Runs": taxoboard.Runs}).items()
    if (">>>" in inspect.getdoc(each) and name.partition(".")[0] != "Suite") or name == "Suite.create"
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_is_documented_with_an_example(name):
    text = inspect.getdoc(FUNCTIONS[name])
    arguments = set(inspect.signature(FUNCTIONS[name]).parameters) - {"self"}
    assert arguments <= set(re.findall(r"\w+", text.partition(">>>")[0]))
    assert not arguments or ">>>" in text or text.startswith(("Short for", "The same as"))


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.slow
def test_the_example_runs(name, tmp_path, monkeypatch):
    if name == "Board.run":
        pytest.importorskip("joblib", reason="running a method needs joblib")
    monkeypatch.chdir(tmp_path)
    for n in range(8):
        Path("photos", "ab"[n % 2]).mkdir(parents=True, exist_ok=True)
        Image.effect_noise((8, 8), 10 + n).save(f"photos/{'ab'[n % 2]}/{n}.png")
    Board.init("birds", images="photos", n_train=2, n_test=2, trials=1)
    light = {"light": ["day", "night", "day", "night"]}
    board = Board.init("pets", labels=["cat", "cat", "dog", "dog"], fixed=True, slices=light)
    board.submit(["cat", "dog", "dog", "dog"], name="forest")
    board.submit(["cat", "cat", "dog", "dog"], name="network")
    given = PUBLIC | {"board": board, "leaderboard": board.score()}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(EXAMPLES[name]), given, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


def own_types(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("taxoboard"):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from own_types(inner)


def test_every_type_that_comes_back_is_exported():
    known = {"Factory": Factory, "pl": pl}
    returned = [typing.get_type_hints(each, localns=known)["return"] for each in FUNCTIONS.values()]
    for result in (taxoboard.Result, taxoboard.Comparison, taxoboard.Receipt, taxoboard.Split):
        returned += typing.get_type_hints(result).values()
    for name, member in vars(taxoboard.ClassSim).items():
        if name[0] != "_" and callable(function := getattr(member, "func", member)):
            returned.append(typing.get_type_hints(function)["return"])
    assert {each for annotation in returned for each in own_types(annotation)} <= set(PUBLIC.values())
    assert all(each.__doc__ and not each.__doc__.startswith(f"{name}(") for name, each in PUBLIC.items())


@pytest.mark.parametrize(
    ("method", "options"), [(Board.init, InitOptions), (Board.submit, ReadOptions), (Board.run, RunOptions)]
)
def test_each_flag_is_a_keyword_with_the_same_default(method, options):
    defaults = {name: each.default for name, each in inspect.signature(method).parameters.items()}
    assert all(defaults[each.name] == each.default for each in fields(options))
