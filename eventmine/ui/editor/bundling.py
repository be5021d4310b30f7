"""Joins the browser's modules into one file, since fifty requests take longer than drawing a paper does.

The modules import only with `import { … } from "…";`, in no circle, and export only declarations.
"""

import json
import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)


def bundle(sources: Mapping[str, str]) -> str:
    """A module whose `modules` has each source's exports, under its path."""
    needs = {path: [_resolved(path, found[2]) for found in _IMPORT.finditer(sources[path])] for path in sources}
    parts = (_enclosed(path, sources[path]) for path in TopologicalSorter(needs).static_order())
    return "\n".join(["export const modules = {};", *parts])


def _enclosed(path: str, source: str) -> str:
    exported = ", ".join(found[2] for found in _EXPORT.finditer(source))
    body = _IMPORT.sub(lambda found: f"const {found[1]} = modules[{json.dumps(_resolved(path, found[2]))}];", source)
    body = _EXPORT.sub(r"\1", body)
    return f"modules[{json.dumps(path)}] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();"


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
