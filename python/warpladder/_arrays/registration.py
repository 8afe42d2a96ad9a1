"""Defines the custom operators as soon as PyTorch is there, so that a saved program finds them."""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from warpladder._arrays.tracing import loaded_torch


def _define_operators() -> None:
    importlib.import_module("warpladder._arrays.operators")


class _AfterPytorch:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "torch" else None
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_define(module: ModuleType) -> None:
            load(module)
            loaded_torch()  # so that it has its answer before anything is compiled
            _define_operators()

        loader.exec_module = load_and_define
        return spec


def register() -> None:
    if loaded_torch():
        _define_operators()
    else:
        sys.meta_path.insert(0, _AfterPytorch())
