"""The reference methods by name. Importing this imports none of them, so `--help` can list them cheaply."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class MethodListing:
    """What is known of a reference method before it is imported."""

    class_path: str
    """Its class, as `module:Class` within `taxoboard.methods.classifiers`."""
    description: str
    needs: tuple[str, ...] = ()
    """The optional modules that it imports, besides scikit-learn and those of a backbone."""
    pretrained: bool = False
    """Whether it takes its features from a backbone, and so uses extra data."""
    one_vs_rest: bool = False
    """Whether its scores are independent of each other, for the board to read by the one-vs-rest rule."""


METHODS = {
    "correlation": MethodListing(
        class_path="correlation:Correlation",
        description="One-vs-rest SVMs on the correlation of 8 × 8 thumbnails",
    ),
    "nearest-neighbour": MethodListing(
        class_path="correlation:NearestNeighbour",
        description="The category of the best-correlated 8 × 8 thumbnail",
    ),
    "spatial-pyramid": MethodListing(
        class_path="spatial_pyramid:SpatialPyramid",
        description=(
            "Dense SIFT, 200 words, a three-level pyramid and one-vs-rest SVMs on the intersection kernel"
        ),
        needs=("cv2",),
    ),
    "multiple-kernels": MethodListing(
        class_path="multiple_kernels:MultipleKernels",
        description="One-vs-rest SVMs on a learned mix of appearance, shape, texture and colour kernels",
        needs=("cv2",),
    ),
    "average-kernels": MethodListing(
        class_path="multiple_kernels:AverageKernels",
        description="One-vs-rest SVMs on the plain average of appearance, shape, texture and colour kernels",
        needs=("cv2",),
    ),
    "multi-class": MethodListing(
        class_path="transfer:MultiClass",
        description="A softmax layer on a frozen pretrained network",
        pretrained=True,
    ),
    "one-vs-rest": MethodListing(
        class_path="transfer:OneVsRest",
        description=(
            "A binary classifier per category on a frozen pretrained network; the first above 0.5 answers"
        ),
        pretrained=True,
        one_vs_rest=True,
    ),
    "two-level": MethodListing(
        class_path="two_level:TwoLevel",
        description="One-vs-rest, with a second classifier against each category's ClassSim neighbours",
        pretrained=True,
    ),
}
