"""What the organiser's secret opens: links, review and results."""

import secrets
from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Response
from fastapi.responses import FileResponse

from accentor.audio import encode_audio
from accentor.corpus.entry import Segment, read_part
from accentor.models import ModelStore
from accentor.study.exam import Masker
from accentor.study.export import export_csv
from accentor.study.records import Candidate, Status
from accentor.study.review import snippets
from accentor.study.store import Store
from accentor.units import RATE, Seconds
from accentor.web.listener import Number, link
from accentor.web.server import page

MARGIN: Seconds = 0.25


def organiser_link(address: str, store: Store) -> str:
    return f"{address}/organiser#{store.secret}"  # browsers never send what follows a #


def organiser_routes(store: Store, models: ModelStore) -> APIRouter:
    masker = Masker(store, models)

    async def authorise(authorization: Annotated[str, Header()] = "") -> None:
        if not secrets.compare_digest(authorization.encode(), f"Bearer {store.secret}".encode()):
            raise HTTPException(401, "This needs the organiser's link, as the server printed it.")

    def held(code: str) -> Candidate:
        if not (found := store.candidates(Status.HELD, code)):
            raise HTTPException(404, "That recording is not held; perhaps it is released already.")
        return found[0]

    router = APIRouter(prefix="/organiser")
    private = APIRouter(dependencies=[Depends(authorise)])

    @router.get("")
    async def show() -> FileResponse:
        return page("study.html")

    @private.get("/overview")
    def overview() -> dict[str, Any]:
        items = [item for item in store.items() if item.expected is None]
        waiting = sorted(
            (item for item in items if item.status is Status.HELD),
            key=lambda item: -item.uncertain_words / item.words,
        )
        return {
            "title": store.design.title,
            "counts": Counter(item.status for item in items),
            "held": [item.code for item in waiting],
            "failed": [(i.recording, i.note) for i in items if i.status is Status.FAILED],
            "listeners": [
                {"number": each.number, "link": link("", each), "answered": each.answered}
                for each in store.listeners()
            ],
        }

    @private.post("/listeners", status_code=204)
    def invite() -> None:
        store.invite(1)

    @private.get("/held/{code}")
    def review(code: str) -> dict[str, Any]:
        candidate = held(code)
        words = candidate.script.words
        parts = [
            {
                "start": snippet.start,
                "words": [(w.text, w.uncertain) for w in words[snippet.first : snippet.last]],
            }
            for snippet in snippets(candidate.script)
        ]
        return {"recording": candidate.recording, "text": candidate.script.text, "snippets": parts}

    @private.get("/held/{code}/snippets/{number}")
    def snippet_sound(code: str, number: Number) -> Response:
        candidate = held(code)
        for snippet in snippets(candidate.script)[number : number + 1]:
            part = Segment(code, max(snippet.start - MARGIN, 0), snippet.end + MARGIN)
            samples = read_part(store.clips / candidate.original, part, None).samples
            return Response(encode_audio(samples, RATE, ".flac"), media_type="audio/flac")
        raise HTTPException(404, "There is no such snippet.")

    @private.post("/held/{code}/release", status_code=204)
    def release(code: str, corrections: dict[int, str]) -> None:
        masker.release(held(code).code, corrections)

    @private.get("/export")
    def export(by_recording: bool = False) -> Response:
        return Response(export_csv(store, by_recording=by_recording), media_type="text/csv")

    router.include_router(private)
    return router
