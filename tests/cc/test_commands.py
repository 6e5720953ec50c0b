"""The heddle command."""

import shutil
import struct
import unittest
import zlib

from harness import ANSWER, HEDDLE, NVCC, SOURCE, TOOLKIT, Case


class Usage(Case):
    def test_help_and_version(self):
        for command in ("run", "cc", "ptxas", "info", "env", "cache"):
            self.assertIn(f"  {command} ", self.succeed(HEDDLE, "--help"))
            self.assertIn("Usage: ", self.succeed(HEDDLE, command, "--help"))
        for program in (HEDDLE, NVCC, TOOLKIT / "bin/ptxas"):
            self.assertIn("not an NVIDIA product", self.succeed(program, "--version"))

    def test_each_mistake_gets_one_message(self):
        self.write("a.cu", "int main() {}")
        self.refuse_in_one_line("'frob' is not a command", HEDDLE, "frob")
        self.refuse_in_one_line("absent.cu: No such file", HEDDLE, "run", "absent.cu")
        self.refuse_in_one_line("./absent: No such file", HEDDLE, "run", "./absent")
        self.refuse_in_one_line("go after --", HEDDLE, "run", "a.cu", "100")
        self.refuse_in_one_line(
            "HEDDLE_DEVICE is gpu", HEDDLE, "run", "a.cu", HEDDLE_DEVICE="gpu", CUDA_VISIBLE_DEVICES=""
        )
        self.refuse_in_one_line("no input files", NVCC)
        self.refuse_in_one_line("unknown option '--frob'", NVCC, "--frob", "a.cu")
        self.refuse_in_one_line("would overwrite", NVCC, "a.cu", "-o", "./a.cu")
        self.refuse_in_one_line("cannot find clang", NVCC, "a.cu", HEDDLE_CLANG="/absent/clang")
        self.refuse_in_one_line("host compiler absent++", NVCC, "-ccbin=absent++", "-x", "c", "a.cu")

    def test_env_gives_python_the_compilers_before_it_can_find_others(self):
        self.write("own/cuda/pathfinder.py", "import ctypes, os; print(ctypes.CDLL('libnvvm.so.4', os.RTLD_NOLOAD))")
        self.write("own/sitecustomize.py", "print('not hidden')")
        script = 'eval "$("$0" env)"; eval "$("$0" env)"; python3 -Bc "import cuda.pathfinder"'
        self.assertRegex(self.succeed("sh", "-c", script, HEDDLE, PYTHONPATH="own"), "^not hidden\n.*libnvvm")

    def test_info_names_problems(self):
        self.assertRegex(self.succeed(HEDDLE, "info", HEDDLE_DEVICE="cpu", HEDDLE_THREADS=3), r"Workers +3\n")
        result = self.attempt(HEDDLE, "info", HEDDLE_CLANG="/absent/clang", HEDDLE_DEVICE="npu")
        self.assertEqual((result.returncode, result.stdout.count("Problem: ")), (1, 2))

    def test_env_makes_heddle_the_toolkit(self):
        found = self.succeed("sh", "-uc", f'eval "$("{HEDDLE}" env)"; command -v nvcc; echo "$LD_LIBRARY_PATH"')
        self.assertEqual(found.split("\n"), [str(NVCC), str(TOOLKIT / "lib64"), ""])

    def test_env_leads_cmake_to_our_thrust(self):
        if not (TOOLKIT / "lib64/cmake/thrust").is_dir():
            self.skipTest("Thrust is not installed")
        project = "project(p CXX)\nfind_package(Thrust CONFIG)\nmessage(STATUS ${Thrust_DIR})"
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n" + project)
        found = self.succeed("sh", "-uc", f'eval "$("{HEDDLE}" env)"; cmake -Wno-dev .')
        self.assertIn(str(TOOLKIT / "lib64/cmake/thrust"), found)


