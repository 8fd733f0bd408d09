import itertools

import numpy as np
import pytest


@pytest.fixture
def save(tmp_path):
    """Writes an array as .npy, or bytes or text as they are, and returns the path."""
    counter = itertools.count()

    def write(content, name=None, version=None):
        is_array = isinstance(content, np.ndarray)
        path = tmp_path / (name or f"input{next(counter)}{'.npy' if is_array else ''}")
        if is_array:
            with path.open("wb") as file:
                np.lib.format.write_array(file, content, version=version)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
