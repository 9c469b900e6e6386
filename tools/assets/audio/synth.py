"""Oscillators, filters, instruments and the encoder that every game's sounds share."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]
Rng = np.random.Generator

ROOT = Path(__file__).resolve().parents[3]
RATE = 32_000
# On oggenc's scale, from -1 to 10.
MUSIC_QUALITY = 5
TAU = 2 * np.pi
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


def hertz(note: str) -> float:
    """The frequency of a note such as "A4", "F#5" or "Bb2"."""
    semitone = SEMITONES[note[0]] + note.count("#") - note.count("b")
    return float(440 * 2 ** ((semitone - 9) / 12 + int(note[-1]) - 4))


def times(seconds: float) -> Signal:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def fade(signal: Signal, attack: float, release: float) -> Signal:
    """Ramps both ends from zero, so that neither clicks."""
    t = np.arange(len(signal)) / RATE
    ramp = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return np.asarray(signal * np.sin(ramp * np.pi / 2) ** 2)


def decay(signal: Signal, rate: float) -> Signal:
    return fade(signal * np.exp(-rate * np.arange(len(signal)) / RATE), 0.003, 0.02)


def band(signal: Signal, low: float, high: float) -> Signal:
    """A band-pass filter. It is circular, so a loop stays a loop."""
    f = np.fft.rfftfreq(len(signal), 1 / RATE)
    gain = f**2 / np.sqrt((f**4 + low**4) * (1 + (f / high) ** 4))
    return np.fft.irfft(np.fft.rfft(signal) * gain, len(signal))


def noise(rng: Rng, seconds: float, low: float, high: float) -> Signal:
    signal = band(rng.standard_normal(round(seconds * RATE)), low, high)
    return signal / (3 * float(signal.std()))


def harmonics(phase: Signal, count: int, rolloff: float) -> Signal:
    total = np.zeros_like(phase)
    for k in range(1, count + 1):
        total += np.sin(k * phase) / k**rolloff
    return total


def sweep(start: float, end: float, seconds: float, count: int = 1) -> Signal:
    """A glide between two frequencies, with `count` sawtooth harmonics."""
    frequency = np.geomspace(start, end, round(seconds * RATE))
    return harmonics(TAU * np.cumsum(frequency) / RATE, count, 1)


def tremolo(signal: Signal, rate: float, depth: float) -> Signal:
    wave = np.sin(TAU * rate * np.arange(len(signal)) / RATE)
    return np.asarray(signal * (1 - depth * (1 + wave) / 2))


def sequence(*parts: tuple[float, Signal]) -> Signal:
    """Mixes signals, each starting at its own time in seconds."""
    placed = [(round(start * RATE), signal) for start, signal in parts]
    total = np.zeros(max(at + len(signal) for at, signal in placed))
    for at, signal in placed:
        total[at : at + len(signal)] += signal
    return total


def layer(*signals: Signal) -> Signal:
    return sequence(*((0, signal) for signal in signals))


def reverb(rng: Rng, signal: Signal, seconds: float, wet: float) -> Signal:
    """Circular reverb: the tail wraps round to the start. Pad a one-shot first."""
    response = noise(rng, seconds, 180, 3800) * np.exp(-6.9 * times(seconds) / seconds)
    response = fade(response, 0.03, 0.05)
    response /= np.linalg.norm(response)
    size = len(signal)
    spectrum = np.fft.rfft(signal) * np.fft.rfft(response, size)
    return signal + wet * np.fft.irfft(spectrum, size)


def piano(frequency: float, seconds: float) -> Signal:
    """A soft struck string whose upper partials run sharp and die first."""
    t = times(seconds + 0.6)
    total = np.zeros_like(t)
    for k in range(1, min(7, int(RATE / 2.2 / frequency)) + 1):
        partial = np.sin(TAU * frequency * k * (1 + 0.0002 * k * k) * t)
        total += partial * np.exp(-t * (0.8 + 0.75 * k)) / k**1.5
    return fade(total, 0.005, 0.6)


def bell(frequency: float, seconds: float) -> Signal:
    t = times(seconds + 0.7)
    phase = TAU * frequency * t
    tone = np.sin(phase + 0.9 * np.exp(-7 * t) * np.sin(3 * phase))
    return fade(tone * np.exp(-2.6 * t), 0.003, 0.5)


def strings(frequency: float, seconds: float) -> Signal:
    t = times(seconds + 0.7)
    voices = [
        harmonics(TAU * frequency * d * t + i, 6, 1.5) for i, d in enumerate((0.996, 1, 1.005))
    ]
    return fade(layer(*voices) / 2, 0.55, 0.9)


def lead(frequency: float, seconds: float) -> Signal:
    """A reedy voice whose vibrato grows as the note is held."""
    t = times(seconds + 0.08)
    phase = TAU * frequency * t + frequency / 900 * np.minimum(2 * t, 1) * np.sin(TAU * 5.5 * t)
    return fade(harmonics(phase, 7, 1.45) * (0.6 + 0.3 * np.exp(-5 * t)), 0.025, 0.12)


def bass(frequency: float, seconds: float) -> Signal:
    t = times(seconds)
    phase = TAU * frequency * t
    return fade(0.6 * np.sin(phase) + 0.6 * harmonics(phase, 9, 1) * np.exp(-6 * t), 0.006, 0.06)


def kick() -> Signal:
    t = times(0.3)
    return decay(np.sin(TAU * (48 * t + 3.2 * (1 - np.exp(-32 * t)))), 13)


def write_ogg(package: str, seed: int, name: str, signal: Signal, peak: float, quality: int = 2) -> None:
    """Writes into the sound folder of a package, given by its path in the repository. The seed stands in for the stream's random serial number."""
    folder = ROOT / package / "sound"
    folder.mkdir(parents=True, exist_ok=True)
    samples = np.round(signal / np.abs(signal).max() * peak * 32767).astype("<i2")
    command = ["oggenc", "--quiet", "--raw", f"--raw-rate={RATE}", f"--raw-chan={signal.ndim}"]
    command += [f"--quality={quality}", f"--serial={seed}", f"--output={folder / name}.ogg", "-"]
    subprocess.run(command, input=samples.tobytes(), check=True)
