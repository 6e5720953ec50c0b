"""Python runs this as it starts, once `heddle env` has put this folder on PYTHONPATH.

NVIDIA's packages find their compilers through cuda.pathfinder, which prefers a wheel's library to any on
LD_LIBRARY_PATH, and one that is already loaded to that. So Heddle's are loaded just before it is imported.

The hook of `heddle run` would do the same, but not for a whole shell: under LD_AUDIT, glibc cannot start a program
whose libraries have much thread-local storage, such as rustc or one built with GCC's ThreadSanitizer.
"""

import os
import sys
from importlib.machinery import PathFinder

FOLDER = os.path.dirname(__file__)
COMPILERS = ("libnvrtc.so.13", "libnvJitLink.so.13", "libnvvm.so.4")


class Preloader:
    """A finder that finds nothing, and only watches."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "cuda.pathfinder":
            import ctypes

            for soname in COMPILERS:
                ctypes.CDLL(os.path.join(FOLDER, "../../lib64", soname))


def run_hidden_module() -> None:
    """This file hides any other of its name that comes later on the path."""
    last = max(i for i, folder in enumerate(sys.path) if folder == FOLDER)
    spec = PathFinder.find_spec(__name__, sys.path[last + 1 :])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


sys.meta_path.insert(0, Preloader)
run_hidden_module()
