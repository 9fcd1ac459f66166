"""Reads a whole submission, from files or from memory, and reports all of its problems at once.

A submission is one source, or a source for each run. A source is loaded as parts, such as the files of a
folder. Each part is read as answers or as matrices, the parts of a run are assembled, and the runs are
joined.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from taxoboard.core.arrays import Array
from taxoboard.core.predictions import Answers, Predictions, Runs
from taxoboard.errors import Problems, TaxoboardError, count, naming
from taxoboard.options import ReadOptions
from taxoboard.readers.column_names import is_column_name
from taxoboard.readers.formats.documents import Document
from taxoboard.readers.formats.file import Part
from taxoboard.readers.formats.loaders import as_table
from taxoboard.readers.formats.objects import lasting
from taxoboard.readers.formats.table import Table
from taxoboard.readers.interface import Interface
from taxoboard.readers.kinds import is_matrix
from taxoboard.readers.matching.file_names import Place, locate
from taxoboard.readers.matching.headers import with_named_header, without_titles
from taxoboard.readers.matching.label_matcher import Coding, PositionZero
from taxoboard.readers.matching.target import Context, Target
from taxoboard.readers.matrices.footers import split_footer
from taxoboard.readers.matrices.trials import Matrix, assemble_matrices, read_matrices
from taxoboard.readers.predictions.assembly import assemble
from taxoboard.readers.predictions.from_array import read_array_answers
from taxoboard.readers.predictions.from_table import read_table_answers
from taxoboard.readers.predictions.misreadings import check_reading
from taxoboard.readers.predictions.slots import PartAnswers
from taxoboard.readers.predictions.sources import Source, interface_of, is_by_splits, open_source
from taxoboard.readers.runs import join_runs, parts_by_run, takes_runs

IN_MEMORY = "the predictions"


@dataclass(frozen=True, eq=False)
class ReadSubmission:
    """A submission's checked predictions, and what its entrant should hear of their reading."""

    predictions: Predictions
    hashes: dict[str, str]
    """The SHA-256 of each file."""
    understood: list[str]
    """How the files were understood."""
    assumptions: list[str]
    """The part of that which the files did not say."""
    warnings: list[str]
    interface: Interface
    codings: set[Coding]


def read_submission(
    predictions: Any,
    target: Target,
    options: ReadOptions,
    name: str = IN_MEMORY,
    interface: Interface | None = None,
) -> ReadSubmission:
    """Read a path, paths, an object that messages call `name`, a mapping of splits to such, or runs.

    Positions count as the labels did, unless the options, a 0 among them, or a `Split`'s own labels say not.
    """
    predictions = lasting(predictions)
    interface = interface or interface_of(predictions)
    if target.conventions.index_base == 1 and options.index_base is None and not is_by_splits(predictions):
        try:
            reading = _read(predictions, name, Context(target, options, interface, base=1))
        except TaxoboardError as error:
            if not any(isinstance(problem, PositionZero) for problem in error.problems):
                raise
        else:
            _check_base_is_plain(reading, target, name)
            return reading
    return _read(predictions, name, Context(target, options, interface))


def _check_base_is_plain(reading: ReadSubmission, target: Target, name: str) -> None:
    """Refuse positions that fit from 0 and from 1, where no label may be used to tell which is meant."""
    if not target.benchmark.hidden or Coding.POSITIONS not in reading.codings:
        return
    last = len(target.categories) - 1
    entered = reading.predictions.values()
    if not any(isinstance(answers, Answers) and (answers.ranked == last).any() for answers in entered):
        bases = [reading.interface.option("index_base", base) for base in (0, 1)]
        raise TaxoboardError(f"{name}: its positions could count from 0 or from 1. Add {' or '.join(bases)}.")


def _read(predictions: Any, name: str, context: Context) -> ReadSubmission:
    target = context.target
    options = context.options
    if (isinstance(predictions, Runs) or options.runs) and not takes_runs(target):
        raise TaxoboardError(
            "runs need a board with one test set, and this one has several trials. Train once for each."
        )
    listed_runs = _listed_runs(predictions, options)
    if listed_runs is None:
        inputs = {name: predictions}
    elif listed_runs:
        inputs = {f"{name}, run {number}": run for number, run in enumerate(listed_runs, 1)}
        context.options = replace(options, runs=False)  # the files within one run are not runs again
    else:
        raise TaxoboardError(f"{name}: it has no runs.")

    problems = Problems()
    runs: list[Predictions] = []
    hashes: dict[str, str] = {}
    for number, (input_name, answers) in enumerate(inputs.items(), 1):
        with problems.collecting(), open_source(answers, input_name, context, problems) as source:
            runs += _read_runs(source, context, problems)
            folder = f"{number}/" if len(inputs) > 1 else ""
            hashes |= {folder + file: sha256 for file, sha256 in source.hashes.items()}
    problems.raise_any()

    joined = join_runs(runs, source.name if len(inputs) == 1 else name, context)
    if context.tied_rows:
        context.notes.append(
            f"the highest score is tied in {count(context.tied_rows, 'row')}: the first category wins"
        )
    return ReadSubmission(
        predictions=joined,
        hashes=hashes,
        understood=list(dict.fromkeys(context.notes + context.assumptions)),
        assumptions=list(dict.fromkeys(context.assumptions)),
        warnings=list(dict.fromkeys(context.warnings)),
        interface=context.interface,
        codings=context.codings,
    )


