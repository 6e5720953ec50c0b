"""The CPU device inside other people's processes, and on machines that are not in order.

Usage: test_application.py TOOLKIT LLVM_LIBRARY
"""

import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLKIT, LLVM_LIBRARY = Path(sys.argv[1]), sys.argv[2]
SOURCE = Path(__file__).with_name("application.cu")
OK = "cudaSuccess"
ILLEGAL = "cudaErrorIllegalAddress"


def build(output, *flags):
    subprocess.run([TOOLKIT / "bin/nvcc", "-lineinfo", *flags, SOURCE, "-o", output, "-ldl"], check=True)
    return output


def setUpModule():
    global FOLDER, PROGRAM
    FOLDER = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, FOLDER)
    PROGRAM = build(FOLDER / "application")


class Case(unittest.TestCase):
    def setUp(self):
        self.cache = FOLDER / "cache"

    def start(self, steps, under=(), program=None, status=0, **variables):
        """Returns the words that the steps printed, and keeps standard error."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HEDDLE_")}
        environment |= {"HEDDLE_DEVICE": "cpu", "HEDDLE_CACHE_DIR": str(self.cache)} | variables
        command = [*under, program or PROGRAM, *steps.split()]
        result = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120, check=False)
        self.errors = result.stderr
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout.split()

    def with_own_mounts(self, script):
        """A prefix that runs the script first, where its mounts are private."""
        prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script + ' && exec "$@"', "sh"]
        if subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode:
            self.skipTest("this user cannot have private mounts")
        return prefix


class Faults(Case):
    def test_a_report_names_kernel_block_thread_and_line(self):
        lines = SOURCE.read_text().splitlines()
        for step, error, words, mark in [
            ("stray", ILLEGAL, "in kernel stray(int*, long)", "stray"),
            ("wild", ILLEGAL, "illegal memory access", "stray"),
            ("shared", ILLEGAL, "offset 4194304 in 384 bytes of shared memory", "shared"),
            ("misaligned", "cudaErrorMisalignedAddress", "misaligned memory access", "misaligned"),
            ("recursion", ILLEGAL, "stack overflow", None),
            ("string", ILLEGAL, "address 0x8", None),
            ("free", ILLEGAL, "free of what malloc did not give", None),
        ]:
            for form in "01":
                with self.subTest(step=step, form=form):
                    self.assertEqual(self.start(f"run {step} run", HEDDLE_VECTORIZE=form), [OK, error, error])
                    self.assertEqual(self.errors.count("\n"), 1, self.errors)
                    self.assertIn(words, self.errors)
                    self.assertIn("block (41,0,0), thread (70,0,0)", self.errors)
                    if mark:
                        line = next(n for n, text in enumerate(lines, 1) if text.endswith(f"LINE {mark}"))
                        self.assertIn(f"application.cu:{line}", self.errors)

    def test_every_lane_that_fails_an_assertion_says_so(self):
        for form, threads in [("0", ["1"]), ("1", ["1", "2", "3"])]:
            with self.subTest(form=form):
                self.assertEqual(self.start("asserts", HEDDLE_VECTORIZE=form), ["cudaErrorAssert"])
                self.assertEqual(
                    re.findall(r"block: \[41,0,0\], thread: \[(\d+),0,0\] Assertion", self.errors), threads
                )

    def test_the_application_keeps_its_own_faults(self):
        for steps in ("handler near", "near handler"):
            words = self.start(f"{steps} expected-crash stray expected-crash")
            self.assertEqual(words[2:], ["recovered", ILLEGAL, "recovered"])

    def test_a_crash_of_the_application_still_ends_it(self):
        self.assertEqual(self.start("run crash", status=-signal.SIGSEGV), [OK])
        self.assertEqual(self.start("run handler run crash", status=-signal.SIGSEGV)[3:], ["passed-on"])

    def test_address_sanitizer(self):
        program = build(FOLDER / "sanitized", "-Xcompiler", "-fsanitize=address")
        self.cache = FOLDER / "sanitized-cache"
        self.assertEqual(self.start("run string", program=program), [OK, ILLEGAL])
        self.assertNotIn("Sanitizer", self.errors)
        self.start("run crash", program=program, status=1)
        self.assertIn("AddressSanitizer: SEGV", self.errors)


class Compiler(Case):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(dir=FOLDER))
        self.cache = self.scratch / "cache"

    def entries(self):
        return sorted((self.cache / "kernels").iterdir())

    def assert_run(self, how, **settings):
        self.assertEqual(self.start("run", HEDDLE_LOG="jit", **settings), [OK])
        self.assertIn(how, self.errors)

    def test_the_application_has_its_own_llvm(self):
        for name in Path(LLVM_LIBRARY).resolve().name, Path(LLVM_LIBRARY).name:
            (self.scratch / name).write_text("not the one that the compiler needs")
        words = self.start("run find-llvm load-llvm near", LLVM_LIBRARY=LLVM_LIBRARY, LD_LIBRARY_PATH=str(self.scratch))
        self.assertEqual(words, [OK, "absent", "loaded", OK])

    def test_the_application_ignores_its_children(self):
        self.assertEqual(self.start("ignore-children run"), ["ignored", OK])

    def test_a_killed_compiler_fails_one_launch(self):
        copy = self.scratch / "toolkit"
        shutil.copytree(TOOLKIT / "bin", copy / "bin", symlinks=True)
        shutil.copytree(TOOLKIT / "lib64", copy / "lib64", symlinks=True)
        shutil.copytree(TOOLKIT / "libexec", copy / "libexec", ignore=shutil.ignore_patterns("heddle-kernelc"))
        compiler = copy / "libexec/heddle-kernelc"
        compiler.write_text(
            f'#!/bin/sh\nmkdir "$0.once" 2>/dev/null && kill -9 $$\nexec "{TOOLKIT}/libexec/heddle-kernelc" "$@"\n'
        )
        compiler.chmod(0o755)
        first, second = self.start("run run", under=[copy / "bin/heddle", "run"])
        self.assertNotEqual(first, OK)
        self.assertEqual(second, OK)
        self.assertIn("the kernel compiler died (Killed)", self.errors)

    def test_many_processes_fill_one_cache(self):
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(self.start, ["run"] * 8)), [[OK]] * 8)
        self.assertEqual(len(self.entries()), 1)
        self.assertEqual((self.cache / "kernels").stat().st_mode & 0o777, 0o700)
        self.assert_run("loaded from the cache")

    def test_a_damaged_entry_is_replaced(self):
        self.assert_run("compiled in")
        (entry,) = self.entries()
        whole = entry.read_bytes()
        for damaged in b"", whole[: len(whole) // 2], whole[:2000] + bytes([whole[2000] ^ 1]) + whole[2001:]:
            entry.write_bytes(damaged)
            self.assert_run("compiled in")
        self.assert_run("loaded from the cache")

    def test_code_for_another_cpu_is_not_used(self):
        other = "x86-64-v2" if platform.machine() == "x86_64" else "cortex-a53"
        self.assert_run("compiled in", HEDDLE_CPU=other)
        self.assert_run("compiled in")
        self.assert_run("loaded from the cache", HEDDLE_CPU=other)

    def test_a_folder_that_cannot_be_made(self):
        self.cache.write_text("a file")
        self.assertEqual(self.start("run near run"), [OK] * 3)
        self.assertEqual(self.errors, "")
        self.assert_run("the cache is not in use", HEDDLE_CACHE_DIR="", XDG_CACHE_HOME="", HOME="")

    def test_a_folder_that_is_full_or_read_only_or_not_for_programs(self):
        self.cache.mkdir()
        for options in "size=4k", "ro", "noexec":
            under = self.with_own_mounts(f"mount -t tmpfs -o {options} none {self.cache}")
            self.assertEqual(self.start("run near run", under=under), [OK] * 3)
            self.assertEqual(self.errors, "")

    def test_a_folder_that_others_can_write_to_is_not_trusted(self):
        self.assert_run("compiled in")
        (self.cache / "kernels").chmod(0o777)
        self.assert_run("other users can write")

    def test_the_oldest_entries_make_room(self):
        (self.cache / "kernels").mkdir(0o700, parents=True)
        for age in range(8):
            entry = self.cache / f"kernels/{age:032x}.so"
            entry.write_bytes(bytes(300_000))
            os.utime(entry, (1000 - age, 1000 - age))
        self.assertEqual(self.start("shapes", HEDDLE_CACHE_MAX_MB="1"), [OK])
        self.assertLessEqual(len(self.entries()), 20, "a kernel with many shapes shares one form among the rest")
        self.assertLess(sum(entry.stat().st_size for entry in self.entries()), 1.25 * 2**20)
        self.assertFalse((self.cache / f"kernels/{3:032x}.so").exists())


class Workers(Case):
    def test_they_start_late_and_burn_nothing(self):
        before, _, rest, after = self.start("workers run idle workers", HEDDLE_THREADS="3")
        self.assertEqual((before, rest), ("0", "idle"))
        self.assertIn(after, ("2", "3"))

    def test_they_keep_to_the_affinity_mask(self):
        core = str(min(os.sched_getaffinity(0)))
        self.assertEqual(self.start("run idle workers", under=["taskset", "-c", core]), [OK, "idle", "1"])

    def test_they_keep_to_the_quota(self):
        for limit in (
            "echo 50000 100000 >cpu.max",
            "mkdir cpu; echo 1000 | tee cpu/cpu.cfs_period_us >cpu/cpu.cfs_quota_us",
        ):
            groups = Path("/proc/self/cgroup").read_text()
            if ("0::" if "cpu.max" in limit else ":cpu") in groups.replace(":cpuset", ""):
                under = self.with_own_mounts(f"mount -t tmpfs none /sys/fs/cgroup && (cd /sys/fs/cgroup; {limit})")
                self.assertEqual(self.start("run idle workers", under=under), [OK, "idle", "1"])

    def test_a_bad_count_is_named(self):
        self.assertEqual(self.start("run", HEDDLE_THREADS="many"), [OK])
        self.assertIn("HEDDLE_THREADS=many", self.errors)

    def test_large_local_arrays_under_a_small_stack(self):
        for form in "01":
            under = ["prlimit", "--stack=262144"]
            self.assertEqual(self.start("locals", under=under, HEDDLE_VECTORIZE=form), [OK])

    def test_a_limit_on_addresses(self):
        self.assertEqual(self.start("run stray", under=["prlimit", f"--as={2 << 30}"]), [OK, ILLEGAL])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
