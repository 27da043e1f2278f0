"""Writing a file as pygames does: a crash or a full disk never leaves half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from pygames._checks import PathLike, file_path

__all__ = ["replacing"]


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of `path` once it is complete, or else never.

    Parameters
    ----------
    path : str or path-like
        The file to write. A device or a pipe is written to directly.

    Yields
    ------
    binary file
        A draft beside `path`, which replaces it when the block ends without an error.

    Raises
    ------
    OSError
        If it cannot be written; what `path` held is kept.
    ValueError, TypeError
        If `path` cannot be the name of a file.

    Examples
    --------
    >>> with replacing("notes.txt") as file:
    ...     file.write(b"hold at 20")
    10
    """
    path = file_path("path", path)
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