def _listed_runs(predictions: Any, options: ReadOptions) -> Sequence[Any] | None:
    """Each run's predictions, if the runs are given one by one."""
    if isinstance(predictions, Runs):
        return predictions.answers
    if options.runs and isinstance(predictions, list | tuple) and len(predictions) > 1:
        return predictions
    return None


def _read_runs(source: Source, context: Context, problems: Problems) -> list[Predictions]:
    """The runs in a source, which mostly holds one. Those that cannot be read add to `problems`."""
    runs = []
    parts_of_runs = parts_by_run(source.parts, context)
    for parts in parts_of_runs:
        name = parts[0].name if len(parts_of_runs) > 1 else source.name
        with problems.collecting():
            runs.append(_read_run(parts, name, context, is_whole=source.is_whole))
    return runs


def _read_run(parts: Sequence[Part], name: str, context: Context, *, is_whole: bool) -> Predictions:
    """One run's predictions for each experiment. It `is_whole` if all of its files could be loaded."""
    problems = Problems()
    answer_parts: list[PartAnswers] = []
    matrices: list[Matrix] = []
    parts_read = 0
    places = locate([part.tag for part in parts], context)
    for part, place in zip(parts, places, strict=True):
        with problems.collecting(), naming(part.name):
            # Rows that have problems are kept, since they still tell what else is missing.
            part_problems = Problems()
            with part_problems.collecting():
                reading = _read_part(
                    part, replace(place, holds_splits=part.holds_splits), context, part_problems
                )
                if isinstance(reading, PartAnswers):
                    answer_parts.append(reading)
                else:
                    matrices += reading
                parts_read += 1
            part_problems.raise_any()

    if answer_parts and matrices:
        problems.add(
            f"{matrices[0].name} is a matrix, but {answer_parts[0].name} has answers for items. "
            "Send one kind."
        )
        problems.raise_any()
    if not is_whole or parts_read < len(parts):
        # What is wrong has been said. To assemble the rest would only report missing trials too.
        problems.raise_any()
        return {}
    if answer_parts:
        return _assemble_answers(answer_parts, name, context, problems)
    return _assemble_confusions(matrices, name, context, problems)


def _assemble_answers(
    parts: Sequence[PartAnswers], name: str, context: Context, problems: Problems
) -> Predictions:
    assembled = assemble(parts, name, context, problems)
    problems.raise_any()
    for n_train, (answers, own_truth) in reversed(assembled.items()):  # the largest shows a misreading best
        where = name if len(assembled) == 1 else f"{name}, N_train {n_train}"
        with naming(where):
            check_reading(answers, own_truth, context.target.benchmark.keys[n_train], parts, where, context)
    context.notes += [part.understood for part in parts]
    context.codings.update(part.coding for part in parts)
    return {n_train: answers for n_train, (answers, _) in assembled.items()}


def _assemble_confusions(
    matrices: Sequence[Matrix], name: str, context: Context, problems: Problems
) -> Predictions:
    if context.target.benchmark.dataset.acceptable is not None:
        problems.add(
            f"{name}: a matrix cannot say which answers were acceptable. Send an answer for each item."
        )
    confusions = assemble_matrices(matrices, name, context, problems)
    problems.raise_any()
    for matrix in matrices:
        is_of_one_trial = matrix.trial and matrix.experiment.trials > 1
        context.notes.append("a confusion matrix for each trial" if is_of_one_trial else "a confusion matrix")
    return dict(confusions)


def _read_part(part: Part, place: Place, context: Context, problems: Problems) -> PartAnswers | list[Matrix]:
    content: Table | Array
    if isinstance(part.content, Table | Document):
        content = _trimmed(as_table(part.content), part.name, context)
    else:
        content = part.content
    if not context.options.logits and is_matrix(content, context):
        return read_matrices(part, content, place, context)
    if context.options.transpose:
        raise TaxoboardError(
            f"it is not a confusion matrix, so {context.option('transpose')} does not apply."
        )
    if isinstance(content, Table):
        return read_table_answers(part, content, place, context, problems)
    return read_array_answers(part, content, place, context, problems)


def _trimmed(table: Table, name: str, context: Context) -> Table:
    """A table without the titles above it and, if it is a matrix, without the text below it."""
    if context.chosen_headings:
        table = with_named_header(table, context.knows, context.chosen_headings)
    if _is_one_row_of_names(table):
        with_named_header(table, context.knows)  # refuses a header with no rows
    body, footer = split_footer(table, context)
    body = without_titles(body, context.knows)
    if not footer:
        return body
    if is_matrix(body, context):
        context.warnings.append(f"{name}: skipped the text below the matrix: {footer}.")
        return body
    return without_titles(table, context.knows)


def _is_one_row_of_names(table: Table) -> bool:
    if table.height != 1 or table.width == 1:
        return False
    return all(is_column_name(cell) for cell in table.top()[0] if cell)
