"""Compiles C# with Mono, warnings as errors, and runs it."""
import os
import subprocess
from pathlib import Path

from harness import PATIENCE, ROOT

PACKAGE = ROOT / "clients/csharp"
RUNTIME = sorted((PACKAGE / "Runtime").rglob("*.cs"))
TESTS = ROOT / "tests/clients/csharp"
CHECK = TESTS / "Check.cs"


def compile_csharp(output, sources, *flags):
    """Makes a program, or a library if the name ends in .dll, and returns its path."""
    target = "library" if Path(output).suffix == ".dll" else "exe"
    command = ["mcs", "-warnaserror", "-warn:4", "-debug", f"-target:{target}", f"-out:{output}", *flags, *sources]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=PATIENCE, check=False)
    if done.returncode != 0:
        raise AssertionError(f"mcs failed:\n{done.stdout}{done.stderr}")
    return output


def run_mono(program, *arguments, **variables):
    """Returns what the program printed, and fails unless it ends well."""
    done = subprocess.run(["mono", "--debug", program, *map(str, arguments)], capture_output=True, encoding="utf-8",
                          timeout=PATIENCE, check=False, env={**os.environ, "MONO_CRASH_NOFILE": "1", **variables})
    if done.returncode != 0:
        raise AssertionError(f"exit status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout
