"""The one place where the bytes of a user's file become text."""

import io
import json
from pathlib import Path

from clt_core.errors import InputError


def as_text(data: bytes) -> str:
    """Text in any Unicode encoding, with plain line ends. Other bytes become U+FFFD, which a comment may hold."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def read_text(path: Path) -> str:
    """The text of a file that a user wrote, whichever editor saved it. Raises `InputError` if it cannot be read."""
    try:
        return as_text(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}; check the path") from None
