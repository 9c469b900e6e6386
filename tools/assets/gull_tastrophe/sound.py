"""Synthesises every effect and music loop of Gull-Tastrophe into the game's sound folder.

Run `python3 -m tools.assets.gull_tastrophe.sound` from the repository's root.
It needs numpy and oggenc (vorbis-tools).
All randomness is seeded, so a second run writes the same files.
"""

from functools import partial

import numpy as np

from tools.assets.audio.sequencer import Loop
from tools.assets.audio.synth import (
    MUSIC_QUALITY,
    RATE,
    TAU,
    Rng,
    Signal,
    band,
    bass,
    bell,
    decay,
    fade,
    harmonics,
    hertz,
    kick,
    layer,
    lead,
    noise,
    piano,
    sequence,
    sweep,
    times,
    tremolo,
    write_ogg,
)

SEED = 11


def organ(frequency: float, seconds: float) -> Signal:
    """A fairground pipe, played short."""
    t = times(seconds * 0.8 + 0.03)
    phase = TAU * frequency * t + 0.25 * np.sin(TAU * 6.5 * t)
    return fade(np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.2 * np.sin(4 * phase), 0.008, 0.04)


def glide(pitches: list[float], seconds: float, count: int) -> Signal:
    """A tone that passes through evenly spaced pitches."""
    t = times(seconds)
    frequency = np.interp(t, np.linspace(0, seconds, len(pitches)), pitches)
    return fade(harmonics(TAU * np.cumsum(frequency) / RATE, count, 1), 0.015, seconds / 3)


def cry(seconds: float, pitch: float) -> Signal:
    """One call of a gull: a rasp that leaps up and sags."""
    tone = glide([pitch * share for share in (0.7, 1.25, 1.15, 1, 0.8)], seconds, 7)
    return band(tremolo(tone, 75, 0.55), 1100, 3800)


def promenade(rng: Rng) -> Signal:
    loop = Loop(rng, 126, "F F C C C C F F Bb Bb F Dm Gm C F C")
    loop.arpeggio(bass, "0...1...", 0.4)
    for voice in "234":
        loop.arpeggio(organ, f"..{voice}...{voice}.", 0.07)
    loop.drums("k.h.s.h.k.h.s.hh", 0.22)
    tune = """C5:.5 D5:.5 C5:.5 A4:.5 F5 A5 | G5:.5 F5:.5 D5 C5:2 | E5:.5 F5:.5 G5 G5 E5 | C5:3 - |
        Bb4:.5 C5:.5 E5:.5 G5:.5 Bb5 G5 | A5:.5 G5:.5 E5 C5 E5 | F5 A5:.5 G5:.5 F5 C5 | A4:2 - C5 |
        D5:1.5 F5:.5 Bb5 A5 | G5:.5 F5:.5 D5 F5:2 | C5:1.5 F5:.5 A5 G5 | F5:.5 E5:.5 D5 A5:2 |
        Bb5 G5:.5 A5:.5 Bb5 D5 | E5 G5 C6 Bb5 | A5 F5 F5 - | G5:.5 E5:.5 D5:.5 E5:.5 C5 -"""
    loop.melody(organ, tune, 0.2)
    return loop.finish(0.18)


def chase(rng: Rng) -> Signal:
    loop = Loop(rng, 156, "Dm Dm A A A A Dm Dm Gm Gm Dm Dm Bb A Dm A")
    loop.arpeggio(bass, "0.1.0.1.", 0.42)
    for voice in "234":
        loop.arpeggio(organ, f".{voice}" * 4, 0.06)
    loop.drums("k.h.s.h.k.hks.h.", 0.4, "k.h.s.h.k.s.sstt")
    tune = """D5:.5 E5:.5 F5:.5 G5:.5 A5 A5 | G#5:.5 A5:.5 F5 D5 - | E5:.5 F5:.5 G5 G5 E5 | C#5 E5 A4 - |
        A4:.5 C#5:.5 E5:.5 G5:.5 Bb5 A5 | G5:.5 F5:.5 E5 C#5 E5 | F5 D5:.5 F5:.5 A5 F5 | D5:2 - D5 |
        G5:.5 A5:.5 Bb5 Bb5 G5 | D6 Bb5 G5 - | F5:.5 G5:.5 A5 A5 F5 | D6 A5 F5 - |
        Bb5:.5 A5:.5 G5:.5 F5:.5 D5 F5 | E5:.5 F5:.5 G5:.5 E5:.5 C#5 A5 | F5 D5 D5 - | A5 E5 A5 E5"""
    loop.melody(organ, tune, 0.18)
    loop.melody(piano, tune, 0.12, -1)
    return loop.finish(0.15)


