"""A process's memory, descriptors and threads, and the rule by which they count as level."""
import collections
import contextlib
import os
import re
import statistics
from pathlib import Path

Sample = collections.namedtuple("Sample", "memory_kib descriptors threads")

SPARE_KIB, SPARE_SHARE = 2048, 0.05


def sample(pid):
    status = dict(re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))
    return Sample(int(status["RssAnon"]) + int(status["VmSwap"]), len(os.listdir(f"/proc/{pid}/fd")),
                  int(status["Threads"]))


def count_sockets(pid):
    count = 0
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            count += os.readlink(descriptor).startswith("socket:")
    return count


def compare(samples):
    """Yields each measure's name, its medians over the middle fifth of the samples and the last, and its limit.
    What comes before is the warm-up."""
    fifth = len(samples) // 5
    for name, values in zip(Sample._fields, zip(*samples)):
        early, late = statistics.median_high(values[2 * fifth:3 * fifth]), statistics.median_low(values[-fifth:])
        yield name, early, late, early + (SPARE_KIB + int(early * SPARE_SHARE) if name == "memory_kib" else 0)
