"""What ships with the package: presets and the demo board."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from taxoboard.errors import TaxoboardError, few, quote
from taxoboard.options import InitOptions
from taxoboard.readers.formats.yaml import read_yaml

PACKAGE = Path(__file__).parents[2]
PRESETS = PACKAGE / "presets"


@dataclass(frozen=True)
class Preset:
    """What a preset gives a board besides options."""

    ignored_folders: list[str] = field(default_factory=list)
    """Folders of images that are no category, such as Caltech-256's clutter."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Keys of board.yaml."""


def demo_folder() -> Path:
    """The repository's own board: beside the package in a wheel, two folders up in a checkout."""
    is_checkout = PACKAGE.parent.name == "harness"
    return PACKAGE.parent.parent if is_checkout else PACKAGE.parent / "taxoboard_demo"


def with_preset(options: InitOptions) -> tuple[InitOptions, Preset]:
    """The options with their preset's categories and trees, and the rest of the preset."""
    if options.preset is None:
        return options, Preset()
    names = sorted(folder.name for folder in PRESETS.iterdir())
    if options.preset not in names:
        raise TaxoboardError(f"there is no preset {quote(options.preset)}. Choose from {few(names)}.")
    if options.classes is not None:
        raise TaxoboardError("--preset and --classes each give the categories. Give one.")

    folder = PRESETS / options.preset
    content = read_yaml(folder / "preset.yaml").data
    trees = [folder / name for name in content["taxonomies"]]
    options = replace(options, classes=folder / "categories.csv", taxonomies=[*trees, *options.taxonomies])
    # A board with no items cannot count its test items, and needs their number for its intervals.
    if not options.has_items and not options.fixed and options.n_test is None:
        options = replace(options, n_test=int(content["n_test"]))
    return options, Preset(ignored_folders=content["ignore"], settings=content["settings"])
