"""Serves the browser's code from the package. Its modules are joined in memory, so there is no build step."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from eventmine.display.network import vis_network_path
from eventmine.ui.editor.bundling import bundle

# It lies beside the editor's modules, which find the routes from their own address.
BUNDLE = "ui/editor/js/bundle.js"
START = "ui/editor/js/start.js"
_PACKAGE = Path(__file__).parents[2]
_FOLDERS = ("display/js", "display/css", "ui/editor/js", "ui/editor/css")
# Windows' registry can give these another type, and a browser then refuses the module.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def address(name: str) -> str:
    """A file's address, relative to a page. It changes with the code, so that a browser may keep it for good."""
    return f"./eventmine/code/{_version()}/{name}"


def editor_styles() -> list[str]:
    sheets = ("review", "panels", "paper", "guidelines")
    return [address("display/css/drawing.css"), *(address(f"ui/editor/css/{sheet}.css") for sheet in sheets)]


def source(name: str) -> str:
    return _files()[name].decode()


async def serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        return Response(status_code=404)
    lasting = request.path_params["version"] == _version()
    headers = {"Cache-Control": "max-age=31536000, immutable" if lasting else "no-store"}
    return Response(_files()[name], media_type=_TYPES[Path(name).suffix], headers=headers)


@cache
def _files() -> dict[str, bytes]:
    files = {"vis-network.js": vis_network_path().read_bytes()}
    for folder in _FOLDERS:
        for path in sorted((_PACKAGE / folder).iterdir()):
            if path.suffix in _TYPES:
                files[f"{folder}/{path.name}"] = path.read_bytes()

    modules = (name for name in files if "/js/" in name and name != START)
    return files | {BUNDLE: bundle({name: files[name].decode() for name in modules}).encode()}


@cache
def _version() -> str:
    return sha256(b"".join(_files().values())).hexdigest()[:12]
