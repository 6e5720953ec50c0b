#!/usr/bin/env python3
"""Usage: test_prof.py HEDDLE CLASS. Runs `heddle prof` as a user does. The status is 77 if all was skipped."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
HEDDLE = Path(sys.argv.pop(1)).resolve()


class Case(unittest.TestCase):
    device = "cpu"

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)

    def heddle(self, *words, status=0, **variables):
        environment = os.environ | {"HEDDLE_DEVICE": self.device} | variables
        done = subprocess.run([HEDDLE, *words], cwd=self.folder, env=environment, capture_output=True, text=True)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def profile(self, *words, **variables):
        self.summary = self.heddle("prof", "--json", "report.json", *words, **variables).stderr
        self.report = json.loads((self.folder / "report.json").read_text())
        return {kernel["name"]: kernel for kernel in self.report["kernels"]}

    def assert_has(self, found, **expected):
        self.assertEqual({name: found.get(name) for name in expected}, expected)


def recorded(name):
    lines = (line for line in (HERE / name).read_text().splitlines() if not line.startswith("#"))
    return {row.pop("kernel"): row for row in csv.DictReader(lines, delimiter="\t")}


class Counters(Case):
    # The recordings are of nvcc's builds. These are the columns that clang's other code for a kernel changes.
    OTHER_CODE = {
        # A difference in the address, which NVIDIA's assembler sees through or not.
        "exchange<float3, 16>": "shared_load",
        # A loop whose length differs between lanes, which nvcc unrolls four times.
        "ragged_unrolled": "global_load",
        "ragged_long": "global_load_sectors",
        "block_stride": "global_.*_sectors",
    }

    def compare(self, kernels, table, spared=None):
        kernels = {name.replace("false", "0").replace("true", "1"): kernel for name, kernel in kernels.items()}
        self.assertEqual(kernels.keys(), table.keys())
        for name, row in table.items():
            for column, value in row.items():
                if not re.match((spared or {}).get(name, "$"), column) and column != "registers":
                    delta = 0.5 if "per_instruction" in column else 0
                    self.assertAlmostEqual(kernels[name][column], float(value), delta=delta, msg=f"{name}: {column}")

    def test_patterns(self):
        kernels = self.profile(HERE / "patterns.cu", "-arch=sm_80")
        self.compare(kernels, recorded("patterns.tsv"))
        by_line = {line["line"]: line for line in kernels["transpose_tiled"]["lines"]}
        self.assert_has(by_line[30], global_load_sectors=512, shared_store_wavefronts=128, global_store_sectors=None)
        self.assert_has(by_line[33], shared_load_bank_conflicts=3968, global_store_bytes=64 * 64 * 4)
        problems = {(problem["kernel"], problem["kind"], problem["line"]) for problem in self.report["problems"]}
        expected = {
            ("transpose_naive", "uncoalesced", 23),
            ("transpose_tiled", "bank-conflict", 33),
            ("divergent", "divergence", 60),
        }
        self.assertLessEqual(expected, problems)
        self.assertFalse({"coalesced", "vector_float4", "transpose_padded", "broadcast"} & {p[0] for p in problems})

    def test_patterns_in_the_thread_form(self):
        self.compare(self.profile(HERE / "patterns.cu", "-arch=sm_80", HEDDLE_VECTORIZE="0"), recorded("patterns.tsv"))

    def test_kernels(self):
        self.compare(self.profile(HERE / "kernels.cu", "-arch=sm_80"), recorded("kernels.tsv"), self.OTHER_CODE)

    def test_kernels_as_nvcc_builds_them(self):
        nvcc = os.environ.get("NVIDIA_NVCC", "")
        if not shutil.which(nvcc):
            self.skipTest("NVIDIA's nvcc is not installed")
        command = [nvcc, "-O2", "-arch=sm_80", "-cudart", "shared", HERE / "kernels.cu", "-o", self.folder / "kernels"]
        subprocess.run(command, check=True)
        self.compare(self.profile("./kernels"), recorded("kernels.tsv"))

    def test_arithmetic_and_occupancy(self):
        kernels = self.profile("--gpu", "orin", HERE / "arithmetic.cu", "-arch=sm_80")
        self.assert_has(kernels["floats"], fp16_operations=512, fp32_operations=256, fp64_operations=128)
        self.assert_has(kernels["floats"], special_function_operations=128, global_load_bytes=128 * 16, branches=0)
        self.assert_has(kernels["branches"], branches=4, divergent_branches=2, global_store_bytes=320)
        self.assert_has(kernels["tensor"], tensor_operations=4 * 2 * 16**3, fp32_operations=0)
        self.assert_has(kernels["floats"]["occupancy"], limited_by="blocks", warps_per_multiprocessor=32)
        self.assert_has(kernels["branches"]["occupancy"], limited_by="shared memory", blocks_per_multiprocessor=4)
        self.assertIn(("library", "cublasSscal_v2"), [(a["kind"], a["name"]) for a in self.report["activities"]])

    def test_a_million_launches(self):
        kernels = self.profile("--html", "page", "--trace", "trace", HERE / "timeline.cu", "--", "1000000")
        self.assert_has(
            kernels["step<float>"], launches=10**6, global_load_requests=10**6, global_store_sectors=4 * 10**6
        )
        self.assertIn("1000000 launches", self.summary.splitlines()[0])
        for name in "report.json", "page", "trace":
            self.assertLess((self.folder / name).stat().st_size, 2 << 20)


class Timeline(Case):
    graph = ("kernel", "step<int>")

    def test_trace(self):
        kernels = self.profile("--trace", "trace", HERE / "timeline.cu", HEDDLE_CACHE_DIR=str(self.folder / "cache"))
        self.assert_has(kernels["columns"], launches=1)
        events = json.loads((self.folder / "trace").read_text())["traceEvents"]
        tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
        spans = sorted((event for event in events if event["ph"] in "Xb"), key=lambda event: event["ts"])

        def on(track):
            return [(span["cat"], span["name"]) for span in spans if tracks[span["tid"]].startswith(track)]

        self.assertEqual(on("default stream"), [("copy", "host to device"), ("kernel", "columns")])
        work = [("fill", "memset"), ("kernel", "step<float>"), ("host-function", "host function"), *[self.graph] * 3]
        self.assertEqual(on("stream"), [*work, ("copy", "device to host")])
        ranges = [name for kind, name in on("main thread") if kind == "nvtx"]
        self.assertEqual(ranges, ["before CUDA", "outer </script><b>", "crossing \u00e9", "inner"])
        if self.device == "cpu":
            self.assertIn(("compilation", "columns"), on("main thread"))

        named = {span["name"]: span for span in spans if span["cat"] != "compilation"}
        self.assertEqual(named["host to device"]["args"], {"bytes": 4096})
        self.assertEqual(named["crossing \u00e9"]["ph"], "b")
        self.assertGreater(named["columns"]["dur"], 0)
        self.assertGreater(named["columns"]["ts"], named["inner"]["ts"])

    def test_without_counters(self):
        kernels = self.profile("--no-counters", HERE / "timeline.cu", "--", "3000")
        self.assert_has(kernels["step<float>"], launches=3000, global_load_requests=None)

    def test_status_and_bad_input(self):
        self.heddle("prof", "sh", "-c", "exit 7", status=7)
        self.assertIn("there are orin, a100", self.heddle("prof", "--gpu", "z80", "true", status=2).stderr)
        self.assertIn("no/page", self.heddle("prof", "--html", "no/page", "true", status=1).stderr)


class TimelineOnGpu(Timeline):
    device = "gpu"
    graph = ("graph", "graph")

    def setUp(self):
        super().setUp()
        if self.heddle("info", status=None).returncode:
            self.skipTest("there is no GPU")


class Models(Case):
    def test_limits(self):
        expected = {
            "orin": [87, 16, 163 << 10, 16],
            "a100": [80, 108, 163 << 10, 216],
            "RTX-4090": [89, 128, 99 << 10, 128],
            "h100": [90, 132, 227 << 10, 264],
        }
        for model, limits in expected.items():
            output = self.heddle("run", HERE / "limits.cu", HEDDLE_GPU_MODEL=model).stdout
            self.assertEqual(json.loads(output), [*limits, True, False, True, False], model)

    def test_refusals(self):
        done = self.heddle("run", HERE / "limits.cu", "-arch=sm_89", status=1, HEDDLE_GPU_MODEL="orin")
        self.assertIn("-arch=sm_87", done.stderr)
        self.assertIn("no GPU model", self.heddle("run", HERE / "limits.cu", status=1, HEDDLE_GPU_MODEL="z80").stderr)


class Mishaps(Case):
    def test_a_program_that_does_not_wait(self):
        kernels = self.profile(HERE / "endings.cu", HEDDLE_LOG="work")
        self.assert_has(kernels["count"], launches=2, global_store_requests=2 * 100000)

    def test_a_program_that_is_killed(self):
        self.assertEqual(self.profile(HERE / "endings.cu", "--", "killed", status=143), {})
        self.assertIn("ended with signal 15", self.summary)
        self.assertIn("lacks 1 launch ", self.summary)

    def test_a_report_overwrites_no_input(self):
        for name in "a.cu", "data":
            (self.folder / name).write_text("precious")
        for words, cause in (
            (["--json", "a.cu", "true"], "looks like an input"),
            (["--html", "./data", "cat", "data"], "looks like an input"),
            (["--json", "out", "--trace", "out", "true"], "both name out"),
            (["--json", "--html", "out", "true"], "--json needs a value"),
        ):
            self.assertIn(cause, self.heddle("prof", *words, status=2).stderr)
        self.assertIn("Is a directory", self.heddle("prof", "--json", ".", "touch", "ran", status=1).stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["precious"] * 2)

    def test_sources_as_editors_save_them(self):
        first = b"__global__ void k(int *p) { p[32 * threadIdx.x] = 1; // \xc3\xa9 \xe9 \xed\xa0\x80"
        rest = b"p[64 * threadIdx.x + 1] = 2;\rp[2] = 3; }\nint main() { int *p; cudaMalloc(&p, 8192); "
        (self.folder / "a.cu").write_bytes(b"\xef\xbb\xbf" + first + b"\r\n" + rest + b"k<<<1, 32>>>(p); }")
        texts = [line["text"] for line in self.profile("a.cu")["k"]["lines"]]
        expected = ["__global__ void k(int *p) { p[32 * threadIdx.x] = 1; // \u00e9 ? ???"]
        self.assertEqual(texts, [*expected, "p[64 * threadIdx.x + 1] = 2;", "p[2] = 3; }"])


class Document(HTMLParser):
    """The text within each tag, id and class of a page, and how many elements have it."""

    def __init__(self, markup):
        super().__init__()
        self.open, self.texts = [], {}
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        names = [tag, f"#{attributes.get('id')}", *(f".{name}" for name in attributes.get("class", "").split())]
        text = []
        for name in names:
            self.texts.setdefault(name, []).append(text)
        if tag != "meta":
            self.open.append(text)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        for text in self.open:
            text.append(data)

    def __getitem__(self, name):
        return ["".join(text) for text in self.texts.get(name, [])]


class Page(Case):
    def test_in_a_browser(self):
        browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        if not browser:
            self.skipTest("Chromium is not installed")
        self.profile("--html", "page.html", HERE / "timeline.cu")
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
        command = [browser, *flags, f"--user-data-dir={self.folder}/browser", (self.folder / "page.html").as_uri()]
        page = Document(subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout)

        self.assertIn("timeline.cu, line 13: 32-way bank conflict; pad the row by one", page["li"][0])
        self.assertEqual(page[".track"][:2], ["main thread", "default stream"])
        self.assertTrue(any(text.startswith("outer </script><b>: nvtx") for text in page[".span"]))
        self.assertEqual(len(page[".point"]), 2)
        self.assertIn("step<float>", page["#kernels"][0])
        self.assertIn("estimates for the H100", page["#kernels"][0])
        self.assertIn("2 * tile[threadIdx.x][threadIdx.y];", " ".join(page[".picked"]))
        self.assertIn("the busiest must give 32 words", page[".shared"][0])
        self.assertEqual((len(page[".bank"]), len(page[".costly"])), (32, 31))
        self.assertIn("4 sectors of 32 bytes are moved for 128 bytes", page[".global"][-1])
        # What the program wrote is text, and the page needs nothing else.
        self.assertTrue(any(text.endswith("// </script><img src=x> &amp; <!--") for text in page[".text"]))
        self.assertEqual((page["img"], page["float"], page["link"], len(page["script"])), ([], [], [], 2))


class Tutorial(Case):
    def blocks(self, language):
        blocks = re.findall(f"^```{language}\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
        self.assertTrue(blocks)
        return blocks

    def test_code_is_that_of_the_examples(self):
        sources = " ".join(" ".join(path.read_text().split()) for path in (ROOT / "examples/tutorial").iterdir())
        for block in self.blocks("cuda"):
            self.assertIn(" ".join(block.split()), sources)

    def test_commands(self):
        """Each line that the tutorial shows must be one of the output's, with "..." for anything."""
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        environment = os.environ | {"HEDDLE_DEVICE": "cpu", "PATH": f"{HEDDLE.parent}:{os.environ['PATH']}"}
        for session in re.split(r"^\$ ", "".join(self.blocks("console")), flags=re.M)[1:]:
            command, *shown = session.splitlines()
            done = subprocess.run(
                f"{command} 2>&1",
                shell=True,
                cwd=self.folder / "examples/tutorial",
                env=environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            output = "\n".join(" ".join(line.split()) for line in done.stdout.splitlines())
            for line in shown:
                pattern = ".*".join(re.escape(part.strip()) for part in " ".join(line.split()).split("..."))
                self.assertRegex(output, f"(?m)^{pattern}$", command)
            self.assertEqual(done.returncode, 86 if "hasty" in command else 0, command)


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if len(result.skipped) >= result.testsRun else 0)
