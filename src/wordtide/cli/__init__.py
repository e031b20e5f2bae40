"""One thin command for each method of Study."""

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, Group, Parameter

from wordtide import __version__
from wordtide.cli import analysing, collect, evaluate, senses, texts, vectors, viewing, words
from wordtide.cli.parameters import shielded
from wordtide.errors import WordtideError
from wordtide.keywords import with_flags

app = App(
    name="wordtide",
    help="Find which words changed meaning in dated texts, when, and whether to believe it.\n\n"
    "Example: `wordtide demo`",
    version=__version__,
    default_parameter=Parameter(negative_iterable=(), show_default=False),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
COMMANDS: dict[str, list[Callable[..., object]]] = {
    "Start here": [analysing.demo, analysing.analyse, viewing.report, viewing.explore],
    "Texts": [collect.collect, texts.add, texts.documents, texts.stats, texts.size],
    "Change": [analysing.train, analysing.changes, analysing.check, analysing.review, analysing.judge],
    "Words": [
        words.neighbours,
        words.map,
        words.frequency,
        words.collocates,
        words.timeline,
        words.axis,
        words.examples,
    ],
    "Senses": [senses.senses, senses.define_sense, senses.forget_sense],
    "Noisy text": [words.stability, words.neighbour_table, words.spellings],
    "Files for other tools": [
        vectors.export,
        vectors.export_aligned,
        vectors.import_vectors,
        texts.export_texts,
        words.export_uses,
    ],
    "Benchmarks": [evaluate.sweep],
}
for heading, commands in COMMANDS.items():
    group = Group.create_ordered(heading)
    for place, command in enumerate(commands):
        app.command(command, group=group, sort_key=place)
evaluate.evaluate.group = group
app.command(evaluate.evaluate)
app["--help"].group = app["--version"].group = Group.create_ordered("Help")


def _restart_in_utf8() -> None:
    """Under an ASCII locale, Python can read other letters neither in a query nor in a file's name."""
    if sys.getfilesystemencoding() == "ascii" and not all(map(str.isascii, sys.argv)):
        os.execve(
            sys.executable,
            [sys.executable, "-X", "utf8", *sys.orig_argv[1:]],
            os.environ | {"PYTHONUTF8": "1"},
        )


@with_flags()
def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        _restart_in_utf8()
    # Importing Polars and Numba makes many objects and no garbage, so frequent collections only cost time.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(shielded(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        gc.freeze()  # Spares the search for garbage at exit.
    except WordtideError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        print("Stopped. Finished work is kept: run the command again to go on.", file=sys.stderr)
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on closing stdout.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        sys.exit(
            f"Error: a file could not be read or written: {error.strerror or error}{place}. "
            "Check the path, its permissions and the free space, then run the command again."
        )
    except UnicodeEncodeError as error:
        if error.reason != "surrogates not allowed":
            raise
        sys.exit(
            f"Error: {error.object[:60]!a} was not typed in UTF-8. Set the terminal to UTF-8, and type it again."
        )
    except MemoryError:
        sys.exit("Error: the memory ran out. Close other programs, or use fewer cores with --jobs 1.")
