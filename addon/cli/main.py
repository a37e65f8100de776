"""The command line: `shapewright KIND --setting VALUE -o FILE` and `shapewright run RECIPE`."""

import argparse
import io
import re
import signal
import sys
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from ...core.errors import ShapewrightError, unknown
from ...core.io.export_item import ExportItem, Placement
from ...core.io.outputs import PRINT_SIZE
from ...core.kinds.registry import KINDS
from ...core.settings.base import Setting, Settings
from ...core.settings.specs import File, Flag, Rows, as_text
from . import batch, workers
from .recipes import read_recipe
from .render_options import RENDER_SAMPLES, RENDER_SIZE, RenderOptions
from .tasks import Task, checked, run

USER_ERROR = 2
NEGATIVE_NUMBER = re.compile(r"-[\d.]|-inf|-nan")
OUTPUT_FLAGS = {
    "print_size": PRINT_SIZE,
    "render_size": RENDER_SIZE,
    "render_samples": RENDER_SAMPLES,
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self.flags = ["--help"]

    def add_flag(self, group: Any, *names: str, **options: Any) -> None:
        self.flags += group.add_argument(*names, **options).option_strings

    def error(self, message: str) -> NoReturn:
        raise ShapewrightError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")

    def parse(self, arguments: Sequence[str]) -> dict[str, Any]:
        # argparse would take "-1,0,0" and "-1e3" for flags, but not with a space before them.
        words = [f" {each}" if NEGATIVE_NUMBER.match(each) else each for each in arguments]
        parsed, extra = self.parse_known_args(words)
        if extra and extra[0].startswith("-"):
            flags = [flag for flag in self.flags if flag.startswith("--")]
            raise unknown("flag", extra[0].partition("=")[0], flags)
        if extra:
            self.error(f"unexpected {extra[0]!r}")
        return {name: _unpadded(value) for name, value in vars(parsed).items()}

    def add_setting(self, group: Any, name: str, setting: Setting) -> None:
        usual = setting.unset or as_text(setting.default).lower() or "none"
        usual = "an example" if isinstance(setting.spec, Rows) else usual
        options: dict[str, Any] = {
            "default": argparse.SUPPRESS,
            "help": f"{setting.help}: {setting.spec.describe()} (default: {usual})".replace(
                "%", "%%"
            ),
        }
        if isinstance(setting.spec, Flag):
            options["action"] = argparse.BooleanOptionalAction
        else:
            is_single = not hasattr(setting.default, "__len__") or isinstance(setting.default, str)
            options["metavar"] = "FILE" if isinstance(setting.spec, File) else "VALUE"
            options["nargs"] = None if is_single else "+"
        self.add_flag(group, "--" + name.replace("_", "-"), **options)


def _unpadded(value: Any) -> Any:
    if isinstance(value, list):
        return [_unpadded(each) for each in value]
    return (
        value[1:]
        if isinstance(value, str) and NEGATIVE_NUMBER.match(value, 1) and value[0] == " "
        else value
    )


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows may have no × or °
            stream.reconfigure(errors="replace")
    try:
        with _stopping_cleanly():
            return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except ShapewrightError as error:
        print(f"shapewright: {error}", file=sys.stderr)
        return USER_ERROR
    except SystemExit as stop:  # from --help
        return int(stop.code or 0)
    except KeyboardInterrupt:
        print("shapewright: Stopped. No file is half-written.", file=sys.stderr)
        return 130


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Treat a request to end like Ctrl-C, so that unfinished files are cleared away."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual or signal.SIG_DFL)


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_overview())
        raise SystemExit(0 if arguments else USER_ERROR)
    command = arguments[0].lower()
    if command == "run":
        return _run_recipe(arguments[1:])
    if command == workers.COMMAND:
        return workers.serve()
    if command not in KINDS:
        raise unknown("command", arguments[0], (*KINDS, "run"))

    kind = KINDS[command]
    given = _kind_parser(kind).parse(arguments[1:])
    values = {
        name: _value(each, given[name]) for name, each in kind.declared.items() if name in given
    }
    settings = kind.preset(given["preset"], **values) if given["preset"] else kind(**values)
    (task,) = checked([_task([ExportItem(settings, Placement())], given)])
    print(batch.written(task, run(task, shows_progress=True)))
    _name_unused([task], values)
    return 0


