"""A user's own method: finding its factory, seeding it, and telling whether it has changed."""

import functools
import importlib
import inspect
import pickle
import random
import secrets
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.methods.protocol import Factory, Method, Setup


@dataclass(frozen=True)
class UserFactory:
    """A factory, or its `package.module:factory`, which each worker process imports for itself."""

    given: str | Factory
    folder: Path
    """Searched first for the module, as `python -m` would."""

    def __call__(self, setup: Setup) -> Method:
        # Loading comes first: a module may draw random numbers, but only the first time that it is imported.
        factory = self._load()
        _seed_global_generators(setup.seed)
        return factory(setup)

    @property
    def name(self) -> str:
        if isinstance(self.given, str):
            return self.given.partition(":")[2]
        return getattr(_unwrapped(self.given), "__name__", type(self.given).__name__)

    def code(self) -> bytes:
        """Return the file that defines the factory, and what it has bound as a closure or partial."""
        import cloudpickle

        # What was typed into a notebook has no file, but is pickled whole.
        file = Path(getattr(inspect.getmodule(_unwrapped(self._load())), "__file__", None) or "")
        source = file.read_bytes() if file.is_file() else b""
        try:
            return source + bytes(cloudpickle.dumps(self.given))
        except (TypeError, pickle.PicklingError):
            return secrets.token_bytes()  # It cannot be recognised again, so it never resumes.

    def _load(self) -> Factory:
        factory = _import(self.given, self.folder) if isinstance(self.given, str) else self.given
        if not callable(factory):
            raise TaxoboardError(
                f"{self.name} is not a factory. Give a class or function that takes a Setup and returns "
                "a new method."
            )
        return factory


def _import(target: str, folder: Path) -> Factory:
    module_name, _, attribute = target.partition(":")
    if not all(part.isidentifier() for part in (*module_name.split("."), attribute)):
        raise TaxoboardError(f"{quote(target)} is not of the form package.module:factory.")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise TaxoboardError(
            f"cannot import {module_name}: {error}. It must be installed, or in the current folder."
        ) from error
    if not hasattr(module, attribute):
        raise TaxoboardError(
            f"{module_name} has no {quote(attribute)}.{did_you_mean(attribute, dir(module))}"
        )
    factory: Factory = getattr(module, attribute)
    return factory


def _unwrapped(factory: Factory) -> Factory:
    return factory.func if isinstance(factory, functools.partial) else factory


def _seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 - other people's code draws from it
    if find_spec("torch"):
        importlib.import_module("torch").manual_seed(seed)
