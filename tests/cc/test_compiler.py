"""`heddle cc`, from the outside."""

import re
import shutil
import unittest

from harness import ANSWER, HERE, NVCC, TOOLKIT, Case

ARITHMETIC = "__global__ void k(float *p) { p[0] = p[1] / p[2] + sqrtf(p[3]); p[4] = p[5] * p[6] + sinf(p[7]); }"


class Flags(Case):
    def ptx(self, *flags):
        self.write("a.cu", ARITHMETIC)
        return self.succeed(NVCC, "-ptx", "a.cu", "-o", "-", *flags)

    def test_arithmetic(self):
        self.assertRegex(self.ptx("-arch=sm_13"), r"(?s)\.target sm_50.*div\.rn\.f32.*sqrt\.rn\.f32.*fma\.rn")
        fast = self.ptx("--use_fast_math", "-lineinfo")
        self.assertRegex(fast, r"(?s)\.loc.*div\.approx\.ftz.*sqrt\.approx\.ftz.*sin\.approx")
        self.assertRegex(self.ptx("-prec-div=false", "--fmad", "false"), r"(?s)div\.full\.f32.*sqrt\.rn.*mul\.rn")

    def test_only_architectures_that_differ_are_kept(self):
        self.write("a.cu", "#if __CUDA_ARCH__ >= 800\n__global__ void k() {}\n#endif")
        flags = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (89, 60, 75, 80)]
        self.succeed(NVCC, "-fatbin", "a.cu", *flags)
        self.assertEqual(re.findall(r"\.target (\w+)", self.read("a.fatbin")), ["sm_60", "sm_80"])

    def test_dependencies(self):
        self.write("my inc/only#1.h", "")
        self.write("a.cu", '#include <stdio.h>\n#include "only#1.h"')
        self.write("flags", '\ufeff-I"my inc"\r\n-MMD -MP\r\n')
        self.succeed(NVCC, "--options-file", "flags", "-c", "a.cu")
        self.assertEqual(self.read("a.d"), "a.o : a.cu \\\n    my\\ inc/only\\#1.h\n\nmy\\ inc/only\\#1.h:\n")
        self.assertRegex(self.succeed(NVCC, "-M", "-I", "my inc", "a.cu", "-MT", "x"), r"(?s)^x : a\.cu.*stdio\.h")

    def test_per_thread_stream_and_flags_that_only_gcc_knows(self):
        self.write("a.cu", "int main() { return cudaStreamSynchronize(0); }")
        self.succeed(NVCC, "-c", "a.cu", "--default-stream", "per-thread", "-Xcompiler", "-fconserve-stack,-Wall")
        self.assertIn("cudaStreamSynchronize_ptsz", self.succeed("nm", "a.o"))
        self.assertIn("-fno-such-flag", self.refuse(NVCC, "-c", "a.cu", "-Xcompiler=-fno-such-flag"))

    def test_headers_of_an_mpi_wrapper(self):
        self.write("mpi/mpi.h", "#define RANKS 2")
        self.write("mpicxx", "#!/bin/sh\necho g++ -Impi -lmpi").chmod(0o755)
        self.write("a.cu", "#include <mpi.h>\nRANKS ranks")
        self.assertIn("2 ranks", self.succeed(NVCC, "-ccbin", "./mpicxx", "-E", "a.cu"))

    def test_the_precompiled_header_changes_nothing_and_follows_its_sources(self):
        self.write("a.cu", "__global__ void k(float *p) { *p = sinf(*p) + MARK; }")
        self.write("own/limits.h", '#include_next <limits.h>\n#include "mark.h"')
        for mark in (1, 2):
            self.write("own/mark.h", f"#define MARK {mark}")
            command = (NVCC, "-Iown", "-ptx", "a.cu", "-o", "-")
            self.assertEqual(self.succeed(*command), self.succeed(*command, HEDDLE_CACHE_DIR="/dev/null/cache"))

    def test_static_variables_keep_their_names_for_the_driver_api(self):
        self.write(
            "a.cu", "static __constant__ int in[2]; static __device__ int out; __global__ void k() { out = *in; }"
        )
        self.assertRegex(self.succeed(NVCC, "-ptx", "a.cu", "-o", "-"), r"(?s)ld\.const.*\[in\].*st\.global.*\[out\]")

    def test_ptxas(self):
        self.write("a.ptx", self.ptx())
        self.succeed(TOOLKIT / "bin/ptxas", "-v", "--gpu-name=sm_89", "-O", "3", "a.ptx", "-o", "a.cubin")
        self.assertIn(self.read("a.ptx"), self.read("a.cubin"))
        self.write("a.ptx", self.read("a.ptx").replace("div.rn", "divide.rn"))
        self.assertRegex(self.refuse(TOOLKIT / "bin/ptxas", "a.ptx"), r"a\.ptx, line \d+: .*divide")

    def test_bin2c(self):
        self.write("bytes", "abcde")
        array = self.succeed(TOOLKIT / "bin/bin2c", "-n", "word", "--type=int", "-c", "-l", "-st", "-p", "0,1", "bytes")
        self.assertRegex(array, r"static const unsigned int word\[\] = \{\s*0x64636261,0x[0-9a-f]+65,\s*\}")
        self.assertIn("wordLength = 2;", array)
        self.refuse_in_one_line("unknown type 'long'", TOOLKIT / "bin/bin2c", "--type", "long", "bytes")
        self.refuse_in_one_line("missing", TOOLKIT / "bin/bin2c", "missing")


