"""The practice studio's page and HTTP API. It keeps nothing from one request to the next."""

import base64
import io
import ipaddress
import secrets
from collections.abc import AsyncIterator, Callable
from enum import StrEnum
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Form, Request, Response, UploadFile
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field

from accentor.arrays import Floats
from accentor.audio import Recording, decode_recording, encode_audio
from accentor.builtin import BuiltinConverter
from accentor.errors import AccentorError, FileError, UsageError
from accentor.options import Accent, Timing, Voice
from accentor.practice.comparison import ComparedWord, compare_words
from accentor.units import RATE, Hertz
from accentor.voice_file import encode_voice, load_voice
from accentor.web.server import make_app, page, refusal
from accentor.web.work import Queue, Report

MAX_MEGABYTES, MAX_MINUTES, MAX_TEXT = 120, 10, 20_000
RETRY_SECONDS = 5


class Reply(StrEnum):
    FILE = "file"
    JSON = "json"
    STREAM = "stream"


class Event(BaseModel):
    """One line of a stream. Sound and voices are files in base64."""

    progress: float | None = Field(default=None, description="From 0 to 1.")
    sentence: str | None = Field(
        default=None, description="The next stretch of the output, as WAV."
    )
    file: str | None = Field(default=None, description="The result: a WAV file, or a voice.")
    original: str | None = Field(default=None, description="The recording, as WAV.")
    words: list[ComparedWord] | None = None
    needs_review: bool | None = None
    detail: str | None = Field(default=None, description="Why it failed.")


class Enrolment(BaseModel, extra="forbid"):
    """A misspelt field is refused, so that it cannot leave a voice unmasked."""

    audio: UploadFile = Field(description=f"Any audio or video of up to {MAX_MINUTES} minutes.")
    reply: Reply = Field(Reply.FILE, description="The file alone, the last event, or every event.")


class Order(Enrolment):
    voice: Voice = Voice.KEEP
    voice_file: UploadFile | None = Field(default=None, description="An enrolled voice to keep.")
    accent: Accent = Accent.US
    timing: Timing | None = Field(
        default=None, description="By default native, or keep when anonymous."
    )
    text: str = Field("", max_length=MAX_TEXT, description="What is said, if it is known.")


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def make_studio(converter: BuiltinConverter, token: str | None = None) -> FastAPI:
    """Without a token, it answers only requests that are addressed to this machine by name."""
    queue, router = Queue(), APIRouter()

    def gate(request: Request) -> Response | None:
        headers = request.headers
        # Another site can point its own name at this machine, or post a form to it.
        if not token and not is_loopback(request.url.hostname or ""):
            return refusal(403, "Open the studio at the address that it printed.")
        if request.method == "GET":
            return None
        if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            return refusal(403, "Other sites may not call the studio.")
        given = headers.get("authorization", "").encode()
        if token and not secrets.compare_digest(given, f"Bearer {token}".encode()):
            return refusal(401, "This needs the token at the end of the link that was printed.")
        return _busy() if queue.is_full else None

    async def respond(job: Callable[[Report], None], reply: Reply, kind: str) -> Response:
        if queue.is_full:  # others were admitted while this one was uploading
            return _busy()
        events = queue.submit(job)
        if reply is Reply.STREAM:
            return StreamingResponse(_lines(events), media_type="application/x-ndjson")
        try:
            async for event in events:
                last = event
        except FileError as error:
            return refusal(422, str(error))
        if reply is Reply.JSON:
            return Response(last.model_dump_json(exclude_unset=True), media_type="application/json")
        return Response(base64.b64decode(last.file), media_type=kind)

    @router.get("/", include_in_schema=False)
    async def show() -> FileResponse:
        return page("studio.html")

    @router.post("/api/convert", responses=_responses("audio/wav"))
    async def convert(order: Annotated[Order, Form(media_type="multipart/form-data")]) -> Response:
        """Say a recording again in a native accent."""
        if order.voice_file and order.voice is Voice.ANONYMOUS:
            raise UsageError("a voice file is not anonymous; give one or the other")
        return await respond(
            lambda report: _convert(converter, order, report), order.reply, "audio/wav"
        )

    @router.post("/api/enroll", responses=_responses("application/octet-stream"))
    async def enroll(
        order: Annotated[Enrolment, Form(media_type="multipart/form-data")],
    ) -> Response:
        """Learn a voice from 30 seconds or more of one person's English, with their consent."""

        def job(report: Report) -> None:
            report(Event(progress=0))
            voice = converter.enroll(
                [_decode(order.audio)], lambda done: report(Event(progress=done))
            )
            report(Event(file=_text(encode_voice(voice))))

        return await respond(job, order.reply, "application/octet-stream")

    return make_app(router, gate=gate, max_megabytes=MAX_MEGABYTES, title="Accentor")


def _convert(converter: BuiltinConverter, order: Order, report: Report) -> None:
    def ready(samples: Floats, rate: Hertz) -> None:
        report(Event(sentence=_text(encode_audio(samples, rate, ".wav"))))

    report(Event(progress=0))
    recording, saved = _decode(order.audio), order.voice_file
    voice = load_voice(saved.filename or "voice", saved.file.read()) if saved else order.voice
    conversion = converter.with_voice(voice, order.accent, order.timing).convert(
        recording,
        order.text.strip() or None,
        lambda done: report(Event(progress=done)),
        ready=ready if order.reply is Reply.STREAM else None,
    )
    result = Event(file=_text(conversion.encode()))
    if order.reply is not Reply.FILE:
        result.original = _text(encode_audio(recording.samples, RATE, ".wav"))
        result.words = compare_words(recording, conversion)
        result.needs_review = conversion.script.needs_review
    report(result)


def _decode(upload: UploadFile) -> Recording:
    content = io.BytesIO(upload.file.read())
    return decode_recording(content, upload.filename or "recording", max_minutes=MAX_MINUTES)


async def _lines(events: AsyncIterator[Event]) -> AsyncIterator[str]:
    try:
        async for event in events:
            yield event.model_dump_json(exclude_unset=True) + "\n"
    except AccentorError as error:
        yield Event(detail=str(error)).model_dump_json(exclude_unset=True) + "\n"


def _busy() -> Response:
    response = refusal(503, "The studio is busy. Please try again in a few seconds.")
    response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _responses(kind: str) -> dict[int | str, dict[str, Any]]:
    refusals = {413: "Too large", 422: "The recording or a field cannot be used", 503: "Busy"}
    return {
        200: {"model": Event, "content": {kind: {}, "application/x-ndjson": {}}},
        **{status: {"model": Event, "description": text} for status, text in refusals.items()},
    }
