"""What each question's answer is in each state, as told by a server that has only ever known that state."""
import math
import shutil

from harness import ROOT, Client, Server, run
from states import CYCLE, changes_of, patch


def build_worlds(folder):
    """Returns the world files by name."""
    patch(shutil.copytree(ROOT / "data/demo", folder / "patched"))
    sources = {"demo": ROOT / "data/demo", "patched": folder / "patched"}
    for name, source in sources.items():
        built = run("build", source, "-o", folder / f"{name}.db")
        if built.returncode != 0:
            raise AssertionError(f"the build failed: {built.stderr}")
    return {name: folder / f"{name}.db" for name in sources}


def timeless(reply):
    """Takes out what depends on the revision's number or on how far the index is repaired, and returns that number."""
    reply.pop("carry", None)
    reply.pop("optimal", None)
    return reply.pop("revision", None)


def answers_in(state, world, copy, questions):
    shutil.copyfile(world, copy)
    if state.groups:
        with Server(copy, "--admin", "tcp://127.0.0.1:0") as editor, Client(editor.admin_url) as client:
            made = client.call("edit", changes=changes_of(state.groups))
        if not made["ok"]:
            raise AssertionError(f"the changes of {state} were refused: {made}")
    with Server(copy, "--threads", "1") as server, Client(server.url) as client:
        answers = [client.ask(question.patient) for question in questions]
    for answer in answers:
        timeless(answer)
    return answers


def alike(one, other):
    """Equal, but for the rounding that the contract of a cost allows, and for keys that hold sentences."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(key == "message" or alike(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=2e-5, abs_tol=2e-3)
    return one == other


def ends_of(leg):
    if leg["type"] == "walk":
        return [{"zone": leg["zone"], "at": leg["points"][end]} for end in (0, -1)]
    return [leg["from"], leg["to"]]


def spots_along(points):
    for (x, y, *_), (next_x, next_y, *_) in zip(points, points[1:]):
        steps = max(1, round(max(abs(next_x - x), abs(next_y - y))))
        yield from ((x + (next_x - x) * i / steps, y + (next_y - y) * i / steps) for i in range(steps + 1))


def defies(leg, change, walks_are_whole):
    if leg["type"] == "link":
        return change["do"] == "close_link" and change["name"] == leg["name"]
    if not (walks_are_whole and change["do"] == "block" and "rect" in change and change["zone"] == leg["zone"]):
        return False
    left, top, right, bottom = change["rect"]
    return any(left <= x <= right and top <= y <= bottom for x, y in spots_along(leg["points"]))


def is_as_good(request, route, expected, state):
    """Which of equally good routes comes back is not promised. Another must cost the same, add up, hang together from
    the same start to the same goal, and keep off what is blocked or closed."""
    legs, is_chain = route["legs"], request["op"] == "chain"
    is_smooth = request.get("path") == "smooth"  # walks that tie are smoothed to different lengths
    same = ["reached"] if is_smooth else ["reached", "cost", request.get("by", "cost")]
    if not math.isclose(route["cost"], expected["cost"], rel_tol=0.03, abs_tol=0.1):
        return False
    if route.keys() != expected.keys() or not all(alike(route.get(key), expected.get(key)) for key in same):
        return False
    every_leg = [leg for each in [route, *route.get("alternatives", [])] for leg in each["legs"]]
    whole = request.get("path") != "ends" and not is_smooth
    if any(defies(leg, change, whole) for leg in every_leg for change in changes_of(state.groups)):
        return False
    if route["price"] != sum(leg.get("price", 0) for leg in legs):
        return False
    if is_chain:
        return route["hops"] == len(legs)
    if not legs or not expected["legs"]:
        return legs == expected["legs"]
    ends = [end for leg in legs for end in ends_of(leg)]
    goal_may_differ = ("within" in request or route.get("reached") is False
                       or route.get("target") != expected.get("target"))
    return (alike(float(sum(leg["cost"] for leg in legs)), route["cost"]) and alike(ends[1:-1:2], ends[2::2])
            and alike(ends[0], ends_of(expected["legs"][0])[0])
            and (goal_may_differ or alike(ends[-1], ends_of(expected["legs"][-1])[1])))


class Oracle:
    def __init__(self, worlds, folder, questions):
        self.answers = {state: answers_in(state, worlds[state.world], folder / f"state-{number}.db", questions)
                        for number, state in enumerate(dict.fromkeys(CYCLE))}
        self.passed = {}  # the latest other form of each answer, since judging one is slow

    def telling(self):
        """How many questions there are whose answer depends on the state."""
        return sum(not all(alike(row[0], each) for each in row) for row in zip(*self.answers.values()))

    def judge(self, question, reply, state):
        """Returns "same", "as good", or None for a wrong answer."""
        expected, key = self.answers[state][question.number], (question.number, state)
        if reply == expected:
            return "same"
        if reply == self.passed.get(key) or alike(reply, expected) or (
                "legs" in reply and "legs" in expected and is_as_good(question.request, reply, expected, state)):
            self.passed[key] = reply
            return "as good"
        return None
