"""Opening people's images, whatever their mode."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from taxoboard.errors import TaxoboardError, no_such_images


def open_image(path: Path) -> Image.Image:
    """The upright RGB pixels of an image, on white where it is transparent, with no metadata."""
    try:
        with Image.open(path) as file:
            image = ImageOps.exif_transpose(file)
            # Pillow would clip deep pixels at 255 instead of scaling them.
            if image.mode.startswith("I;16") or (image.mode, file.format) == ("I", "PPM"):
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            elif image.mode in ("I", "F"):
                raise TaxoboardError(
                    f"{path}: its 32-bit pixels have no set range. Save it with 8 or 16 bits."
                )
            pixels = image.convert("RGBA")
    except FileNotFoundError:
        raise no_such_images([path]) from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise TaxoboardError(
            f"{path}: not a readable image ({error}). Replace it with a whole copy."
        ) from None
    canvas = Image.new("RGB", pixels.size, "white")
    canvas.paste(pixels, mask=pixels)
    return canvas
