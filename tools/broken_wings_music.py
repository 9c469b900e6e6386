"""The score of Broken Wings.

One rising theme runs through it: in D minor on the title, in fragments on the climb,
driven in the fight, turned downward by the boss, and at last in D major at dawn.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from synth import (
    RATE,
    Rng,
    Signal,
    band,
    bass,
    bell,
    decay,
    hertz,
    kick,
    layer,
    lead,
    noise,
    piano,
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


def title(rng: Rng) -> Signal:
    loop = Loop(rng, 64, "Dm Bb F C Gm Dm Bb A")
    loop.pad(0.06)
    loop.arpeggio(piano, "01234323", 0.15)
    theme = """A4 D5 E5:.5 F5:1.5 | F5:1.5 E5:.5 D5:2 | C5 F5 G5:.5 A5:1.5 | G5:3 E5 |
        Bb5:1.5 A5:.5 G5 D5 | F5:1.5 E5:.5 D5 A4 | Bb4 D5 F5 D5 | E5:2 C#5:2"""
    loop.melody(piano, theme, 0.4)
    return loop.finish(0.6)


def climb(rng: Rng) -> Signal:
    loop = Loop(rng, 76, "Dm Dm Bb F Gm Dm Bb C F Gm Bb Am")
    loop.pad(0.06)
    loop.arpeggio(piano, "1.3.2.43", 0.17)
    loop.arpeggio(piano, "0", 0.25)
    loop.drums("k.k.............", 0.22)
    theme = """- A4 D5:2 | -:2 E5 F5 | D5:4 | - A4 C5 F5 | G5:2 D5:2 | F5:1.5 E5:.5 D5:2 |
        - D5 F5 Bb5 | G5:3 E5 | A5:2 C6 A5 | Bb5:1.5 A5:.5 G5:2 | F5:2 D5:2 | E5:3 -"""
    loop.melody(bell, theme, 0.28)
    return loop.finish(0.7)


def fight(rng: Rng) -> Signal:
    loop = Loop(rng, 132, "Dm Bb F C Dm Bb Gm A Bb C Am Dm Gm Bb C A")
    loop.pad(0.06)
    loop.arpeggio(bass, "00010010", 0.26)
    loop.arpeggio(piano, "1234234312342432", 0.08, 1)
    loop.drums("k.h.s.hkk.h.s.hh", 0.5, "k.h.s.hkk.s.sstt")
    theme = """A4 D5 E5:.5 F5:1.5 | F5:1.5 E5:.5 D5:2 | C5 F5 G5:.5 A5:1.5 | G5:3 E5 |
        A4:.5 D5:.5 E5:.5 F5:.5 A5:2 | Bb5:1.5 A5:.5 F5:2 | G5:1.5 F5:.5 D5 G5 | E5:3 - |
        F5:1.5 G5:.5 F5 D5 | G5:1.5 A5:.5 G5 E5 | A5:1.5 C6:1.5 E5 | F5 A5 D6:2 |
        D6:1.5 Bb5:1.5 G5 | Bb5:1.5 A5:.5 F5:2 | G5 E5 G5 C6 | A5:2 E5 C#5"""
    loop.melody(lead, theme, 0.3)
    return loop.finish(0.28)


def boss(rng: Rng) -> Signal:
    loop = Loop(rng, 148, "Dm Dm Eb Dm Gm Eb A A Dm Bb F C Gm Eb Bb A")
    loop.pad(0.08)
    loop.arpeggio(bass, "0.00.00.0.00.010", 0.36)
    loop.arpeggio(piano, "4324324343243212", 0.09, 1)
    loop.drums("k.hks.k.k.hks.ht", 0.55, "k.hks.k.ssttsttt")
    theme = """A5:2 F5 E5 | D5:3 A4 | Bb5:2 G5 Eb5 | D5:4 | G5:1.5 A5:.5 Bb5 D5 |
        Eb5:1.5 G5:1.5 Bb5 | A5:2 Bb5 A5 | G5 F5 E5 C#5 |
        A4 D5 E5:.5 F5:1.5 | F5:1.5 E5:.5 D5:2 | C5 F5 G5:.5 A5:1.5 | G5:2 C6:2 |
        D6:2 Bb5 G5 | Eb6:2 Bb5 G5 | F5 Bb5 D6:2 | C#6:2 A5:2"""
    loop.melody(lead, theme, 0.26, -1)
    loop.melody(lead, theme, 0.16)
    return loop.finish(0.32)


def dawn(rng: Rng) -> Signal:
    loop = Loop(rng, 80, "D G D A Em Bm G A G A D D")
    loop.pad(0.075)
    loop.arpeggio(piano, "01234323", 0.16)
    loop.arpeggio(bell, "..3...4.", 0.05, 2)
    theme = """A4 D5 E5:.5 F#5:1.5 | G5:1.5 F#5:.5 D5:2 | D5 F#5 G5:.5 A5:1.5 | A5:3 E5 |
        B5:1.5 A5:.5 G5 E5 | F#5:1.5 E5:.5 D5 B4 | B4 D5 G5 B5 | A5:3 E5 |
        B5:2 D6 B5 | A5 B5 C#6:2 | D6:4 | A5:2 F#5:2"""
    loop.melody(piano, theme, 0.38)
    loop.melody(lead, theme, 0.08, -1)
    return loop.finish(0.55)


TRACKS = (title, climb, fight, boss, dawn)