class Messages(Case):
    def test_an_error_is_shown_once_at_its_line(self):
        self.write("a.cu", "__global__ void k()\n{\n    missing = 1;\n}")
        self.assertEqual(self.refuse(NVCC, "a.cu").count("a.cu:3:5: error: use of undeclared identifier"), 1)

    def test_a_rewrite_keeps_lines_and_adds_hints(self):
        self.write("a.cu", "int f();\n__global__ void k() {\n#pragma unroll\n  f();\n}\nmain() { k<< <1,1>> >(); }")
        self.assertRegex(self.refuse(NVCC, "a.cu"), r"(?s)^a\.cu:4:3: error: no matching.*hint: .*marked __device__")

    def test_faults_in_ptx_are_found_when_building(self):
        self.write("a.cu", "__device__ int elsewhere(int); __global__ void k(int *p) { *p = elsewhere(1); }")
        self.refuse_in_one_line("'elsewhere(int)', which it does not define", NVCC, "-c", "a.cu")
        self.write("b.cu", '__global__ void k() { asm volatile("frobnicate.b32;"); }')
        self.assertRegex(self.refuse(NVCC, "-c", "b.cu"), r"(?s)b\.cu.* \| frobnicate")

    def test_what_comes_from_nvidias_toolkit_is_named(self):
        self.write("cuda/include/crt/host_runtime.h", "")
        self.write("cuda/include/npp_mock.h", "/* NVIDIA */")
        self.write("cuda/include/other.h", "")
        for library in ("cudadevrt", "npp_mock", "other"):
            self.write(f"cuda/lib64/lib{library}.a", "!<arch>\n")
        self.write("a.c", "#include <other.h>\n#include <npp_mock.h>\nint main() {}")
        result = self.attempt(NVCC, "a.c", "-Icuda/include", "-Lcuda/lib64", "-lother", "-lnpp_mock", "-lcurand")
        self.assertEqual(result.returncode, 0)
        self.assertRegex(
            result.stderr, r"^.*warning: .*/npp_mock\.h is from NVIDIA.*\n.*warning: .*no libnpp_mock.*\n$"
        )

    def test_encodings_and_paths_change_nothing(self):
        text = "// 中文注释\n".encode("gbk") + "/* é */\n".encode("latin-1") + b"#define ANSWER \\\n 42\n"
        text += ANSWER.replace("<<<", "<< <").replace("printf(", "__shared__ struct { int x = 1; } s; printf(").encode()
        path = self.write('my földer, $1/a "b".cu', b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
        result = self.attempt(NVCC, "-g", "-lineinfo", path, "-run", TMPDIR=path.parent)
        self.assertEqual((result.stdout, result.stderr), ("42\n", ""))
        self.assertEqual(list(path.parent.iterdir()), [path])


class Separate(Case):
    def test_device_code_links_in_every_way(self):
        shutil.copytree(HERE / "programs/separate", self.folder, dirs_exist_ok=True)
        self.succeed(NVCC, "-dc", "-Xcompiler=-fPIC", "main.cu", "kernels.cu", "functions.cu", "unused.cu")
        self.succeed(NVCC, "-lib", "kernels.o", "functions.o", "unused.o", "-o", "libparts.a")
        self.assertIn("scaled", self.refuse(NVCC, "main.o", "kernels.o"))

        host_link = (NVCC, "-nodlink", "main.o")
        recipes = {
            "objects": [(NVCC, "main.o", "kernels.o", "functions.o")],
            "archive": [(NVCC, "-L.", "-lparts", "main.o")],
            "device link": [(NVCC, "-dlink", "main.o", "libparts.a"), (*host_link, "a_dlink.o", "libparts.a")],
            "linked twice": [(NVCC, "main.o", "a_dlink.o", "libparts.a")],
            "shared library": [
                (NVCC, "-shared", "kernels.o", "functions.o", "-o", "libshared.so"),
                (NVCC, "main.o", "./libshared.so"),
            ],
        }
        for name, commands in recipes.items():
            with self.subTest(name):
                for command in commands:
                    self.succeed(*command)
                self.assertEqual(self.succeed("./a.out"), "2130 1 5\n")


if __name__ == "__main__":
    unittest.main()
