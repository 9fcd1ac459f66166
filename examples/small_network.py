"""A method of one's own: a small convolutional network, trained from scratch through a DataLoader.

taxoboard run examples.small_network:SmallNetwork --images FOLDER --n-train 5
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision import transforms

from taxoboard.methods import ImageDataset, Setup

EPOCHS = 20
TEST_TRANSFORM = transforms.Compose([transforms.Resize((32, 32)), transforms.ToTensor()])
TRAIN_TRANSFORM = transforms.Compose([transforms.RandomHorizontalFlip(), TEST_TRANSFORM])


def convolution_block(in_channels: int, out_channels: int) -> nn.Module:
    """Return a block of layers that halves the height and width of its input."""
    return nn.Sequential(
        nn.Conv2d(in_channels, out_channels, kernel_size=3, padding=1),
        nn.GroupNorm(4, out_channels),
        nn.ReLU(),
        nn.MaxPool2d(2),
    )


class SmallNetwork:
    """Three convolution blocks and a linear head. Taxoboard makes a new one for each split."""

    def __init__(self, setup: Setup) -> None:
        # torch is already seeded with setup.seed, so the same run gives the same network.
        self.device = setup.device
        # The blocks leave 64 channels of 4 × 4 pixels.
        head = nn.Linear(64 * 4 * 4, len(setup.categories))
        self.network = nn.Sequential(
            convolution_block(3, 16),
            convolution_block(16, 32),
            convolution_block(32, 64),
            nn.Flatten(),
            head,
        )
        self.network.to(self.device)

    def fit(self, images: Sequence[Path], labels: np.ndarray) -> None:
        """Train on the images. A label is a position in `setup.categories`."""
        dataset = ImageDataset(images, labels.tolist(), TRAIN_TRANSFORM)
        loader = DataLoader(dataset, batch_size=32, shuffle=True)
        optimiser = torch.optim.AdamW(self.network.parameters())
        for _ in range(EPOCHS):
            for pixels, targets in loader:
                logits = self.network(pixels.to(self.device))
                loss = nn.functional.cross_entropy(logits, targets.to(self.device))
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()

    @torch.inference_mode()
    def predict(self, images: Sequence[Path]) -> torch.Tensor:
        """Return a row of scores for each image, one for each category."""
        self.network.eval()
        no_labels = [-1] * len(images)
        loader = DataLoader(ImageDataset(images, no_labels, TEST_TRANSFORM), batch_size=256)
        return torch.cat([self.network(pixels.to(self.device)) for pixels, _ in loader])
