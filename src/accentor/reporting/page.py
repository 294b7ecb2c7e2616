"""Self-contained pages."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader

from accentor.errors import OutputError
from accentor.files import write_file

_SIGNATURE = b'<meta name="generator" content="Accentor">'


def save_page(path: Path, template: str, **values: object) -> None:
    check_replaceable(path)
    templates = Environment(loader=PackageLoader("accentor.reporting"), autoescape=True)
    write_file(path, templates.get_template(template).render(values).encode(errors="replace"))


def check_replaceable(path: Path) -> None:
    """Only a report may be replaced by a report."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise OutputError(path, "a report's name must end in .html")
    if path.exists():
        with path.open("rb") as file:
            if _SIGNATURE not in file.read(1000):
                raise OutputError(path, "not Accentor's, so it will not be replaced")


def data_url(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