class Run(Case):
    def test_a_source_is_compiled_again_only_when_it_must_be(self):
        self.write("answer.h", "#define ANSWER (BASE + 1)")
        self.write("a.cu", '#include "answer.h"' + ANSWER)
        cache = {"HEDDLE_CACHE_DIR": self.folder / "cache"}
        command = (HEDDLE, "run", "a.cu", "-v", "-DBASE=40")
        first, second = self.attempt(*command, **cache), self.attempt(*command, **cache)
        self.assertEqual((first.stdout, "#$" in first.stderr), ("41\n", True))
        self.assertEqual((second.stdout, second.stderr), ("41\n", ""))
        self.write("answer.h", "#define ANSWER (BASE + 2)")
        self.assertEqual(self.succeed(*command, **cache), "42\n")
        self.assertNotIn(" 0 entries", self.succeed(HEDDLE, "cache", **cache))
        self.succeed(HEDDLE, "cache", "clear", **cache)
        self.assertIn(" 0 entries", self.succeed(HEDDLE, "cache", **cache))

    def test_several_processes_build_and_run_one_source_at_once(self):
        self.write("a.cu", "#define ANSWER 7" + ANSWER)
        script = 'for rank in 0 1 2 3; do "$0" run a.cu & done; wait'
        self.assertEqual(self.succeed("sh", "-c", script, HEDDLE, HEDDLE_CACHE_DIR="cache"), "7\n" * 4)
        # One process's entry may replace another's just before that one starts it, so each must come ready to run.
        self.assertEqual({entry.stat().st_mode & 0o777 for entry in self.folder.glob("cache/kernels/*")}, {0o700})

    def test_arguments_status_and_libraries_without_a_cache(self):
        self.write("a.cu", "#include <cuda.h>\nint main(int n, char **w) { puts(w[2]); return cuInit(0) + n; }")
        result = self.attempt(HEDDLE, "run", "a.cu", "--", "-x", "y z", HEDDLE_CACHE_DIR="/dev/null/cache")
        self.assertEqual((result.stdout, result.returncode), ("y z\n", 3), result.stderr)

    def test_a_program_gets_our_libraries_wherever_it_looks(self):
        self.write("other.c", "int cudaRuntimeGetVersion(int *version) { *version = 1; return 0; }")
        self.write(
            "main.c",
            """
            #include <dlfcn.h>
            #include <stdio.h>
            int cudaRuntimeGetVersion(int *);
            int main(int count, char **words) {
                int linked, opened, (*get)(int *) = dlsym(dlopen(words[1], RTLD_NOW), "cudaRuntimeGetVersion");
                cudaRuntimeGetVersion(&linked), get(&opened);
                printf("%d %d", linked, opened);
            }""",
        )
        self.succeed("gcc", "-shared", "-fPIC", "other.c", "-Wl,-soname,libcudart.so.13", "-o", "libcudart.so.13")
        self.succeed("gcc", "main.c", "libcudart.so.13", f"-Wl,--disable-new-dtags,-rpath,{self.folder}")
        bundled = shutil.copy(self.folder / "libcudart.so.13", self.folder / "libcudart-0123abcd.so.13.0.88")
        self.assertEqual(self.succeed("./a.out", bundled), "1 1")
        self.assertEqual(self.succeed(HEDDLE, "run", "./a.out", bundled), "13000 13000")


class Demo(Case):
    def draw(self, vectorize):
        command = (HEDDLE, "run", SOURCE / "examples/demo.cu", "-lpng", "--", "a.png", 160)
        self.assertRegex(self.succeed(*command, HEDDLE_VECTORIZE=vectorize), r"Device: .+\n.*million rays")
        return (self.folder / "a.png").read_bytes()

    def test_both_forms_draw_the_same_picture(self):
        png = self.draw(1)
        self.assertEqual(struct.unpack(">8s8xII", png[:24]), (b"\x89PNG\r\n\x1a\n", 160, 90))
        self.assertGreater(len(zlib.compress(png)), 5000)  # A blank one would be far smaller.
        self.assertEqual(png, self.draw(0))


class Installed(Case):
    def test_the_toolkit_works_after_a_move(self):
        self.succeed(SOURCE / "scripts/install", TOOLKIT, "first")
        prefix = (self.folder / "first").rename(self.folder / "my tools")
        self.write("a.cu", ANSWER)
        self.assertEqual(self.succeed(prefix / "bin/heddle", "run", "a.cu", "-DANSWER=7"), "7\n")
        self.succeed(prefix / "lib/heddle/bin/nvcc", "a.cu", "-DANSWER=8")
        result = self.attempt("./a.out", LD_DEBUG="files")
        self.assertEqual(result.stdout, "8\n")
        self.assertNotIn(f"{TOOLKIT}/lib", result.stderr)


if __name__ == "__main__":
    unittest.main()
