"""Opens people's images as plain RGB, whatever their mode."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from taxoboard.errors import TaxoboardError, no_such_images


def open_image(path: Path) -> Image.Image:
    """Return the upright RGB pixels of an image, on white where it is transparent, with no metadata."""
    try:
        pixels = _read_rgba(path)
    except FileNotFoundError:
        raise no_such_images([path]) from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise TaxoboardError(
            f"{path}: not a readable image ({error}). Replace it with a whole copy."
        ) from None
    canvas = Image.new("RGB", pixels.size, "white")
    canvas.paste(pixels, mask=pixels)
    return canvas


def _read_rgba(path: Path) -> Image.Image:
    """Return an image turned upright, with 8 bits each of red, green, blue and opacity."""
    with Image.open(path) as file:
        image = ImageOps.exif_transpose(file)
        # Pillow opens a 16-bit greyscale PPM in its 32-bit mode, "I".
        has_16_bits = image.mode.startswith("I;16") or (image.mode == "I" and file.format == "PPM")
        if has_16_bits:
            # Pillow would clip these pixels at 255 instead of scaling them.
            high_bytes = (np.asarray(image) >> 8).astype(np.uint8)
            image = Image.fromarray(high_bytes)
        elif image.mode in ("I", "F"):
            raise TaxoboardError(f"{path}: its 32-bit pixels have no set range. Save it with 8 or 16 bits.")
        return image.convert("RGBA")
