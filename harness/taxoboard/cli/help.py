"""The help of commands with many flags, which lists them by purpose."""

from typing import Any

from typer.core import TyperCommand

USUAL = "Usual options"
OTHER = "Other options"

_READING = {
    "Where the answers stand in a file": "kind id-column label-column row-order transpose n-train trial runs",
    "What the answers mean": (
        "labels-are index-base class-order positive logits allow-none unknown-as-none as-given"
    ),
}
_REGROUPING = {"Coarser categories": "level by-level tree merge"}
_TABLE = {"The table": "columns error-bar caption label"}

FLAGS_BY_PURPOSE = {
    "evaluate": {
        USUAL: "rank-by taxonomy splits groups format",
        "The labels": "truth-column classes exclude acceptable",
        "Scoring": "threshold costs where by",
        **_REGROUPING,
        **_TABLE,
        **_READING,
    },
    "init": {
        USUAL: "labels images fixed taxonomy rank-by title",
        "The labels": "classes id-column label-column index-base exclude preset group-names",
        "Other columns of the labels": "groups slice text-column acceptable",
        "Splitting the items": "splits n-train n-test trials seed allow-fewer",
        "Scoring": "positive threshold costs",
        "A challenge or a course": "hidden public-share contact repository workflow",
    },
    "submit": {
        USUAL: "name replace dry-run format board",
        "About the entry": "team token description url fact extra-data",
        **_READING,
    },
    "run": {
        USUAL: "images n-train device board",
        "About the entry": "name team extra-data replace",
        "Training": "backbone input-size seed runs",
        "Running": "jobs scheduler restart quiet",
    },
    "score": {
        USUAL: "rank-by pairs format board",
        "A part of the board": "n-train where by",
        **_REGROUPING,
        **_TABLE,
    },
    "compare": {
        USUAL: "rank-by top format board",
        "A part of the board": "n-train where",
        "Coarser categories": "depth level tree merge",
    },
    "classsim": {
        USUAL: "top threshold format board",
        "What it is worked out from": "n-train kind images",
        "Files to write": "export-tree export-merge",
    },
    "items": {
        USUAL: "suspects answers limit format board",
        "Filters": "category predicted right wrong method where n-train",
    },
    "serve": {
        USUAL: "port host board",
        "What entrants download": "images data",
        "Limits on uploads": "upload-mb upload-seconds uploads-per-minute",
    },
}
"""For each such command, its headings in order, with the flags under each. The rest come last."""


class GroupedCommand(TyperCommand):
    """A command whose help follows `FLAGS_BY_PURPOSE`. Typer itself groups flags only in rich's slow help."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = []
        flags = {}
        for parameter in self.get_params(ctx):
            line = parameter.get_help_record(ctx)
            if line and parameter.param_type_name == "argument":
                arguments.append(line)
            elif line:
                flags[parameter.opts[0].removeprefix("--")] = line

        sections = {"Arguments": arguments}
        for heading, names in FLAGS_BY_PURPOSE[str(self.name)].items():
            sections[heading] = [flags.pop(name) for name in names.split()]
        sections[OTHER] = list(flags.values())
        for heading, lines in sections.items():
            if lines:
                with formatter.section(heading):
                    formatter.write_dl(lines)
