"""What the compiler makes of the public headers, read from its debugging information."""
import math
import re
import subprocess
import tempfile
from pathlib import Path

from harness import PATIENCE

# The library lends these out one at a time by pointer, so they may grow, as may those that begin with `size`.
LENT = {"wf_diagnostic", "wf_edit_record", "wf_explanation", "wf_flaw", "wf_leg", "wf_raster_row", "wf_reason",
        "wf_row", "wf_row_value", "wf_trip", "wf_verdict", "wf_follower_question"}
# Compilers spell these in several ways.
SPELLING = {"long unsigned int": "unsigned long", "long int": "long"}


def output(*command, source=None):
    done = subprocess.run(command, input=source, capture_output=True, text=True, timeout=PATIENCE, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def read_entries(dump):
    """Each entry by its offset: a dict of its attributes, its `tag` and its `children`."""
    entries, parents, entry = {}, {}, {}
    for line in dump.splitlines():
        if head := re.match(r" <(\d+)><(\w+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)", line):
            depth = int(head[1])
            entry = entries[int(head[2], 16)] = parents[depth] = {"tag": head[3], "children": []}
            if depth:
                parents[depth - 1]["children"].append(entry)
        elif attribute := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:\(.*\): )?(.*)", line):
            entry[attribute[1]] = attribute[2].strip()
    for entry in entries.values():
        entry["type"] = entries[int(entry["type"].strip("<>"), 16)] if "type" in entry else None
    return entries.values()


def length_of(dimension):
    return int(dimension["count"], 0) if "count" in dimension else int(dimension["upper_bound"], 0) + 1


def spell(kind):
    """A type, read from right to left: `char const *`."""
    if kind is None:
        return "void"
    if "name" in kind:
        return SPELLING.get(kind["name"], kind["name"])
    inner, parts = spell(kind["type"]), kind["children"]
    if kind["tag"] == "subroutine_type":
        return f"{inner} ({', '.join(spell(part['type']) if part['type'] else '...' for part in parts)})"
    if kind["tag"] == "array_type":
        return inner + "".join(f"[{length_of(part)}]" for part in parts)
    if kind["tag"] == "enumeration_type":
        return "enum"
    return inner + {"pointer_type": " *", "const_type": " const"}[kind["tag"]]


def bytes_of(kind):
    if kind["tag"] == "array_type":
        return bytes_of(kind["type"]) * math.prod(map(length_of, kind["children"]))
    if kind["tag"] == "pointer_type":
        return 8
    return int(kind["byte_size"], 0) if "byte_size" in kind else bytes_of(kind["type"])


def describe_padding(entry):
    """A field put there would change no size, and so be read from what an older program never wrote."""
    starts = [int(member["data_member_location"], 0) for member in entry["children"]]
    for member, start, following in zip(entry["children"], starts, [*starts[1:], bytes_of(entry)]):
        if (end := start + bytes_of(member["type"])) < following:
            yield f"struct {entry['name']} at {end:3}: nothing before {following}"


def describe_struct(entry):
    name, members = entry["name"], entry["children"]
    if members and members[0]["name"] != "size" and name not in LENT:
        yield f"struct {name} takes {entry['byte_size']} bytes"
    if members and name not in LENT:
        yield from describe_padding(entry)
    for member in members:
        yield f"struct {name} at {int(member['data_member_location'], 0):3}: {member['name']}, {spell(member['type'])}"


def describe_type(entry):
    name = entry.get("name", "")
    if entry["tag"] == "enumerator" and name.startswith("WF_"):
        yield f"enum {name} = {int(entry['const_value'], 0)}"
    elif entry["tag"] == "structure_type" and name.startswith("wf_"):
        yield from describe_struct(entry)
    elif entry["tag"] == "typedef" and name.startswith("wf_") and spell(entry["type"]) != name:
        yield f"typedef {name}: {spell(entry['type'])}"


def describe_headers(headers, functions):
    """Returns a line for each field, enum value, typedef and constant; and each function's type, by name."""
    source = "".join(f'#include "{header}"\n' for header in headers)
    pointers = "".join(f"__typeof__({name}) *to_{name};\n" for name in functions)
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "types.o")
        output("cc", "-g", "-fno-eliminate-unused-debug-types", "-c", "-x", "c", "-", "-o", compiled,
               f"-I{headers[0].parent}", source=source + pointers)
        entries = read_entries(output("readelf", "--debug-dump=info", compiled))
    macros = output("cc", "-E", "-dM", "-x", "c", "-", f"-I{headers[0].parent}", source=source)
    lines = {line for entry in entries for line in describe_type(entry)}
    for name, value in re.findall(r"^#define (WF_\w+) (.*)", macros, re.M):
        if name.endswith("_INIT"):
            lines.add(f"macro {name}")
        elif name not in ("WF_API", "WF_VERSION"):
            lines.add(f"macro {name} = {value}")
    return lines, {entry["name"][3:]: spell(entry["type"]["type"]) for entry in entries if entry["tag"] == "variable"}
