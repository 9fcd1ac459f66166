"""A pretrained network's last hidden layer, from timm or torchvision."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

from taxoboard.errors import TaxoboardError, did_you_mean

TORCHVISION_PREFIX = "torchvision:"
LOCAL_PREFIX = "local-dir:"


@dataclass(frozen=True)
class Backbone:
    """A frozen network that describes whole images.

    torch is imported only to compute, so that a process that reads cached features never pays for it.
    """

    name: str
    """A timm model's name, `local-dir:FOLDER` or `torchvision:NAME`."""
    side: int | None = None
    """The side in pixels of the square that an image is resized to; None for the network's own."""
    device: str = "cpu"

    @property
    def library(self) -> str:
        """The module that provides the network."""
        return "torchvision" if self.name.startswith(TORCHVISION_PREFIX) else "timm"

    @property
    def label(self) -> str:
        """The name as an entry records it, without the path to a local folder."""
        if self._local_folder is None:
            return self.name
        return LOCAL_PREFIX + self._local_folder.name

    @property
    def key(self) -> str:
        # The library's version decides which weights an untagged name stands for.
        parts = ["backbone 1", self.name, f"side {self.side}", f"{self.library} {version(self.library)}"]
        if self._local_folder is not None:
            # A folder's weights can be trained again under the same name.
            for file in sorted(self._local_folder.glob("*")):
                parts.append(f"{file} {file.stat().st_mtime_ns}")
        return ", ".join(parts)

    def describe(self, images: Iterable[Image]) -> list[NDArray[np.float32]]:
        import torch

        network = _load_network(self.name, self.device, self.key)
        side = self.side or network.side
        pixels = np.stack([np.asarray(image.resize((side, side), Resampling.BICUBIC)) for image in images])
        standardised = ((pixels / 255 - network.mean) / network.deviation).astype(np.float32)
        # Permuting leaves the channels last in memory, the faster layout for convolutions.
        batch = torch.from_numpy(standardised).to(self.device).permute(0, 3, 1, 2)
        try:
            with torch.inference_mode():
                features = network.layers(batch).flatten(1)
                return list(features.cpu().numpy())
        except (AssertionError, RuntimeError) as error:
            raise TaxoboardError(
                f"the backbone {self.name} failed on images of {side} pixels (its own --input-size is "
                f"{network.side}) on {self.device}: {error}"
            ) from error

    @property
    def _local_folder(self) -> Path | None:
        if not self.name.startswith(LOCAL_PREFIX):
            return None
        return Path(self.name.removeprefix(LOCAL_PREFIX)).resolve()


@dataclass(frozen=True, kw_only=True)
class _Network:
    """A torch module without its classifying head, and the input that it was trained on."""

    layers: Any
    side: int
    mean: Sequence[float]
    deviation: Sequence[float]


@functools.lru_cache(maxsize=1)
def _load_network(name: str, device: str, _key: str) -> _Network:
    """Return a network that is ready to compute. It is kept for as long as its key stays the same."""
    import torch

    load = _from_torchvision if name.startswith(TORCHVISION_PREFIX) else _from_timm
    try:
        network = load(name)
    except TaxoboardError:
        raise
    except Exception as error:  # Each hub and HTTP client has its own exceptions, with no common base.
        raise TaxoboardError(f"cannot load the pretrained weights of {name}: {error}") from error
    network.layers.eval().to(device, memory_format=torch.channels_last)
    return network


def _from_timm(name: str) -> _Network:
    import timm

    has_source = ":" in name  # timm's own forms, hf-hub:OWNER/MODEL and local-dir:FOLDER
    if not has_source and not timm.is_model(name):
        raise _no_such_backbone(name, timm.list_models(pretrained=True))
    layers = timm.create_model(name, pretrained=True, num_classes=0)
    config = timm.data.resolve_model_data_config(layers)
    return _Network(
        layers=layers, side=config["input_size"][-1], mean=config["mean"], deviation=config["std"]
    )


def _from_torchvision(name: str) -> _Network:
    import torch
    from torchvision import models

    known_names = [TORCHVISION_PREFIX + model for model in models.list_models(module=models)]
    if name not in known_names:
        raise _no_such_backbone(name, known_names)
    architecture = name.removeprefix(TORCHVISION_PREFIX)
    weights = models.get_model_weights(architecture).DEFAULT
    layers = models.get_model(architecture, weights=weights)

    # Families name their ImageNet head differently, but it is always the last linear layer.
    # SqueezeNet has none, so its class scores serve as features.
    linear_layers = [path for path, layer in layers.named_modules() if isinstance(layer, torch.nn.Linear)]
    if linear_layers:
        layers.set_submodule(linear_layers[-1], torch.nn.Identity())
    preset = weights.transforms()
    return _Network(layers=layers, side=preset.crop_size[0], mean=preset.mean, deviation=preset.std)


def _no_such_backbone(name: str, known_names: Sequence[str]) -> TaxoboardError:
    return TaxoboardError(
        f"there is no backbone {name!r}.{did_you_mean(name, known_names)} "
        f"Give a timm model's name, or {TORCHVISION_PREFIX}NAME."
    )
