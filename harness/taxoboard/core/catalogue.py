"""The reference methods by name. Importing this imports none of them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Listing:
    target: str
    """`module:class`, within classifiers/."""
    description: str
    needs: tuple[str, ...] = ()
    """Optional modules, besides scikit-learn and those of a backbone."""
    pretrained: bool = False
    one_vs_rest: bool = False
    """Whether its scores are independent of each other, for the board to read by the one-vs-rest rule."""


METHODS = {
    "correlation": Listing(
        "correlation:Correlation", "One-vs-rest SVMs on the correlation of 8 × 8 thumbnails"
    ),
    "nearest-neighbour": Listing(
        "correlation:NearestNeighbour", "The category of the best-correlated 8 × 8 thumbnail"
    ),
    "spatial-pyramid": Listing(
        "spatial_pyramid:SpatialPyramid",
        "Dense SIFT, 200 words, a three-level pyramid and one-vs-rest SVMs on the intersection kernel",
        needs=("cv2",),
    ),
    "multiple-kernels": Listing(
        "multiple_kernels:MultipleKernels",
        "One-vs-rest SVMs on a learned mix of appearance, shape, texture and colour kernels",
        needs=("cv2",),
    ),
    "average-kernels": Listing(
        "multiple_kernels:AverageKernels",
        "One-vs-rest SVMs on the plain average of appearance, shape, texture and colour kernels",
        needs=("cv2",),
    ),
    "multi-class": Listing(
        "transfer:MultiClass", "A softmax layer on a frozen pretrained network", pretrained=True
    ),
    "one-vs-rest": Listing(
        "transfer:OneVsRest",
        "A binary classifier per category on a frozen pretrained network; the first above 0.5 answers",
        pretrained=True,
        one_vs_rest=True,
    ),
    "two-level": Listing(
        "two_level:TwoLevel",
        "One-vs-rest, with a second classifier against each category's ClassSim neighbours",
        pretrained=True,
    ),
}
