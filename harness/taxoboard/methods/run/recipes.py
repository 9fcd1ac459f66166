"""Turns what a user asked to run into a recipe: a factory, and what must be known about it."""

import functools
import hashlib
import importlib
import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from taxoboard import __version__
from taxoboard.core.catalogue import METHODS
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.methods.classifiers.base import Resources
from taxoboard.methods.dependencies import require
from taxoboard.methods.features.backbone import Backbone
from taxoboard.methods.features.cache import Descriptor, FeatureCache
from taxoboard.methods.protocol import Factory
from taxoboard.methods.run.devices import choose_device
from taxoboard.methods.run.user_methods import UserFactory
from taxoboard.options import DEFAULT_BACKBONE


@dataclass(frozen=True)
class Recipe:
    name: str
    factory: Factory
    code: str
    """A hash of what the method does, so that a run never resumes from another version's splits."""
    device: str
    settings: dict[str, str]
    description: str = ""
    descriptors: tuple[Descriptor, ...] = ()
    is_reference: bool = False
    pretrained: bool = False
    one_vs_rest: bool = False


def make_recipe(
    method: str | Factory,
    cache: FeatureCache,
    backbone: str | None,
    input_size: int | None,
    device: str | None,
    *,
    on_cluster: bool,
) -> Recipe:
    if not isinstance(method, str) or ":" in method:
        _refuse_backbone("a method of your own", backbone, input_size)
        return _user_recipe(method, choose_device(device, on_cluster=on_cluster))
    if method not in METHODS:
        raise TaxoboardError(
            f"there is no method {quote(method)}.{did_you_mean(method, METHODS)} "
            f"Choose one of {', '.join(METHODS)}, or give your own as package.module:factory."
        )
    listing, network = METHODS[method], Backbone(backbone or DEFAULT_BACKBONE, input_size)
    modules = ["sklearn", *listing.needs, *(("torch", network.library) if listing.pretrained else ())]
    require(method, *modules)
    if listing.pretrained:
        network = replace(network, device=choose_device(device, on_cluster=on_cluster))
    else:
        _refuse_backbone(method, backbone, input_size)
        if device not in (None, "cpu"):
            raise TaxoboardError(f"{method} runs on the CPU alone. Leave out --device.")
    return _reference_recipe(method, Resources(cache, network), modules)


def _refuse_backbone(method: str, backbone: str | None, input_size: int | None) -> None:
    if backbone is not None or input_size is not None:
        pretrained = ", ".join(name for name, listing in METHODS.items() if listing.pretrained)
        raise TaxoboardError(f"--backbone and --input-size are for {pretrained}, not for {method}.")


def _reference_recipe(name: str, resources: Resources, modules: Iterable[str]) -> Recipe:
    listing, backbone = METHODS[name], resources.backbone
    method = pkgutil.resolve_name(f"taxoboard.methods.classifiers.{listing.target}")
    settings = {"method": name}
    if listing.pretrained:
        size = str(backbone.side or "the backbone's own")
        settings |= {"backbone": backbone.label, "input size": size, "device": backbone.device}
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return Recipe(
        name,
        functools.partial(method, resources=resources),
        code=hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest(),
        device=backbone.device,
        settings=settings | {"libraries": _versions(modules)},
        description=listing.description + (f" ({backbone.label})" if listing.pretrained else ""),
        descriptors=(backbone,) if listing.pretrained else method.descriptors,
        is_reference=True,
        pretrained=listing.pretrained,
        one_vs_rest=listing.one_vs_rest,
    )


def _user_recipe(method: str | Factory, device: str) -> Recipe:
    require("`taxoboard run`", "joblib")
    factory = UserFactory(method, Path.cwd())
    code = hashlib.sha256(factory.code()).hexdigest()
    settings = {
        "method": method if isinstance(method, str) else factory.name,
        "device": device,
        "libraries": _versions(["torch"] if find_spec("torch") else []),
    }
    return Recipe(factory.name, factory, code, device, settings)


def _versions(modules: Iterable[str]) -> str:
    libraries = ("numpy", "scipy", "PIL", *modules)
    found = (f"{library} {importlib.import_module(library).__version__}" for library in libraries)
    return ", ".join([f"taxoboard {__version__}", *found])
