"""All that other people's programs and scripts may lean on, as lines of text."""
import ctypes
import re
import tempfile
from pathlib import Path

from harness import PROGRAM, ROOT, run
from layouts import describe_headers, output
from messages import describe_messages

LISTINGS = Path(__file__).resolve().parent / "listings"


def exports(library):
    return [line.split()[-1] for line in output("nm", "-D", "--defined-only", library).splitlines()]


def describe_command(name):
    usage, _, rest = run(name, "--help").stdout.partition("\n")
    yield f"command {name}"
    words = usage.split()[3:-1]
    for place, word in enumerate(word for word in words if not word.startswith("-")):
        yield f"command {name} argument {place + 1}"
    yield from (f"command {name} needs {word}" for word in words if word.startswith("-"))
    for letter, option, value in re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", rest, re.M):
        yield f"command {name} {option}{' VALUE' if value else ''}"
        if letter:
            yield f"command {name} {option} is {letter}"
        if re.fullmatch(r"[a-z_|-]+", value):
            yield from (f"command {name} {option} takes {choice}" for choice in value.split("|"))


def command_names():
    return re.findall(r"^  (\w+)", run("--help").stdout.split("Commands:")[1].split("\n\n")[0], re.M)


def operations():
    table = (ROOT / "service/ops/call.h").read_text("utf-8")
    return {f"operation {name} {role.lower()}" for name, role in re.findall(r"\bX\((\w+), ([A-Z]+)\)", table)}


def status_names():
    """They are the protocol's error codes too, some of which no test can call forth at will."""
    name_of = ctypes.CDLL(str(PROGRAM.parent / "libwayfare-core.so")).wf_status_name
    name_of.restype = ctypes.c_char_p
    statuses = re.search(r"enum wf_status {(.*?)}", (ROOT / "include/wayfare.h").read_text("utf-8"), re.S)[1]
    return {f"status {name} is named {name_of(int(number)).decode()}"
            for name, number in re.findall(r"(WF_\w+) = (\d+)", statuses)}


def columns():
    with tempfile.TemporaryDirectory() as folder:
        output("cc", f"-I{ROOT}", f"-I{ROOT}/include", LISTINGS.parent / "columns.c",
               PROGRAM.parent / "libwayfare-core.a", "-lm", "-pthread", "-o", f"{folder}/columns")
        return set(output(f"{folder}/columns").splitlines())


def present_surface():
    """The set of lines for each file of listings/."""
    libraries = {library.stem: exports(library) for library in PROGRAM.parent.glob("libwayfare*.so")}
    types, functions = describe_headers(sorted((ROOT / "include").glob("*.h")), set().union(*libraries.values()))
    requests, replies = describe_messages()
    return {"types.txt": types | status_names(), "operations.txt": operations(), "requests.txt": requests,
            "replies.txt": replies, "columns.txt": columns(),
            "commands.txt": {line for name in command_names() for line in describe_command(name)},
            **{f"{library}.txt": {f"{name}: {functions[name]}" for name in names}
               for library, names in libraries.items()}}


def promised_surface():
    return {path.name: set(path.read_text("utf-8").splitlines()) for path in LISTINGS.glob("*.txt")}


def only_in(one, other):
    return sorted(f"{file}: {line}" for file, lines in one.items() for line in lines - other.get(file, set()))
