"""Serves the browser's code as it lies in the package: native modules, which need no build step."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from eventmine.display.network import vis_network_path

_PACKAGE = Path(__file__).parents[2]
_FOLDERS = ("display/js", "display/css", "ui/editor/js", "ui/editor/css")
# Windows' registry can give these another type, and a browser then refuses the module.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def address(name: str) -> str:
    """A file's address, relative to a page. It changes with the code, so that a browser may keep it for good."""
    return f"./eventmine/code/{_version()}/{name}"


def addresses(folder: str) -> list[str]:
    return [address(name) for name in _files() if name.startswith(f"{folder}/")]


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
    return files


@cache
def _version() -> str:
    return sha256(b"".join(_files().values())).hexdigest()[:12]
