"""What commands share in reporting trouble: one sentence on standard error, and no traceback."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from data_sources.source import SourceError
from greenhouse.errors import LeafwatchError


@contextmanager
def plain_errors() -> Iterator[None]:
    """Ends the command with exit status 1 on an error that the user can put right. Also a decorator."""
    output = sys.__stdout__
    if output and output is sys.stdout and isinstance(output.buffer, io.RawIOBase):
        # Unbuffered, as in a container, Python drops without a word the part of a write that does not fit.
        sys.stdout = open(output.fileno(), "w", encoding=output.encoding, closefd=False)  # noqa: SIM115
    try:
        yield
        # Or a full disk would show only as Python exits.
        sys.stdout.flush()
    except (LeafwatchError, SourceError) as error:
        raise click.ClickException(printable(str(error))) from None
    except BrokenPipeError:
        # Click ends quietly when the reader of the output has gone.
        raise
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            with suppress(OSError):
                sys.stdout.close()
        raise click.ClickException(
            f"{error.filename or 'A file'} cannot be used ({error.strerror}); "
            "check its permissions and the disk's free space."
        ) from None


def printable(text: str) -> str:
    """Text from a database or a file name, with nothing in it that a terminal would obey."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
