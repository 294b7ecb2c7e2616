"""What a listener's link opens.

The handlers are `async` although they block: each takes about a millisecond, less than a hop to a
thread would under load.
"""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path
from fastapi.responses import FileResponse

from accentor.study import listening
from accentor.study.records import Answer, Background, Listener
from accentor.study.store import Store
from accentor.web.server import page

Number = Annotated[int, Path(ge=0, lt=2**31)]
# A file's own date and tag would tell which clips were made together, or are the same.
_UNDATED = {"Last-Modified": "Thu, 01 Jan 1970 00:00:00 GMT", "ETag": '"0"'}


def link(address: str, listener: Listener) -> str:
    return f"{address}/listen/{listener.token}"


def listener_routes(store: Store) -> APIRouter:
    router = APIRouter(prefix="/listen/{token}")

    def find(token: str) -> Listener:
        if not (listener := store.listener(token)):
            raise HTTPException(404, "This link is not known. Was all of it copied?")
        return listener

    @router.get("")
    async def show() -> FileResponse:
        return page("study.html")

    @router.get("/state")
    async def state(token: str) -> dict[str, Any]:
        return listening.view(store, find(token))

    @router.post("/consent")
    async def consent(token: str, background: Background) -> dict[str, Any]:
        listening.consent(store, token, background)
        return listening.view(store, find(token))

    @router.post("/answers/{position}")
    async def answer(token: str, position: Number, given: Answer) -> dict[str, Any]:
        if not listening.answer(store, find(token), position, given):
            raise HTTPException(409, "You have answered that one already, and that answer stands.")
        return listening.view(store, find(token))

    @router.get("/clips/{position}/{player}")
    async def clip(token: str, position: Number, player: Number) -> FileResponse:
        listener = find(token)
        trial = store.trial(listener.number, position) if position == listener.answered else None
        if not trial or player >= len(trial.clips):
            raise HTTPException(404, "Only the current question's clips can be played.")
        return FileResponse(store.clips / trial.clips[player], 200, _UNDATED, "audio/flac")

    return router
