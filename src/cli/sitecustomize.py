"""Python runs this as it starts, once `heddle run` or `heddle env` has put this folder on PYTHONPATH.

NVIDIA's packages find their compilers through cuda.pathfinder, which prefers a wheel's library to any on
LD_LIBRARY_PATH, and one that is already loaded to that. So Heddle's are loaded just before it is imported.
The hook of `heddle run` would do the same, but not for a whole shell: under LD_AUDIT, glibc cannot start a program
whose libraries have much thread-local storage, such as rustc or one built with GCC's ThreadSanitizer.

cuda.bindings holds NVIDIA's static runtime, which cannot run on the CPU device. But all calls reach that through the
table that its Cython interface exports, so the table is pointed at Heddle's runtime before another module reads it.
"""

import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder

TYPE_CHECKING = False  # Every Python in the shell would pay for these imports, and for that of `typing`.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

FOLDER = os.path.dirname(__file__)
LIBRARIES = os.path.join(FOLDER, "../../lib64")
COMPILERS = ("libnvrtc.so.13", "libnvJitLink.so.13", "libnvvm.so.4")


def load_compilers() -> None:
    import ctypes

    for soname in COMPILERS:
        ctypes.CDLL(os.path.join(LIBRARIES, soname))


class RuntimeLoader(ExtensionFileLoader):
    def exec_module(self, module: "ModuleType") -> None:
        import ctypes

        super().exec_module(module)
        if not getattr(sys.modules["cuda.bindings"], "__version__", "").startswith("13."):
            return
        runtime = ctypes.CDLL(os.path.join(LIBRARIES, "libcudart.so.13"))
        is_per_thread = os.environ.get("CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM", "0") not in ("", "0")
        suffixes = ("_ptsz", "_ptds", "") if is_per_thread else ("",)
        for name, capsule in module.__pyx_capi__.items():
            forms = [getattr(runtime, name + suffix) for suffix in suffixes if hasattr(runtime, name + suffix)]
            if forms:
                ctypes.pythonapi.PyCapsule_SetPointer(ctypes.py_object(capsule), forms[0])


class Watcher:
    """A finder that leaves nearly all modules to the others."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None" = None, target: object = None) -> "ModuleSpec | None":
        if name == "cuda.pathfinder":
            load_compilers()
        spec = PathFinder.find_spec(name, path) if name == "cuda.bindings.cyruntime" else None
        if spec and isinstance(spec.loader, ExtensionFileLoader):
            spec.loader = RuntimeLoader(name, spec.loader.path)
        return spec


def run_hidden_module() -> None:
    """This file hides any other of its name that comes later on the path."""
    last = max(i for i, folder in enumerate(sys.path) if folder == FOLDER)
    spec = PathFinder.find_spec(__name__, sys.path[last + 1 :])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


sys.meta_path.insert(0, Watcher)
run_hidden_module()
