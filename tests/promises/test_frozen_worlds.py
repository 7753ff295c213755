"""A world file of any earlier version opens whole, and gives the answers that it gave then."""
import json
import shutil

from frozen import WORLDS, ask, frozen_file, query
from harness import WorldTest, run


class FrozenWorlds(WorldTest):
    def copies(self):
        """Yields a copy of each frozen world, and its questions and answers."""
        frozen = sorted(WORLDS.glob("*.world"))
        self.assertTrue(frozen)
        for world in frozen:
            lines = world.with_suffix(".jsonl").read_text("utf-8").splitlines()
            yield shutil.copyfile(world, self.folder / world.name), [json.loads(line) for line in lines]

    def assert_holds(self, reply, promised, path):
        """A reply may have gained keys, and its numbers may round otherwise."""
        if isinstance(promised, dict):
            for key, value in promised.items():
                self.assertIn(key, reply, path)
                self.assert_holds(reply[key], value, f"{path}.{key}")
        elif isinstance(promised, list):
            self.assertEqual(len(reply), len(promised), path)
            for index, value in enumerate(promised):
                self.assert_holds(reply[index], value, f"{path}[{index}]")
        elif isinstance(promised, float) and reply is not None:
            self.assertAlmostEqual(reply, promised, delta=1e-4, msg=path)
        else:
            self.assertEqual(reply, promised, path)

    def assert_answers(self, world, answers):
        for answer, reply in zip(answers, ask(world, [answer["request"] for answer in answers])):
            self.assert_holds(reply, answer["reply"], f"{world.name}: {answer['request']}: reply")

    def test_the_present_format_has_one_that_uses_every_table(self):
        frozen = frozen_file(self.world)
        self.assertTrue(frozen.exists(), "run `make promises` to freeze a world of the new format")
        copy = shutil.copyfile(frozen, self.folder / "copy.world")
        for (table,) in query(self.world, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            self.assertTrue(query(copy, f"SELECT 1 FROM {table} LIMIT 1"), f"SOURCE in frozen.py lacks {table}")

    def test_each_answers_as_it_did(self):
        for world, answers in self.copies():
            self.assert_answers(world, answers)

    def test_and_so_with_a_stale_or_damaged_cache(self):
        for spoil in "key = key + 1", "bytes = zeroblob(length(bytes))":
            for world, answers in self.copies():
                query(world, f"UPDATE index_cache SET {spoil}")
                self.assertIn("index", run("info", world).stderr)
                self.assert_answers(world, answers)

    def test_each_takes_back_an_old_edit(self):
        for world, _ in self.copies():
            route = {"op": "route", "from": "well", "to": "tor"}
            edit = {"op": "edit", "changes": [{"do": "open_link", "name": "ferry"}]}
            before, _, after = ask(world, [route, edit, route])
            self.assertEqual((before["price"], after["price"], after["revision"]), (0, 60, before["revision"] + 1))
