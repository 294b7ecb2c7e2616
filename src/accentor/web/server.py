"""The one application that serves every page, and what guards all of them."""

import logging
import socket
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from starlette.datastructures import MutableHeaders
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accentor.errors import AccentorError, UsageError

STATIC = Path(__file__).with_name("static")
MAX_CONNECTIONS = 1000
_POLICY = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",  # a link holds its listener's token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


Gate = Callable[[Request], Response | None]
"""Turns a request away before its body is read, by giving the response."""


def make_app(
    *routers: APIRouter, gate: Gate | None = None, max_megabytes: int = 1, title: str | None = None
) -> FastAPI:
    """With a `title`, it publishes its OpenAPI schema."""
    schema = "/openapi.json" if title else None
    app = FastAPI(
        title=title or "Accentor", version="1", openapi_url=schema, docs_url=None, redoc_url=None
    )
    for router in routers:
        app.include_router(router)
    style = files("accentor.reporting").joinpath("templates/style.css").read_bytes()
    app.add_route("/static/style.css", lambda _: Response(style, media_type="text/css"))
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_exception_handler(UsageError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(AccentorError, _fail)
    app.add_middleware(_Guard, gate=gate, max_megabytes=max_megabytes)
    return app


def page(name: str) -> FileResponse:
    return FileResponse(STATIC / name)


def serve(app: FastAPI, host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` gets the address once connections are accepted. Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        door = socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
    except OSError as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    door.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    announce(f"http://{name}:{door.getsockname()[1]}")
    config = uvicorn.Config(
        app, log_level="warning", server_header=False, limit_concurrency=MAX_CONNECTIONS
    )
    uvicorn.Server(config).run([door])


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return refusal(422, f"{fault['loc'][-1]}: {fault['msg']}")
    return refusal(422, str(error))


def _fail(_: Request, error: Exception) -> Response:
    """The message names files, so only the server's terminal gets it."""
    logging.getLogger(__name__).error("error: %s", error)
    return refusal(503, "The server could not do that; its terminal says why.")


class _Guard:
    def __init__(self, app: ASGIApp, gate: Gate | None, max_megabytes: int) -> None:
        self._app, self._gate, self._max_megabytes = app, gate, max_megabytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_POLICY)
            await send(message)

        refused = self._check(Request(scope)) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send_with_policy)

    def _check(self, request: Request) -> Response | None:
        if "transfer-encoding" in request.headers:
            return refusal(411, "State the length of what you send.")
        if int(request.headers.get("content-length", 0)) > self._max_megabytes * 1e6:
            return refusal(413, f"That is past the limit of {self._max_megabytes} MB.")
        return self._gate(request) if self._gate else None
