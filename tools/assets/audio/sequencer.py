"""Arranges chords, melodies and drums into the loops that every game's music is made of."""

from collections.abc import Callable
from functools import cache

import numpy as np

from tools.assets.audio.synth import (
    RATE,
    Rng,
    Signal,
    band,
    decay,
    hertz,
    kick,
    layer,
    noise,
    reverb,
    strings,
    sweep,
)

Instrument = Callable[[float, float], Signal]

# Each voicing is a bass note and then four upper voices.
CHORDS = {
    "Dm": "D2 D3 A3 D4 F4",
    "Bb": "Bb1 F3 Bb3 D4 F4",
    "F": "F2 F3 A3 C4 F4",
    "C": "C2 E3 G3 C4 E4",
    "Gm": "G2 D3 G3 Bb3 D4",
    "Am": "A1 E3 A3 C4 E4",
    "A": "A1 E3 A3 C#4 E4",
    "Eb": "Eb2 Eb3 G3 Bb3 Eb4",
    "D": "D2 D3 A3 D4 F#4",
    "G": "G2 D3 G3 B3 D4",
    "Bm": "B1 F#3 B3 D4 F#4",
    "Em": "E2 E3 G3 B3 E4",
}


@cache
def render(instrument: Instrument, frequency: float, seconds: float) -> Signal:
    return instrument(frequency, seconds)


class Loop:
    """A stereo loop in 4/4, one chord to a bar. Whatever rings past the end wraps round."""

    def __init__(self, rng: Rng, tempo: float, chords: str) -> None:
        self.rng = rng
        self.beat = 60 / tempo
        self.bars = [[hertz(note) for note in CHORDS[name].split()] for name in chords.split()]
        self.mix = np.zeros((2, round(len(self.bars) * 4 * self.beat * RATE)))

    def add(self, beat: float, signal: Signal, gain: float, pan: float = 0) -> None:
        at = (round(beat * self.beat * RATE) + np.arange(len(signal))) % self.mix.shape[1]
        gain *= self.rng.uniform(0.88, 1)
        self.mix[0, at] += signal * gain * np.sqrt((1 - pan) / 2)
        self.mix[1, at] += signal * gain * np.sqrt((1 + pan) / 2)

    def pad(self, gain: float) -> None:
        for bar, chord in enumerate(self.bars):
            for frequency, pan in zip(chord, (0, -0.6, 0.6, -0.3, 0.3), strict=True):
                self.add(bar * 4 - 0.2, render(strings, frequency, 4 * self.beat), gain, pan)

    def arpeggio(self, instrument: Instrument, steps: str, gain: float, octave: int = 0) -> None:
        """Plays `steps` across each bar: a digit picks a voice of the chord, a dot rests."""
        length = 4 / len(steps)
        for bar, chord in enumerate(self.bars):
            for i, step in enumerate(steps):
                if step != ".":
                    voice = int(step)
                    tone = render(instrument, chord[voice] * 2**octave, length * self.beat)
                    self.add(bar * 4 + i * length, tone, gain, voice * 0.14 * (-1) ** voice)

    def melody(self, instrument: Instrument, notes: str, gain: float, octave: int = 0) -> None:
        """Plays bars split by "|" of notes written "A4:1.5" (beats; one if left out)."""
        for bar, text in enumerate(notes.split("|")):
            beat = bar * 4.0
            for token in text.split():
                note, _, count = token.partition(":")
                length = float(count or 1)
                if note != "-":
                    tone = render(instrument, hertz(note) * 2**octave, length * self.beat)
                    self.add(beat, tone, gain)
                    self.add(beat + 0.75, tone, gain * 0.16, 0.7)
                beat += length
            if beat != bar * 4 + 4:
                raise ValueError(f"bar {bar + 1} is not four beats long: {text}")

    def drums(self, steps: str, gain: float, fill: str = "") -> None:
        """Plays kick, snare, hat and tom by their initials, with `fill` every fourth bar."""
        kit = {
            "k": kick(),
            "s": decay(
                layer(0.7 * noise(self.rng, 0.22, 900, 7000), 0.4 * sweep(220, 160, 0.22)), 19
            ),
            "h": 0.2 * decay(noise(self.rng, 0.07, 6000, 12000), 55),
            "t": 0.7 * decay(sweep(150, 75, 0.3), 12),
        }
        for bar in range(len(self.bars)):
            pattern = fill if fill and bar % 4 == 3 else steps
            for i, step in enumerate(pattern):
                if step != ".":
                    self.add(bar * 4 + i * 4 / len(pattern), kit[step], gain)

    def finish(self, wet: float) -> Signal:
        channels = [band(reverb(self.rng, side, 2.8, wet), 30, 11000) for side in self.mix]
        return np.stack(channels, axis=1)
