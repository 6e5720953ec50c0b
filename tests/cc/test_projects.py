"""Other people's build systems find Heddle after `eval "$(heddle env)"`, and what they build runs without that."""

import unittest

from harness import HEDDLE, HERE, NVCC, TOOLKIT, Case


def in_toolkit(script, *arguments):
    return ("sh", "-ec", f'eval "$("$0" env)"; {script}', HEDDLE, *arguments)


def build_with_cmake(case, project):
    script = 'cmake -S "$1" -B build -DCMAKE_BUILD_TYPE=Release; cmake --build build'
    case.succeed(*in_toolkit(script, HERE / "projects" / project))
    return case.succeed("build/program")


class CMakeLanguage(Case):
    def test_enable_language(self):
        self.assertEqual(build_with_cmake(self, "language"), "2130 1 5\n")


class CMakePackages(Case):
    def test_find_toolkit(self):
        self.assertEqual(build_with_cmake(self, "toolkit"), "13000 13.0\n")

    def test_old_find_cuda(self):
        self.assertIn("0 are wrong", build_with_cmake(self, "old"))


@unittest.skipUnless((TOOLKIT / "include/cccl").exists(), "it needs CCCL, which `make setup` fetches")
class Thrust(Case):
    def test_cmake_raises_an_old_standard(self):
        self.assertEqual(build_with_cmake(self, "thrust"), "2\n")

    def test_nvcc_raises_an_old_standard(self):
        for language in ("cu", "c++"):
            flags = ("-std=c++11", "-x", language, "-run")
            self.assertEqual(self.succeed(NVCC, *flags, HERE / "projects/thrust/main.cpp"), "2\n")

    def test_no_file_is_under_nvidias_own_licence(self):
        self.assertEqual(self.attempt("grep", "-Rl", "NVIDIA SOFTWARE LICENSE", TOOLKIT / "include").stdout, "")


class PkgConfig(Case):
    def test_plain_c(self):
        script = 'eval gcc -std=c99 \'"$1"\' "$(pkg-config --cflags --libs cudart cuda nvrtc-13.0)"'
        self.succeed(*in_toolkit(script, HERE / "projects/toolkit/versions.c"))
        self.assertEqual(self.succeed("./a.out"), "13000 13.0\n")


if __name__ == "__main__":
    unittest.main()
