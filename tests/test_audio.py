import kaldi_native_fbank
import numpy as np
import pytest
from sounds import noise, silence, spoken, tone, write

from accentor import audio, read_recording
from accentor.audio import read_header
from accentor.dsp.mel import mel_power
from accentor.dsp.pitch import periodicity
from accentor.errors import AudioError
from accentor.units import RATE


def pitch_of(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize(
    ("name", "muxer", "codec", "rate"),
    [
        ("a.wav", "wav", "pcm_s16le", 8_000),
        ("a.wav", "wav", "pcm_s24le", 96_000),
        ("a.wav", "wav", "pcm_mulaw", 8_000),
        ("a.flac", "flac", "flac", 44_100),
        ("a.mp3", "mp3", "libmp3lame", 44_100),
        ("a.m4a", "ipod", "aac", 48_000),
        ("a.opus", "ogg", "libopus", 48_000),
        ("a.webm", "webm", "libopus", 48_000),
        ("video.mp4", "mp4", "aac", 44_100),
        ("really an mp3.wav", "mp3", "libmp3lame", 22_050),
        ("really a wav.mp3", "wav", "pcm_s16le", 16_000),
        ("really an m4a.wav", "ipod", "aac", 16_000),
        ("考生 №1: 50% d.flac", "flac", "flac", 16_000),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, muxer, codec, rate):
    path = write(tmp_path / name, tone(2, rate=rate), rate, muxer, codec, video=muxer == "mp4")
    recording = read_recording(path)
    assert recording.duration == pytest.approx(2, abs=0.1)
    assert pitch_of(recording.samples) == pytest.approx(440, abs=2)


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, 0), (1, -1), (0, 0, 1, 0, 0, 0)])
def test_no_arrangement_of_channels_loses_the_sound(tmp_path, gains):
    samples = read_recording(write(tmp_path / "a.wav", np.outer(gains, tone(1)))).samples
    assert abs(np.corrcoef(samples, tone(1))[0, 1]) > 0.999


def test_a_channel_is_freed_of_the_other_microphones_leak(tmp_path):
    turn = spoken("What do you do at the weekend?")
    first, second = np.r_[turn, 0 * turn], np.r_[0 * turn, turn]
    path = write(tmp_path / "a.wav", [first + 0.1 * second, second + 0.1 * first])
    leak, own = np.split(read_recording(path, channel=2).samples, 2)
    assert own == pytest.approx(turn, abs=0.02)
    assert leak.std() < 0.01 * turn.std()


def test_a_quiet_channel_survives_a_loud_one(tmp_path):
    quiet = 0.1 * spoken("What do you do at the weekend?")
    path = write(tmp_path / "a.wav", [noise(len(quiet) / RATE, 0.2), quiet])
    assert read_recording(path, channel=2).samples.std() > 0.9 * quiet.std()


def test_bad_files_name_their_cause(tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not a sound at all\n" * 99)
    write(tmp_path / "nan.wav", np.r_[tone(1), np.nan], codec="pcm_f32le")
    (tmp_path / "header.wav").write_bytes(write(tmp_path / "a.wav", tone(1)).read_bytes()[:78])
    causes = {
        "empty": "empty",
        "text": "not audio",
        "gone": "No such",
        "nan": "corrupt",
        "header": "no sound",
    }
    for stem, cause in causes.items():
        with pytest.raises(AudioError, match=rf"{stem}\.wav: .*{cause}"):
            read_recording(tmp_path / f"{stem}.wav")
    with pytest.raises(AudioError, match="no channel 2"):
        read_recording(tmp_path / "a.wav", channel=2)


def test_a_playlist_does_not_open_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "private.wav", tone(1))
    (tmp_path / "upload.wav").write_text("ffconcat version 1.0\nfile private.wav\n")
    with pytest.raises(AudioError):
        read_recording("upload.wav")


def test_a_recording_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(audio, "MAX_HOURS", 1 / 3600)
    with pytest.raises(AudioError, match="longer than the limit"):
        read_recording(write(tmp_path / "a.wav", silence(2)))


def test_mel_power_matches_a_reference_implementation():
    samples = noise(1)
    reference = kaldi_native_fbank.OnlineWhisperFbank(kaldi_native_fbank.WhisperFeatureOptions())
    reference.accept_waveform(RATE, samples[80:].tolist())  # its frames are centred half a hop on
    expected = np.array([reference.get_frame(i) for i in range(2, 90)]).T
    actual = mel_power(samples, RATE, bands=80, window=400, hop=160)[:, 3:91]
    assert actual == pytest.approx(expected, rel=0.01)


def test_periodicity_tells_a_voice_from_noise():
    buzz = sum(tone(1, 120 * harmonic) / harmonic for harmonic in range(1, 9))
    assert periodicity(buzz, RATE, 320)[2:-2].min() > 0.9
    assert periodicity(noise(1), RATE, 320).max() < 0.5


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write(tmp_path / "a.wav", tone(1), tags={"title": "cafe"})
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert read_recording(path).duration == read_header(path).duration == 1
