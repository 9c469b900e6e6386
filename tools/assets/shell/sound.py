"""Synthesises the menus' effects and the launcher's music into scripts/shell/sound.

Run `python3 -m tools.assets.shell.sound` from the repository's root.
It needs numpy and oggenc (vorbis-tools).
All randomness is seeded, so a second run writes the same files.
"""

from functools import partial

import numpy as np

from tools.assets.audio.sequencer import Loop
from tools.assets.audio.synth import (
    MUSIC_QUALITY,
    Rng,
    Signal,
    bell,
    decay,
    hertz,
    piano,
    sequence,
    sweep,
    write_ogg,
)

SEED = 5
MUSIC_PEAK = 0.45


def blips(notes: str, seconds: float) -> Signal:
    """Short soft tones, each starting while the last still rings."""
    tones = [decay(sweep(hertz(n), hertz(n), seconds, 2), 6 / seconds) for n in notes.split()]
    return sequence(*((i * seconds / 4, tone) for i, tone in enumerate(tones)))


def effects() -> dict[str, tuple[Signal, float]]:
    """Each effect's signal and peak level, in the music's key. Frequent ones are quiet."""
    return {
        "move": (blips("C5", 0.07), 0.1),
        "change": (blips("F5", 0.1), 0.16),
        "choose": (blips("C5 F5", 0.24), 0.22),
        "back": (blips("C5 F4", 0.24), 0.18),
    }


def music(rng: Rng) -> Signal:
    """A phrase, and its reprise with another ending."""
    loop = Loop(rng, 76, "F Am Bb C F Dm Bb C")
    loop.pad(0.05)
    loop.arpeggio(piano, "0.123.2.", 0.16)
    theme = """A4 C5 F5:2 | E5:1.5 C5:.5 A4:2 | D5 F5 D5 Bb4 | C5:3 - |
        A4 C5 F5:2 | A5:1.5 G5:.5 F5:2 | D5 F5 G5 F5 | E5:2 G4:2"""
    loop.melody(piano, theme, 0.26)
    loop.melody(bell, theme, 0.05)
    return loop.finish(0.6)


def main() -> None:
    encode = partial(write_ogg, "scripts/shell", SEED)
    for name, (signal, peak) in effects().items():
        encode(name, signal, peak)
    encode("music", music(np.random.default_rng(SEED)), MUSIC_PEAK, MUSIC_QUALITY)


if __name__ == "__main__":
    main()
