"""Synthesises the effects and the music of Kalindis into the game's sound folder.

Run `python3 -m tools.assets.kalindis.sound` from the repository's root.
It needs numpy and oggenc (vorbis-tools).
All randomness is seeded, so a second run writes the same files.
"""

from functools import partial

import numpy as np

from tools.assets.audio.sequencer import Loop
from tools.assets.audio.synth import (
    MUSIC_QUALITY,
    TAU,
    Rng,
    Signal,
    band,
    bass,
    bell,
    decay,
    fade,
    hertz,
    kick,
    layer,
    noise,
    reverb,
    sequence,
    sweep,
    times,
    tremolo,
    write_ogg,
)

SEED = 11
# Scales every peak. A jump, a star and a point often sound at once over the music, and their sum must not clip.
GAIN = 0.55
# A pentatonic scale in the music's key, so that jumps in any order make a tune.
JUMP_NOTES = ("D4", "E4", "F#4", "A4", "B4")


def marimba(frequency: float, seconds: float) -> Signal:
    """A wooden bar, whose overtone lies two octaves up and dies at once."""
    t = times(seconds + 0.3)
    phase = TAU * frequency * t
    return decay(np.sin(phase) + 0.4 * np.sin(4 * phase) * np.exp(-28 * t), 7)


def bloop(frequency: float, seconds: float) -> Signal:
    """A bubble, whose pitch rises as it goes."""
    return decay(sweep(frequency * 0.6, frequency * 2, seconds), 3.5 / seconds)


def fizz(rng: Rng, count: int, seconds: float) -> Signal:
    starts = np.linspace(0, seconds, count)
    return sequence(*((float(at), bloop(rng.uniform(500, 1400), 0.05)) for at in starts))


def chime(notes: str, gap: float) -> Signal:
    return sequence(*((i * gap, bell(hertz(n), 0.05)) for i, n in enumerate(notes.split())))


def effects(rng: Rng) -> dict[str, tuple[Signal, float]]:
    """Each effect's signal and peak level. Frequent ones are quiet."""

    def splash(seconds: float, low: float, high: float) -> Signal:
        return decay(noise(rng, seconds, low, high), 5 / seconds)

    jumps = {
        f"jump_{i}": (
            layer(bloop(hertz(note), 0.2), 0.3 * splash(0.25, 500, 2500), 0.2 * fizz(rng, i, 0.2)),
            0.5,
        )
        for i, note in enumerate(JUMP_NOTES, 1)
    }
    sinking = tremolo(decay(sweep(520, 70, 1, 3), 2.5), 11, 0.6)
    knock = layer(marimba(147, 0), 0.6 * marimba(233, 0), splash(0.07, 400, 2400), 0.7 * kick())
    return jumps | {
        "star": (decay(chime("A5 D6", 0.05), 4), 0.4),
        "moon": (layer(chime("D6 A5 F#6 E6 A6", 0.09), 0.2 * splash(1, 4000, 9000)), 0.5),
        "stick": (layer(decay(sweep(700, 130, 0.16, 3), 18), 0.4 * fizz(rng, 3, 0.12)), 0.45),
        "barrel": (knock, 0.7),
        "land": (layer(decay(sweep(170, 70, 0.14), 22), splash(0.2, 150, 900)), 0.35),
        "dud": (decay(sweep(200, 140, 0.12, 2), 24), 0.3),
        "point": (marimba(hertz("A5"), 0), 0.16),
        "record": (chime("D5 F#5 A5 D6 F#6", 0.08), 0.5),
        "thaw": (fade(layer(noise(rng, 1, 60, 500), 0.3 * sweep(55, 90, 1, 4)), 0.4, 0.5), 0.45),
        "death": (
            layer(kick(), splash(0.9, 150, 2200), 0.6 * sinking, 0.3 * fizz(rng, 12, 0.8)),
            0.75,
        ),
    }


def music(rng: Rng) -> Signal:
    loop = Loop(rng, 112, "D Bm G A D Bm Em A G A Bm D G Em A A")
    loop.pad(0.04)
    loop.arpeggio(bass, "0..0..1.", 0.25)
    loop.arpeggio(marimba, ".23.42.3", 0.13, 1)
    loop.drums("k..h..h.k.h...h.", 0.3, "k..h..h.k.h.t.tt")
    theme = """F#5:.5 A5 F#5:.5 D5 E5 | F#5:1.5 D5:.5 B4:2 | G5:.5 B5 G5:.5 D5 G5 | E5:3 - |
        F#5:.5 A5 F#5:.5 D6 A5 | B5:1.5 F#5:.5 D5:2 | E5:.5 G5 B5:.5 A5 G5 | A5:3 - |
        B5:1.5 A5:.5 G5 B5 | C#6:1.5 B5:.5 A5 E5 | D6:1.5 C#6:.5 B5 F#5 | A5:3 F#5 |
        G5:.5 A5:.5 B5 D6 B5 | G5:1.5 F#5:.5 E5 G5 | A5 E5 C#5 E5 | A5:2 -:2"""
    loop.melody(marimba, theme, 0.36)
    loop.melody(bell, theme, 0.07)
    return loop.finish(0.4)


def main() -> None:
    encode = partial(write_ogg, "content/games/kalindis", SEED)
    rng = np.random.default_rng(SEED)
    for name, (signal, peak) in effects(rng).items():
        echoing = reverb(rng, np.concatenate([signal, np.zeros_like(times(0.4))]), 0.5, 0.35)
        encode(name, fade(band(echoing, 30, 9000), 0.002, 0.03), GAIN * peak)
    encode("music", music(rng), GAIN * 0.7, MUSIC_QUALITY)


if __name__ == "__main__":
    main()
