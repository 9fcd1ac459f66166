"""A user's own method: finding its factory, seeding it, and telling whether it has changed."""

import functools
import hashlib
import importlib
import inspect
import pickle
import random
import secrets
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.methods.environment import is_installed
from taxoboard.methods.protocol import Factory, Method, Setup


@dataclass(frozen=True)
class UserFactory:
    """A factory that seeds the global random generators, and then calls the user's own."""

    target: str | Factory
    """The user's factory, or its `package.module:factory`, which each worker process imports for itself."""
    folder: Path
    """Where to look first for the module, as `python -m` would."""

    def __call__(self, setup: Setup) -> Method:
        # Loading comes first: a module may draw random numbers, but only the first time that it is imported.
        factory = self._load()
        _seed_global_generators(setup.seed)
        return factory(setup)

    @property
    def name(self) -> str:
        """The name of the user's class or function."""
        if isinstance(self.target, str):
            return self.target.partition(":")[2]
        return getattr(_without_partial(self.target), "__name__", type(self.target).__name__)

    def code_digest(self) -> str:
        """Return a hash of the file that defines the factory, and of what a closure or partial has bound."""
        import cloudpickle

        source = _module_source(self._load())
        try:
            pickled = cloudpickle.dumps(self.target)
        except (TypeError, pickle.PicklingError):
            # It cannot be recognised again, so it never resumes.
            return secrets.token_hex()
        return hashlib.sha256(source + pickled).hexdigest()

    def _load(self) -> Factory:
        factory = _import_factory(self.target, self.folder) if isinstance(self.target, str) else self.target
        if not callable(factory):
            raise TaxoboardError(
                f"{self.name} is not a factory. Give a class or function that takes a Setup and returns "
                "a new method."
            )
        return factory


def _import_factory(target: str, folder: Path) -> Factory:
    """Return what `package.module:factory` names, looking for the module in `folder` first."""
    module_name, _, attribute = target.partition(":")
    names = [*module_name.split("."), attribute]
    if not all(name.isidentifier() for name in names):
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


def _module_source(factory: Factory) -> bytes:
    """Return the file that defines a factory. One typed into a notebook has none, but is pickled whole."""
    module = inspect.getmodule(_without_partial(factory))
    file = getattr(module, "__file__", None)
    if file is None or not Path(file).is_file():
        return b""
    return Path(file).read_bytes()


def _without_partial(factory: Factory) -> Factory:
    """Return the function that a `functools.partial` wraps, and any other factory as it is."""
    return factory.func if isinstance(factory, functools.partial) else factory


def _seed_global_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 - other people's code draws from it
    if is_installed("torch"):
        import torch

        torch.manual_seed(seed)
