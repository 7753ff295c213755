"""Does with each block of a page what a reader would, and raises AssertionError where the page is wrong."""
import difflib
import json
import re
import shlex
from pathlib import Path

from desk import ADMIN, PUBLIC
from harness import ROOT

HERE = Path(__file__).resolve().parent
ADMIN_OPERATIONS = {"edit", "reload", "backup"}
PROGRAMS = {
    "c": ("example.c", 'cc -std=c11 -Wall -Wextra -Werror example.c -Iinclude -I"$CHECKOUT/tests/docs/frames" '
                       "-Lbuild -lwayfare -lwayfare-client -lm -o example && LD_LIBRARY_PATH=build ./example"),
    "python": ("example.py", "PYTHONPATH=clients/python python3 -W error example.py"),
    "lua": ("example.lua", "LUA_PATH='clients/lua/?.lua;clients/lua/?/init.lua;;' lua5.4 example.lua"),
    "csharp": ("Example.cs", "mcs -warnaserror -out:example.exe '-recurse:clients/csharp/Runtime/*.cs' Example.cs && "
                             "LD_LIBRARY_PATH=build mono example.exe"),
}


def assert_alike(shown, real):
    difference = difflib.unified_diff(shown.splitlines(), real.splitlines(), "shown", "real", lineterm="")
    assert shown == real, "\n".join(difference)


def spell_reply(text):
    """So that 6.0 is 6, and 1.2000000000000002 is 1.2."""
    def number(digits):
        return round(float(digits), 6)
    return json.dumps(json.loads(text, parse_float=number, parse_int=number), indent=1, sort_keys=True)


def stands_in(text, whole):
    """Whether the lines come in this order, however they are indented."""
    rest = (line.strip() for line in whole.splitlines())
    return all(line.strip() in rest for line in text.splitlines() if line.strip())


class Reader:
    def __init__(self, desk, page_name):
        self.desk, self.page_name = desk, page_name
        self.sources = set()  # folders that the page has written tables into
        self.reply = None  # to the request in the last block

    def read(self, block):
        marks = block.marks
        if block.language == "json" and block.text.startswith('{"ok"'):
            reply, self.reply = self.reply, None
            assert reply, "a reply must follow its request"
            return assert_alike(spell_reply(block.text), spell_reply(reply))
        self.expect_no_refusal()
        if "given" in marks:
            self.desk.run(f'. "$CHECKOUT/tests/docs/given.sh"; {marks["given"]}')
        if "file" in marks:
            self.desk.write(marks["file"], self.desk.localise(block.text))
        if "no example" in marks:
            return None
        if "run by" in marks or "same as" in marks:
            return self.check_cover(block)
        if "printed by" in marks:
            printed = self.desk.attempt(marks["printed by"])[1]
            assert all(line in printed for line in block.text.splitlines()), f"it prints:\n{printed}"
        elif "within" in marks:
            self.run_in_frame(block.text, HERE / "frames" / f"{marks['within']}.in")
        elif "/" in marks.get("file", ""):
            self.sources.add(marks["file"].split("/")[0])
        else:
            self.run_as(block)
        return None

    def run_as(self, block):
        if block.language == "console":
            self.replay(block.text, block.marks.get("varies"))
        elif block.language == "json" and block.text.startswith('{"op"'):
            request = json.loads(block.text)
            address = ADMIN if request["op"] in ADMIN_OPERATIONS else PUBLIC
            self.reply = self.desk.run(f"echo {shlex.quote(json.dumps(request))} | wayfare call {address}")
        else:
            self.run_program(block.language, block.text)

    def run_program(self, language, text):
        if language == "sh":
            printed = self.desk.run(text)
            assert '"ok":false' not in printed, printed
            return printed
        assert language in PROGRAMS, "no test runs this block; see \"Examples in the manual\" in docs/building.md"
        name, command = PROGRAMS[language]
        self.desk.write(name, self.desk.localise(text))
        return self.desk.run(f"{command} {PUBLIC}" if "wayfare_client.h" in text else command)

    def run_in_frame(self, text, path):
        frame = path.read_text("utf-8")
        assert "BLOCK" in frame
        language = {".cs": "csharp", ".py": "python"}.get(path.suffixes[0], path.suffixes[0][1:])
        printed = self.run_program(language, frame.replace("BLOCK", text.rstrip("\n")))
        for pattern in re.findall(r"(?m)^\S+ prints: (.*)", frame):
            assert re.search(pattern, printed), f"{pattern} is not in:\n{printed}"

    def replay(self, transcript, varies):
        assert transcript.startswith("$ "), "a transcript begins with `$ `"
        for step in re.split(r"(?m)^\$ ", transcript)[1:]:
            command, shown = re.fullmatch(r"(.*?(?<!\\))\n(.*)", step, re.S).groups()
            if command.startswith("cat ") and not (self.desk.folder / command[4:]).exists():
                self.desk.write(command[4:], shown)
            status, real = self.desk.attempt(command)
            assert status in (0, 1, 2), f"exit status {status} from {command}\n{real}"
            assert_alike(*(re.sub(varies, "*", text) if varies else text for text in (shown, real)))

    def check_cover(self, block):
        if "same as" in block.marks:
            whole = (ROOT / block.marks["same as"]).read_text("utf-8")
            assert stands_in(block.text, whole), f"{block.marks['same as']} differs"
            return
        for runner in block.marks["run by"].split(", "):
            if goal := re.fullmatch(r"make (\S+)", runner):
                stages = (ROOT / ".ci/run").read_text("utf-8")
                assert re.search(rf"(?m)^ *stage make .*\b{goal[1]}\b", stages), f"CI does not run {runner}"
                continue
            assert re.fullmatch(r"tests/.*test_\w+\.(py|c)", runner) and (ROOT / runner).exists(), f"no test {runner}"
            names_page = self.page_name in (ROOT / runner).read_text("utf-8")
            assert names_page or block.language == "sh", f"{runner} does not read {self.page_name}"

    def expect_no_refusal(self):
        reply, self.reply = self.reply, None
        assert not reply or json.loads(reply)["ok"], f"the last request is refused, unknown to the page: {reply}"

    def finish(self):
        self.expect_no_refusal()
        for source in sorted(self.sources):
            printed = self.desk.run(f"wayfare build {source} -o {source}.db")
            assert "warning" not in printed, printed
