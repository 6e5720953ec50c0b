#!/usr/bin/env python3
"""Holds Heddle's headers and libraries against those of NVIDIA's toolkit, where that is installed.

usage: compare.py headers|libraries CLANG HEDDLE_TOOLKIT

Nothing is listed by hand. Every C header and every library that both toolkits have is compared: each fact that our
header states (a value, a size, an offset, a function's type) becomes an assertion that is compiled against theirs.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SKIPPED = 77
Node = dict[str, Any]

# These export everything that NVIDIA's do. The other libraries may export less, but nothing under another version.
COMPLETE_LIBRARIES = ("libcuda.so", "libcudart.so")

# What depends on the release of a library that is no part of CUDA 13.0. A configuration states its own size.
BY_RELEASE = {"NCCL_MINOR", "NCCL_PATCH", "NCCL_VERSION_CODE", "sizeof(ncclConfig_t)"}


def find_reference() -> Path | None:
    for folder in (os.environ.get("NVIDIA_TOOLKIT"), "/usr/local/cuda"):
        root = Path(folder or "/nonexistent")
        header = root / "include/cuda_runtime_api.h"
        text = header.read_text(errors="replace") if header.exists() else ""
        if re.search(r"define\s+CUDART_VERSION\s+130\d\d", text) and not (root / "include/heddle").exists():
            return root
    return None


class Headers:
    """One toolkit's headers, as a C compiler sees them."""

    def __init__(self, clang: str, root: Path) -> None:
        self.clang = clang
        self.folder = str(root / "include")

    def compile(self, header: str, text: str, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [self.clang, "-x", "c", "-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-I", self.folder]
        source = f"#include <{header}>\n#define QUOTED(x) #x\n#define EXPANDED(x) QUOTED(x)\n#line 1\n{text}"
        return subprocess.run([*command, *flags, "-"], input=source, capture_output=True, text=True, check=False)

    def files(self, header: str) -> set[str]:
        """What a header includes from the toolkit; nothing if it is not for C."""
        run = self.compile(header, "", "-fsyntax-only", "-H")
        found = re.findall(r"^\.+ (.*)$", run.stderr, re.MULTILINE) if run.returncode == 0 else []
        return {os.path.normpath(name) for name in found if name.startswith(self.folder)}

    def declarations(self, header: str) -> Iterator[Node]:
        tree = json.loads(self.compile(header, "", "-fsyntax-only", "-Xclang", "-ast-dump=json").stdout)
        file = ""
        for node in tree["inner"]:
            if last_file(node["loc"], file).startswith(self.folder):
                yield node
            file = last_file(node, file)

    def macros(self, header: str) -> Iterator[tuple[str, str]]:
        ours = False
        for line in self.compile(header, "", "-E", "-dD").stdout.splitlines():
            if marker := re.match(r'# \d+ "(.*)"', line):
                ours = marker[1].startswith(self.folder)
            elif ours and (macro := re.match(r"#define ([A-Za-z]\w*) (.+)", line)):
                yield macro[1], macro[2].strip()

    def evaluate(self, header: str, expressions: list[str]) -> dict[str, int]:
        """The values of those expressions that are constants here."""
        lines = [f"const long long fact{i} = (long long)({text});" for i, text in enumerate(expressions)]
        run = self.compile(header, "\n".join(lines), "-S", "-emit-llvm", "-o", "-")
        if run.returncode:
            bad = {int(line) - 1 for line in re.findall(r"^<stdin>:(\d+):\d+: error", run.stderr, re.MULTILINE)}
            if not bad:
                sys.exit(f"{self.folder}/{header} does not compile:\n{run.stderr}")
            return self.evaluate(header, [text for i, text in enumerate(expressions) if i not in bad])
        return {expressions[int(i)]: int(value) for i, value in re.findall(r"@fact(\d+) =.* i64 (-?\d+)", run.stdout)}


def last_file(node: Any, file: str) -> str:
    """clang's dump names a file only where it changes."""
    if isinstance(node, list):
        for item in node:
            file = last_file(item, file)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key == "file":
                file = value
            elif key != "includedFrom" and isinstance(value, dict | list):
                file = last_file(value, file)
    return file


def members(record: Node, prefix: str = "") -> Iterator[str]:
    """The paths to a structure's fields, also through those of unnamed types."""
    inner: Node = {}
    for node in record.get("inner", []):
        if node["kind"] == "RecordDecl":
            inner = node
        elif node["kind"] == "FieldDecl" and not node.get("isBitfield"):
            name, spelling = node.get("name", ""), node["type"]["qualType"]
            if name and not name.startswith("reserved"):
                yield prefix + name
            if re.search(r"\((unnamed|anonymous)", spelling) and "[" not in spelling:
                yield from members(inner, f"{prefix}{name}." if name else prefix)


def layout_facts(name: str, record: Node) -> Iterator[str]:
    yield f"sizeof({name})"
    yield f"_Alignof({name})"
    for path in members(record):
        yield f"__builtin_offsetof({name}, {path})"
        yield f"sizeof((({name} *)0)->{path})"


def facts(headers: Headers, header: str) -> Iterator[str]:
    unnamed = None
    for node in headers.declarations(header):
        kind, name = node["kind"], node.get("name", "")
        if kind == "EnumDecl":
            yield from (item["name"] for item in node.get("inner", []) if item["kind"] == "EnumConstantDecl")
        elif kind == "RecordDecl" and name and node.get("completeDefinition"):
            yield from layout_facts(f"{node['tagUsed']} {name}", node)
        elif kind == "TypedefDecl":
            yield from layout_facts(name, unnamed or {})
        elif kind == "FunctionDecl":
            yield f"__builtin_types_compatible_p(__typeof__({name}), {node['type']['qualType']})"
        unnamed = node if kind == "RecordDecl" and not name else None
    for name, body in headers.macros(header):
        if re.fullmatch(r"\w+_v\d+", body):
            yield f'__builtin_strcmp(EXPANDED({name}), "{body}") == 0'
        else:
            yield name


def only_forwards(header: Path) -> bool:
    return not re.sub(r"/\*.*?\*/|#(pragma|include)[^\n]*", "", header.read_text(), flags=re.DOTALL).strip()


def compare_headers(clang: str, heddle: Path, reference: Path) -> list[str]:
    """A fact that only we state, such as one about a name that CUDA 13 dropped, is counted but is no difference."""
    ours, theirs = Headers(clang, heddle), Headers(clang, reference)
    paths = sorted(path for pattern in ("*.h", "nvtx3/*.h") for path in Path(ours.folder).glob(pattern))
    names = [str(path.relative_to(ours.folder)) for path in paths if not only_forwards(path)]
    files = {name: ours.files(name) for name in names if Path(theirs.folder, name).exists()}
    covered: set[str] = set()
    seen: set[str] = set()
    differences = []
    for header in sorted(files, key=lambda name: -len(files[name])):
        if files[header] <= covered or theirs.compile(header, "", "-fsyntax-only").returncode:
            continue
        covered |= files[header]
        fresh = [
            fact for fact in dict.fromkeys(facts(ours, header)) if fact not in seen and "heddle" not in fact.lower()
        ]
        our_values = ours.evaluate(header, fresh)
        their_values = theirs.evaluate(header, list(our_values))
        seen |= set(their_values)
        differences += [
            f"{header}: {fact} is {our_values[fact]}, and {value} in NVIDIA's"
            for fact, value in their_values.items()
            if value != our_values[fact] and fact not in BY_RELEASE
        ]
        if os.environ.get("VERBOSE"):
            print("ours alone:", *(fact for fact in our_values if fact not in their_values), sep="\n  ")
        if our_values:
            print(f"{header}: {len(their_values)} facts compared, {len(our_values) - len(their_values)} ours alone")
    return differences if seen else ["no header could be compared"]


def exports(library: Path) -> set[str]:
    """Each as NAME, or NAME@@VERSION."""
    listing = subprocess.run(["nm", "-D", "--defined-only", library], capture_output=True, text=True, check=True).stdout
    return {fields[2] for fields in map(str.split, listing.splitlines()) if fields[1] in "TWi"}


def compare_libraries(heddle: Path, reference: Path) -> list[str]:
    differences = []
    for library in sorted(heddle.glob("lib64/lib*.so")):
        other = next(
            (path for folder in ("lib64", "lib64/stubs") if (path := reference / folder / library.name).exists()), None
        )
        if not other:
            continue
        ours, theirs = exports(library), exports(other)
        our_names = {symbol.split("@")[0] for symbol in ours}
        complete = library.name in COMPLETE_LIBRARIES
        differences += [
            f"{library.name} lacks {symbol}"
            for symbol in sorted(theirs - ours)
            if complete or symbol.split("@")[0] in our_names
        ]
        print(f"{library.name}: {len(ours & theirs)} of NVIDIA's {len(theirs)} functions")
    return differences + [
        f"{name} is not built" for name in COMPLETE_LIBRARIES if not (heddle / "lib64" / name).exists()
    ]


def main() -> int:
    what, clang, heddle = sys.argv[1:]
    reference = find_reference()
    if not reference:
        print("skipped: NVIDIA's toolkit 13.0 is neither in /usr/local/cuda nor in $NVIDIA_TOOLKIT")
        return SKIPPED
    differences = (
        compare_headers(clang, Path(heddle), reference)
        if what == "headers"
        else compare_libraries(Path(heddle), reference)
    )
    print("\n".join(differences))
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
