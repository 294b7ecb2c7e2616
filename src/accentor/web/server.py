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
from starlette.datastructures import Headers, MutableHeaders
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accentor.errors import AccentorError, UsageError

STATIC = Path(__file__).with_name("static")
MAX_BODY_BYTES = 1_000_000
MAX_CONNECTIONS = 1000
_POLICY = {
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; img-src 'self' data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Referrer-Policy": "no-referrer",  # a link holds its listener's token
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(*routers: APIRouter) -> FastAPI:
    app = FastAPI(openapi_url=None)
    for router in routers:
        app.include_router(router)
    style = files("accentor.reporting").joinpath("templates/style.css").read_bytes()
    app.add_route("/static/style.css", lambda _: Response(style, media_type="text/css"))
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_exception_handler(UsageError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.add_exception_handler(AccentorError, _fail)
    app.add_middleware(_Guard)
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


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]}: {fault['msg']}"}, 422)
    return JSONResponse({"detail": str(error)}, 422)


def _fail(_: Request, error: Exception) -> Response:
    """The message names files, so only the organiser's terminal gets it."""
    logging.getLogger(__name__).error("error: %s", error)
    return JSONResponse({"detail": "The server could not do that; its terminal says why."}, 503)


class _Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_POLICY)
            await send(message)

        app, headers = self._app, Headers(raw=scope.get("headers", []))
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            app = JSONResponse(
                {"detail": f"Send a stated length of {MAX_BODY_BYTES} bytes at most."}, 413
            )
        await app(scope, receive, send_with_policy)
