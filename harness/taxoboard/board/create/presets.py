"""What ships with the package: presets and the demo board."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.options import InitOptions
from taxoboard.readers.formats.yaml import read_yaml

PACKAGE = Path(__file__).parents[2]
PRESETS = PACKAGE / "presets"


def demo_folder() -> Path:
    """The repository's own board: beside the package in a wheel, two folders up in a checkout."""
    return PACKAGE.parent.parent if PACKAGE.parent.name == "harness" else PACKAGE.parent / "taxoboard_demo"


def with_preset(options: InitOptions) -> tuple[InitOptions, dict[str, Any]]:
    """The options with its preset's categories and trees, and the preset's own file."""
    if options.preset is None:
        return options, {"ignore": [], "settings": {}}
    names = sorted(each.name for each in PRESETS.iterdir())
    if options.preset not in names:
        raise TaxoboardError(f"there is no preset {quote(options.preset)}. Choose from {few(names)}.")
    if options.classes is not None:
        raise TaxoboardError("--preset and --classes each give the categories. Give one.")
    folder = PRESETS / options.preset
    preset = read_yaml(folder / "preset.yaml").data
    states_its_counts = not options.has_items and not options.fixed and options.n_test is None
    filled = replace(
        options,
        classes=folder / "categories.csv",
        taxonomies=[*(folder / name for name in preset["taxonomies"]), *options.taxonomies],
        n_test=int(preset["n_test"]) if states_its_counts else options.n_test,
    )
    return filled, preset
