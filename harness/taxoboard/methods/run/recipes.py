"""Turns what a user asked to run into a recipe: a factory, and what must be known about it."""

import functools
import hashlib
import pkgutil
from dataclasses import dataclass, replace
from pathlib import Path

from taxoboard.core.catalogue import METHODS, MethodListing
from taxoboard.errors import TaxoboardError, did_you_mean, quote
from taxoboard.methods.classifiers.base import FeatureSources
from taxoboard.methods.environment import choose_device, is_installed, library_versions, require
from taxoboard.methods.features.backbone import Backbone
from taxoboard.methods.features.cache import Descriptor, FeatureCache
from taxoboard.methods.protocol import Factory
from taxoboard.methods.run.user_methods import UserFactory
from taxoboard.options import DEFAULT_BACKBONE, RunOptions


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A method that is ready to run, whether a reference method or a user's own."""

    name: str
    """The entry's name, unless the user gives another."""
    factory: Factory
    code_digest: str
    """A hash of what the method does, so that a run never resumes from another version's splits."""
    device: str
    settings: dict[str, str]
    """What the entry records of how it was made."""
    description: str = ""
    descriptors: tuple[Descriptor, ...] = ()
    """The features to compute ahead of the splits."""
    is_reference: bool = False
    pretrained: bool = False
    one_vs_rest: bool = False


def make_recipe(method: str | Factory, cache: FeatureCache, options: RunOptions) -> Recipe:
    """Return the recipe for a reference method's name, a `package.module:factory`, or a factory."""
    if not isinstance(method, str) or ":" in method:
        return _user_recipe(method, options)
    if method not in METHODS:
        raise TaxoboardError(
            f"there is no method {quote(method)}.{did_you_mean(method, METHODS)} "
            f"Choose one of {', '.join(METHODS)}, or give your own as package.module:factory."
        )
    return _reference_recipe(method, cache, options)


def _user_recipe(method: str | Factory, options: RunOptions) -> Recipe:
    _refuse_backbone("a method of your own", options)
    device = _device(options)
    require("`taxoboard run`", "joblib")
    factory = UserFactory(method, Path.cwd())
    code_digest = factory.code_digest()
    settings = {
        "method": method if isinstance(method, str) else factory.name,
        "device": device,
        "libraries": library_versions(["torch"] if is_installed("torch") else []),
    }
    return Recipe(
        name=factory.name, factory=factory, code_digest=code_digest, device=device, settings=settings
    )


def _reference_recipe(name: str, cache: FeatureCache, options: RunOptions) -> Recipe:
    listing = METHODS[name]
    backbone = Backbone(options.backbone or DEFAULT_BACKBONE, options.input_size)
    modules = _needed_modules(listing, backbone)
    require(name, *modules)
    method_class = pkgutil.resolve_name(f"taxoboard.methods.classifiers.{listing.class_path}")

    settings = {"method": name}
    if listing.pretrained:
        backbone = replace(backbone, device=_device(options))
        descriptors = (backbone,)
        description = f"{listing.description} ({backbone.label})"
        settings["backbone"] = backbone.label
        settings["input size"] = str(backbone.side or "the backbone's own")
        settings["device"] = backbone.device
    else:
        _refuse_backbone(name, options)
        if options.device not in (None, "cpu"):
            raise TaxoboardError(f"{name} runs on the CPU alone. Leave out --device.")
        descriptors = method_class.descriptors
        description = listing.description
    settings["libraries"] = library_versions(modules)

    return Recipe(
        name=name,
        factory=functools.partial(method_class, sources=FeatureSources(cache, backbone)),
        code_digest=_reference_code_digest(),
        device=backbone.device,
        settings=settings,
        description=description,
        descriptors=descriptors,
        is_reference=True,
        pretrained=listing.pretrained,
        one_vs_rest=listing.one_vs_rest,
    )


def _needed_modules(listing: MethodListing, backbone: Backbone) -> list[str]:
    """Return all the optional modules that a reference method imports."""
    modules = ["sklearn", *listing.needs]
    if listing.pretrained:
        modules += ["torch", backbone.library]
    return modules


def _device(options: RunOptions) -> str:
    return choose_device(options.device, on_cluster=options.scheduler is not None)


def _refuse_backbone(method: str, options: RunOptions) -> None:
    """Refuse the options of a backbone, for a method that has none."""
    if options.backbone is not None or options.input_size is not None:
        pretrained = ", ".join(name for name, listing in METHODS.items() if listing.pretrained)
        raise TaxoboardError(f"--backbone and --input-size are for {pretrained}, not for {method}.")


def _reference_code_digest() -> str:
    """Return a hash of all the source of `taxoboard.methods`."""
    package = Path(__file__).parent.parent
    digest = hashlib.sha256()
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()
