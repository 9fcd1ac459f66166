"""Pretrained networks from timm and torchvision."""

import numpy as np
import pytest

from taxoboard.errors import TaxoboardError
from taxoboard.images import open_image
from taxoboard.methods.environment import choose_device
from taxoboard.methods.features.backbone import Backbone
from taxoboard.methods.features.cache import FeatureCache
from taxoboard.options import DEFAULT_BACKBONE

torch = pytest.importorskip("torch", reason="backbones need torch")
timm = pytest.importorskip("timm", reason="backbones need timm")
torchvision = pytest.importorskip("torchvision", reason="backbones need torchvision")


@pytest.fixture
def squares(images):
    """Two images that are already of the default backbone's own size."""
    return [open_image(path).resize((224, 224)) for path in sorted(images.glob("*/0.png"))[:2]]


def test_features_are_those_of_timms_own_pipeline(squares):
    network = timm.create_model(DEFAULT_BACKBONE, pretrained=True, num_classes=0).eval()
    uncropped = timm.data.resolve_model_data_config(network) | {"crop_pct": 1.0}
    transform = timm.data.create_transform(**uncropped)
    with torch.inference_mode():
        expected = network(torch.stack([transform(image) for image in squares]))

    np.testing.assert_allclose(Backbone(DEFAULT_BACKBONE).describe(squares), expected, atol=1e-4)


def test_a_torchvision_network_gives_the_same_features_from_the_same_weights(squares, monkeypatch):
    weights = timm.create_model(DEFAULT_BACKBONE, pretrained=True).state_dict()
    monkeypatch.setattr(torchvision.models.ResNet18_Weights, "get_state_dict", lambda *_, **__: weights)

    features = Backbone("torchvision:resnet18").describe(squares)

    np.testing.assert_allclose(features, Backbone(DEFAULT_BACKBONE).describe(squares), atol=1e-4)


def test_a_local_folders_features_follow_its_weights(images, tmp_path):
    cache = FeatureCache(tmp_path / "cache")
    folder = tmp_path / "mine"
    backbone = Backbone(f"local-dir:{folder}", side=32)
    features = []
    for seed in (0, 1):
        torch.manual_seed(seed)
        timm.models.save_for_hf(timm.create_model("resnet10t"), folder, safe_serialization=True)
        features.append(cache.table(backbone, [images / "east/0.png"]))

    assert not np.allclose(*features)
    assert backbone.label == "local-dir:mine"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("resnt18.a1_in1k", "Did you mean 'resnet18.a1_in1k'"),
        ("torchvision:inception3", "Did you mean 'torchvision:inception_v3'"),
        ("resnet18.no_such_tag", "cannot load the pretrained weights of resnet18.no_such_tag"),
    ],
)
def test_an_unknown_backbone_is_explained(squares, name, message):
    with pytest.raises(TaxoboardError, match=message):
        Backbone(name).describe(squares)


@pytest.mark.parametrize("device", ["abacus", "cuda:99", "meta"])
def test_a_device_that_cannot_compute_is_refused(device):
    with pytest.raises(TaxoboardError, match=f"cannot use --device {device}"):
        choose_device(device)


@pytest.mark.parametrize(("accelerator", "expected"), [(None, "cpu"), (torch.device("cuda"), "cuda")])
def test_the_default_device_is_the_accelerator_if_there_is_one(monkeypatch, accelerator, expected):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: accelerator)

    assert choose_device(None) == expected
