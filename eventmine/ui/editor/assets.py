"""Joins the JavaScript modules into one script, since a Streamlit component and a notebook each take just one."""

import re
from functools import cache
from pathlib import Path

from eventmine.display.embedding import FOLDER

_HERE = Path(__file__).parent
# The modules keep to these two forms.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "[./a-z]*/(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def _read(name: str) -> str:
    folder = _HERE if (_HERE / name).exists() else FOLDER
    return (folder / name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """Statements that define `modules`, in which `modules[entry]` holds that module's exports."""
    bodies: dict[str, str] = {}

    def add(name: str) -> None:
        source = _read(f"js/{name}.js")
        for _, imported in _IMPORT.findall(source):
            if imported not in bodies:
                add(imported)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
        bodies[name] = f"modules.{name} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"

    add(entry)
    return "const modules = {};\n" + "".join(bodies.values())


def component_script(entry: str) -> str:
    return f"{script(entry)}export default modules.{entry}.mount;\n"


@cache
def styles(*names: str) -> str:
    return "\n".join(_read(f"css/{name}.css") for name in names)