def siege(rng: Rng) -> Signal:
    loop = Loop(rng, 168, "Dm Dm Bb A Dm Dm Eb A Gm Gm Dm Dm Bb Eb A A")
    loop.pad(0.06)
    loop.arpeggio(bass, "00100101", 0.38)
    loop.arpeggio(organ, "2343234323432343", 0.045, 1)
    loop.drums("k.hks.h.k.hks.ht", 0.52, "k.hks.k.ssttsstt")
    tune = """A5 F5 A5 F5 | D5:.5 E5:.5 F5:.5 G5:.5 A5:2 | Bb5 F5 Bb5 F5 | E5:3 - |
        A5 F5 A5 F5 | D5:.5 F5:.5 A5 D6:2 | Eb6 Bb5 G5 Bb5 | A5:3 - |
        G5:1.5 A5:.5 Bb5 G5 | D6:2 Bb5:2 | F5:1.5 G5:.5 A5 F5 | D6:2 A5:2 |
        Bb5 D6 Bb5 F5 | G5 Bb5 Eb6:2 | C#6 A5 C#6 A5 | G5 F5 E5 C#5"""
    loop.melody(lead, tune, 0.24)
    loop.melody(organ, tune, 0.1, -1)
    return loop.finish(0.22)


def effects(rng: Rng) -> dict[str, tuple[Signal, float]]:
    """Each effect's signal and peak level. Frequent ones are quiet."""

    def burst(seconds: float, low: float, high: float) -> Signal:
        return decay(noise(rng, seconds, low, high), 5 / seconds)

    def zap(start: float, end: float, seconds: float, count: int = 1) -> Signal:
        return decay(sweep(start, end, seconds, count), 4 / seconds)

    def swish(seconds: float, low: float, high: float) -> Signal:
        return fade(noise(rng, seconds, low, high), seconds * 0.3, seconds * 0.7)

    def debris(count: int, low: float, high: float) -> Signal:
        starts = np.cumsum(rng.uniform(0.02, 0.07, count))
        return sequence(*((at, burst(0.12, low, high) * 0.85**i) for i, at in enumerate(starts)))

    def run(notes: str, gap: float) -> Signal:
        return sequence(*((i * gap, bell(hertz(n), 0)) for i, n in enumerate(notes.split())))

    def fanfare(notes: str, gap: float) -> Signal:
        tones = [hertz(note) for note in notes.split()]
        lengths = [gap] * (len(tones) - 1) + [gap * 5]
        parts = (layer(organ(f, s), lead(f / 2, s)) for f, s in zip(tones, lengths, strict=True))
        return sequence(*((i * gap, part) for i, part in enumerate(parts)))

    shards = [(rng.uniform(0, 0.22), zap(f, f, 0.14)) for f in rng.uniform(2200, 6000, 9)]
    laugh = sequence(*((i * 0.17, cry(0.15, 1150 - i * 50)) for i in range(5)))
    return {
        "flap": (swish(0.13, 200, 900), 0.12),
        "dash": (layer(swish(0.28, 600, 4200), 0.3 * zap(280, 1100, 0.24)), 0.42),
        "land": (layer(zap(190, 90, 0.07), burst(0.06, 300, 1800)), 0.25),
        "squawk": (sequence((0, cry(0.3, 1050)), (0.3, cry(0.18, 950))), 0.6),
        "poop": (zap(900, 260, 0.16), 0.28),
        "splat": (layer(burst(0.14, 400, 2600), zap(320, 90, 0.1)), 0.36),
        "eat": (sequence((0, zap(380, 760, 0.06, 2)), (0.06, zap(520, 1100, 0.07, 2))), 0.28),
        "power": (run("F5 A5 C6 F6 A6", 0.055), 0.5),
        "bank": (run("C6 F6", 0.07), 0.36),
        "thud": (layer(kick(), burst(0.12, 150, 1500)), 0.55),
        "crunch": (layer(0.6 * kick(), debris(5, 300, 3000)), 0.55),
        "smash": (layer(2 * burst(0.16, 1200, 7000), 0.4 * sequence(*shards)), 0.5),
        "collapse": (layer(kick(), burst(0.7, 50, 500), debris(12, 120, 1900)), 0.7),
        "boom": (
            layer(zap(140, 32, 0.7, 2), 1.5 * burst(0.9, 50, 1100), burst(0.1, 2000, 7000)),
            0.8,
        ),
        "yelp": (band(glide([330, 620, 560, 400], 0.24, 9), 600, 1500), 0.3),
        "throw": (swish(0.2, 500, 2000), 0.26),
        "dart": (layer(zap(1900, 700, 0.09, 2), burst(0.05, 2500, 7000)), 0.24),
        "rotor": (fade(tremolo(noise(rng, 0.6, 50, 420), 14, 0.95), 0.1, 0.1), 0.34),
        "siren": (glide([520, 900, 560, 900, 560, 900, 420], 1.5, 4), 0.38),
        "win": (sequence((0, fanfare("C5 F5 A5 C6 A5 C6 F6", 0.15)), (1.5, laugh)), 0.65),
        "lose": (fanfare("C5 B4 Bb4 A4", 0.32), 0.55),
        "spent": (glide([260, 200, 150], 0.11, 3), 0.22),
    }


def main() -> None:
    encode = partial(write_ogg, "content/games/gull_tastrophe", SEED)
    for name, (signal, peak) in effects(np.random.default_rng(SEED)).items():
        encode(name, fade(signal, 0.002, 0.02), peak, 3)
    for track in (promenade, chase, siege):
        music = track(np.random.default_rng(SEED))
        encode(f"music_{track.__name__}", music, 0.7, MUSIC_QUALITY)


if __name__ == "__main__":
    main()
