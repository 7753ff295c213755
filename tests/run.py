"""Runs cmocka programs and unittest files side by side, and adds up their results."""

import collections
import concurrent.futures
import os
import pathlib
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time

SECONDS_ALLOWED = 600
WORKERS = (os.cpu_count() or 1) + 1  # one to spare, since tests also wait for disks, servers and timers
HARNESS_FOLDER = pathlib.Path(__file__).resolve().parent / "e2e"
SANITIZER_EXIT = 99  # their usual 1 would pass for the program's answer of "no"

Result = collections.namedtuple("Result", "path passed failed skipped seconds cpu output")


def count_cmocka(output):
    started, passed = (len(re.findall(rf"\[ +{word} +\]", output)) for word in ("RUN", "OK"))
    skipped = len(set(re.findall(r"\[  SKIPPED \] (\S+)$", output, re.M)))
    return passed, started - passed - skipped, skipped


def count_unittest(output):
    summary = re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.M)
    if not summary:
        return 0, 0, 0
    counts = collections.Counter({key: int(count) for key, count in re.findall(r"(\w+)=(\d+)", summary[2])})
    failed = counts["failures"] + counts["errors"]
    return max(0, int(summary[1]) - failed - counts["skipped"]), failed, counts["skipped"]


def environment(reports):
    """Sanitizers write into `reports`, so that a finding in a background server is not lost."""
    variables = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")}
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        variables[name] = f"exitcode={SANITIZER_EXIT}:log_path={reports}/report:{variables.get(name, '')}"
    variables["TSAN_OPTIONS"] = "atexit_sleep_ms=0:" + variables["TSAN_OPTIONS"]  # or each process lingers a second
    variables["CMOCKA_MESSAGE_OUTPUT"] = "STDOUT"
    variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HARNESS_FOLDER), variables.get("PYTHONPATH")]))
    return variables


def wait_for(process):
    """Returns the exit status, how it ended in words, and the CPU seconds used."""
    killed = threading.Event()
    alarm = threading.Timer(SECONDS_ALLOWED, lambda: (killed.set(), os.kill(process.pid, signal.SIGKILL)))
    alarm.start()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    ending = f"stopped after {SECONDS_ALLOWED} s" if killed.is_set() else f"exit status {process.returncode}"
    alarm.cancel()
    return process.returncode, ending, usage.ru_utime + usage.ru_stime


def execute(command):
    """Returns whether all went well, the output, and the CPU seconds of the command and its children."""
    with tempfile.TemporaryDirectory() as reports, tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment(reports))
        status, ending, seconds = wait_for(process)
        log.seek(0)
        findings = [report.read_bytes() for report in pathlib.Path(reports).iterdir()]
        output = b"\n".join([log.read(), *findings]).decode(errors="replace")
    return status == 0 and not any(b"SUMMARY:" in finding for finding in findings), f"{output}\n{ending}", seconds


def run(path):
    began = time.monotonic()
    if path.endswith(".py"):
        folder, name = os.path.split(path)
        sound, output, cpu = execute([sys.executable, "-B", "-m", "unittest", "discover", "-s", folder, "-p", name])
        passed, failed, skipped = count_unittest(output)
    else:
        sound, output, cpu = execute([path])
        passed, failed, skipped = count_cmocka(output)
    if not sound or passed + skipped == 0:
        failed = max(failed, 1)
    return Result(path, passed, failed, skipped, time.monotonic() - began, cpu, output)


def main(paths):
    results = []
    with concurrent.futures.ThreadPoolExecutor(WORKERS) as pool:
        for future in concurrent.futures.as_completed([pool.submit(run, path) for path in paths]):
            result = future.result()
            results.append(result)
            verdict = "FAIL" if result.failed else "ok"
            times = f"{result.seconds:.1f} s, CPU {result.cpu:.1f} s"
            print(f"  {verdict:5} {result.path} ({result.passed} passed, {times})", flush=True)
    for result in results:
        if result.failed:
            print(f"\n---- {result.path} ----\n{result.output}\n")
    passed, failed, skipped = (sum(getattr(each, key) for each in results) for key in ("passed", "failed", "skipped"))
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends the queue too, not only the running tests
    sys.exit(main(sys.argv[1:]))
