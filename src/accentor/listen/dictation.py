"""Hears the words of a recording when no text is given."""

from collections.abc import Sequence
from dataclasses import replace

from accentor.cores import Lanes
from accentor.listen import confidence, proposals
from accentor.listen.heard import Findings, Heard, missed, punctuated, shift
from accentor.listen.hesitations import filled_pauses
from accentor.listen.letters import spelled_words
from accentor.listen.segments import utterances
from accentor.listen.sound import Sound, Span
from accentor.listen.transcript import Transcript
from accentor.listen.verify import Verdict, choose, strangeness, verify
from accentor.listen.whisper import Whisper
from accentor.progress import Progress
from accentor.script import FILLERS, bare

MAX_UTTERANCE = 800  # frames; Whisper's runners-up cover a longer one too thinly
INVENTED = 0.65  # the `strangeness` of words that Whisper made up or translated
MIN_LETTERED_SHARE = 0.15  # of loud frames; speech has about 0.4, and music and noise hardly any
FILLER_RISK = 0.1
RETRIES = 2
MAX_EXTRA_LETTERS = 8  # heard within one word, beyond its own


def take_dictation(sound: Sound, whisper: Whisper, lanes: Lanes, progress: Progress) -> Findings:
    def hear(span: Span) -> tuple[Sound, int, list[Heard]]:
        utterance = sound.cut(*span)
        words = _fill_gaps(utterance, _hear(utterance, whisper), whisper, RETRIES)
        return utterance, span[0], _with_fillers(utterance, words) if words else []

    findings = Findings()
    for utterance, first, words in lanes.map(hear, utterances(sound, MAX_UTTERANCE)):
        findings.add(utterance, first, words)
        progress((first + len(utterance)) / len(sound))
    return findings


def cross_check(sound: Sound, transcript: Transcript, whisper: Whisper) -> Verdict | None:
    """Whisper's words as the letters amend them, or None if they are not in the sound at all."""
    tokens = transcript.tokens
    candidates = [
        *proposals.as_written(tokens),
        *proposals.runners_up(transcript.rivals, sound.doubt),
        *proposals.untidied(tokens, whisper.is_word),
        *proposals.as_spelled(tokens, spelled_words(sound.log_probs), whisper.is_word),
    ]
    verdict = verify(sound, candidates, len(tokens))
    return verdict if verdict and verdict.words and strangeness(sound, verdict) < INVENTED else None


def _hear(sound: Sound, whisper: Whisper) -> list[Heard]:
    if not sound.has_voice:
        return []
    transcript = Transcript.of(whisper.transcribe(sound.samples, spelled_words(sound.log_probs)))
    verdict = cross_check(sound, transcript, whisper)
    if verdict is None:
        return []
    risks = confidence.risks(confidence.evidence(sound, transcript, verdict, whisper.is_word))
    texts = punctuated(verdict, transcript.tokens)
    words = [Heard(*word) for word in zip(texts, verdict.spans, risks.tolist(), strict=True)]
    return [word for word in words if not _is_smeared(sound, word)]


def _is_smeared(sound: Sound, word: Heard) -> bool:
    """Beside a clause that Whisper skipped, a word picks its letters from there, and hides it."""
    letters = "".join(spelled_words(sound.log_probs[slice(*word.span)]))
    return len(letters) > len(word.text) + MAX_EXTRA_LETTERS


def _fill_gaps(sound: Sound, words: list[Heard], whisper: Whisper, tries: int) -> list[Heard]:
    """Whisper sometimes skips a clause, and hears it when given nothing else."""
    found = []
    for span in missed(sound, [word.span for word in words]):
        part = sound.cut(*span)
        again = _hear(part, whisper) if tries else []
        again = _fill_gaps(part, again, whisper, tries - 1) if again else _sound_out(part)
        found += [replace(word, span=shift(word.span, span[0])) for word in again]
    return sorted(words + found, key=lambda word: word.span)


def _sound_out(sound: Sound) -> list[Heard]:
    """Speech that Whisper cannot follow, as it sounds: better than a fluent invention or a gap."""
    if not sound.has_voice or sound.lettered[sound.loud].mean() < MIN_LETTERED_SHARE:
        return []
    words = tuple(spelled_words(sound.log_probs))
    verdict = choose(sound, [proposals.Proposal(0, 1, words, proposals.Kind.WRITTEN)], 1)
    spans = verdict.spans if verdict else []
    return [Heard(word, span, risk=1.0) for word, span in zip(words, spans, strict=False)]


def _with_fillers(sound: Sound, words: Sequence[Heard]) -> list[Heard]:
    """Add the fillers that only the sound shows. Two with no quiet between them are one."""
    found = filled_pauses(sound, [word.span for word in words])
    fillers = [Heard(filler, span, FILLER_RISK) for filler, span in found]
    merged: list[Heard] = []
    for word in sorted([*words, *fillers], key=lambda word: word.span):
        both = merged and {bare(merged[-1].text), bare(word.text)} <= FILLERS
        if both and not sound.quiet[merged[-1].span[1] : word.span[0]].any():
            merged[-1] = replace(merged[-1], span=(merged[-1].span[0], word.span[1]))
        else:
            merged.append(word)
    return merged