def _run_recipe(arguments: list[str]) -> int:
    parser = Parser(prog="shapewright run", description="Build the objects of a TOML recipe.")
    parser.add_argument("recipe", help="the recipe's file")
    _add_output_flags(parser)
    group = parser.add_argument_group("batches")
    parser.add_setting(group, "jobs", batch.JOBS)
    parser.add_flag(group, "--scheduler", metavar="ADDRESS", help="Run the jobs on a Dask cluster")
    parser.add_flag(group, "--force", action="store_true", help="Write finished outputs again too")
    given = parser.parse(arguments)
    if "jobs" in given and given["scheduler"]:
        raise ShapewrightError("Give --jobs or --scheduler, not both.")
    processes = batch.JOBS.check("jobs", _value(batch.JOBS, given.get("jobs", "1")))
    tasks = checked(read_recipe(given["recipe"], _task([], given)), given["recipe"])
    failed = batch.run_all(tasks, processes, given["scheduler"], given["force"])
    _name_unused(tasks)
    return USER_ERROR if failed else 0


def _name_unused(tasks: Sequence[Task], given: Container[str] | None = None) -> None:
    found = (
        each for task in tasks for item in task.items for each in item.settings.unused().items()
    )
    for sentence in dict.fromkeys(text for name, text in found if given is None or name in given):
        print(f"shapewright: {sentence}", file=sys.stderr)


def _overview() -> str:
    commands = {name: kind.__doc__ for name, kind in KINDS.items()}
    commands["run"] = "Build the objects of a TOML recipe"
    return "\n".join(
        [
            "usage: shapewright COMMAND [--setting VALUE ...] [-o FILE ...] [--render PICTURE]\n",
            *(f"  {name:<10} {about}" for name, about in commands.items()),
            "\n`shapewright COMMAND --help` lists a command's settings.",
        ]
    )


def _kind_parser(kind: type[Settings]) -> Parser:
    parser = Parser(
        prog=f"shapewright {kind.kind}",
        usage="%(prog)s [--setting VALUE ...] -o FILE",
        description=kind.__doc__,
    )
    _add_output_flags(parser, taken=kind.declared)
    group = parser.add_argument_group("settings")
    parser.add_flag(
        group, "--preset", metavar="NAME", help=f"Start from: {', '.join(kind.presets)}"
    )
    for name, setting in kind.declared.items():
        parser.add_setting(group, name, setting)
    return parser


def _add_output_flags(parser: Parser, taken: Container[str] = ()) -> None:
    group = parser.add_argument_group("outputs")
    parser.add_flag(
        group,
        "-o",
        *([] if "output" in taken else ["--output"]),
        dest="files",
        action="append",
        default=[],
        metavar="FILE",
        help="A file to write, in the format that its suffix names. Repeat it for more",
    )
    parser.add_flag(
        group, "--render", default="", metavar="FILE", help="A framed, lit picture to write"
    )
    for name, setting in OUTPUT_FLAGS.items():
        parser.add_setting(group, name, setting)


def _value(setting: Setting, typed: bool | str | list[str]) -> Any:
    """Numbers of a vector may be separate words or joined by commas; so may the rows of a list."""
    if isinstance(typed, bool):
        return typed
    if isinstance(typed, list):
        words_are_rows = isinstance(setting.spec, Rows) and all("," in word for word in typed)
        typed = (";" if words_are_rows else " ").join(typed)
    return setting.spec.parse(
        re.sub(r"^(\d+)x(\d+)$", r"\1,\2", typed) if setting is RENDER_SIZE else typed
    )


def _task(items: list[ExportItem], given: dict[str, Any]) -> Task:
    print_size, size, samples = (
        setting.check(name, _value(setting, given[name])) if name in given else setting.default
        for name, setting in OUTPUT_FLAGS.items()
    )
    return Task(items, given["files"], RenderOptions(given["render"], size, samples), print_size)
