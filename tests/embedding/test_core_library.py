"""libwayfare-core needs nothing that could reach a file, a socket or another program."""
import re
import subprocess
import unittest

from harness import PROGRAM, ROOT

BUILD = PROGRAM.parent
# All that it may ask of the C library. A new name belongs here only if it works in memory alone.
ALLOWED = set("""
    aligned_alloc calloc free madvise malloc realloc qsort snprintf vsnprintf strtod clock_gettime
    memchr memcmp memcpy memmove memset bcmp strchr strcmp strcspn strdup strlen strncmp strnlen strpbrk strspn strstr
    atan2 ceil copysign exp2 fabs floor fmax fmin hypot log10 lround nextafter nextafterf pow round sqrt
    pthread_create pthread_join pthread_mutex_destroy pthread_mutex_lock pthread_mutex_unlock
    sched_getaffinity sched_cpucount sysconf stack_chk_fail stack_chk_guard
""".split())


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def needs(library):
    """Without versions, and without the marks of _FORTIFY_SOURCE."""
    names = re.findall(r"^ +U ([^@\s]+)", output("nm", "-D", "-u", BUILD / library), re.M)
    return {re.sub(r"^__|_chk$", "", name) for name in names}


def exports(library):
    return set(re.findall(r" [A-Z] ([^@\s]+)", output("nm", "-D", "--defined-only", BUILD / library)))


class CoreLibrary(unittest.TestCase):
    def test_it_calls_only_what_works_in_memory(self):
        self.assertIn("calloc", needs("libwayfare-core.so"))
        self.assertEqual(needs("libwayfare-core.so") - ALLOWED, set())

    def test_the_whole_library_would_fail_that(self):
        self.assertIn("sqlite3_open_v2", needs("libwayfare.so") - ALLOWED)

    def test_it_links_no_other_library(self):
        linked = re.findall(r"NEEDED.*\[(\w+)", output("readelf", "-d", BUILD / "libwayfare-core.so"))
        self.assertIn("libc", linked)
        self.assertLessEqual(set(linked), {"libc", "libm", "libpthread", "ld"})

    def test_it_lacks_just_what_the_header_says(self):
        promised = set(re.findall(r"^WF_API [^(]*?(\w+)\(", (ROOT / "include/wayfare.h").read_text(), re.M))
        lacking = {name for name in promised if name.startswith("wf_live_")}
        lacking |= {"wf_build", "wf_world_open", "wf_backup", "wf_detach"}
        self.assertEqual({name for name in exports("libwayfare-core.so") if name.islower()}, promised - lacking)
