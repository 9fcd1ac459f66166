"""The public API explains itself, and its examples run."""

import doctest
import inspect
import re
import typing
from dataclasses import fields
from pathlib import Path
from unittest.mock import patch

import polars as pl
import pytest
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

import taxoboard
import taxoboard.methods
from taxoboard import Board, Suite, evaluate
from taxoboard.methods.protocol import Factory
from taxoboard.options import InitOptions, ReadOptions, RunOptions

PUBLIC = {name: getattr(taxoboard, name) for name in taxoboard.__all__}
FUNCTIONS = {"evaluate": evaluate, "open_folder": taxoboard.open_folder} | {
    f"{owner.__name__}.{name}": member.fget if isinstance(member, property) else member
    for owner in (Board, Suite, taxoboard.Leaderboard, taxoboard.Split)
    for name, member in inspect.getmembers(owner)
    if name[0] != "_" and (callable(member) or isinstance(member, property))
}
EXAMPLES = {
    name: each
    for name, each in (FUNCTIONS | {"Board": Board, "Runs": taxoboard.Runs}).items()
    if ">>>" in inspect.getdoc(each)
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
    suite = Suite.create("suite", [board, Board.init("coins", labels=[0, 1], fixed=True)])
    given = PUBLIC | {"board": board, "suite": suite, "leaderboard": board.score()}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(EXAMPLES[name]), given, name, None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


def own_types(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("taxoboard"):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from own_types(inner)


def test_every_type_that_comes_back_is_exported():
    known = {"Factory": Factory, "pl": pl, "Axes": Axes, "Figure": Figure}
    returned = [typing.get_type_hints(each, localns=known)["return"] for each in FUNCTIONS.values()]
    for result in (
        taxoboard.Result,
        taxoboard.Comparison,
        taxoboard.Receipt,
        taxoboard.Split,
        taxoboard.TeamStatus,
    ):
        returned += [hint for name, hint in typing.get_type_hints(result).items() if name[0] != "_"]
    for name, member in vars(taxoboard.ClassSim).items():
        if name[0] != "_" and callable(function := getattr(member, "func", member)):
            returned.append(typing.get_type_hints(function)["return"])
    assert {each for annotation in returned for each in own_types(annotation)} <= set(PUBLIC.values())
    assert all(each.__doc__ and not each.__doc__.startswith(f"{name}(") for name, each in PUBLIC.items())


WITH_OPTIONS = [
    (Board.init, InitOptions),
    (Board.submit, ReadOptions),
    (Suite.submit, ReadOptions),
    (Board.run, RunOptions),
]


@pytest.mark.parametrize(("method", "options"), [*WITH_OPTIONS, (evaluate, ReadOptions)])
def test_each_flag_is_a_keyword_with_the_same_default(method, options):
    defaults = {name: each.default for name, each in inspect.signature(method).parameters.items()}
    assert all(defaults[each.name] == each.default for each in fields(options))


@pytest.mark.parametrize(("method", "options"), WITH_OPTIONS)
def test_each_keyword_is_passed_on_under_its_own_name(method, options):
    if method is Board.run:
        pytest.importorskip("joblib", reason="running a method needs joblib")
    keywords = {field.name: [field.name] for field in fields(options)}
    required = {
        name: None
        for name, parameter in inspect.signature(method).parameters.items()
        if parameter.default is parameter.empty
    }
    with (
        patch(f"{method.__module__}.{options.__name__}", side_effect=InterruptedError) as made,
        pytest.raises(InterruptedError),
    ):
        method(**required | keywords)
    assert made.call_args.kwargs == keywords


@pytest.mark.parametrize("name", ["items", "classsim", "history", "teams", "figures"])
def test_a_boards_shortcut_takes_all_that_the_leaderboard_does(name):
    def defaults(owner):
        parameters = inspect.signature(getattr(owner, name)).parameters
        return {keyword: parameter.default for keyword, parameter in parameters.items()}

    assert defaults(Board) == defaults(taxoboard.Leaderboard)
