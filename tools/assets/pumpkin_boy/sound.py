"""Synthesises the effects and the music of Pumpkin Boy into the game's sound folder.

Run `python3 -m tools.assets.pumpkin_boy.sound` from the repository's root.
It needs numpy and oggenc (vorbis-tools).
All randomness is seeded, so a second run writes the same files.
"""

from functools import partial

import numpy as np

from tools.assets.audio.sequencer import CHORDS, Instrument, render
from tools.assets.audio.synth import (
    MUSIC_QUALITY,
    RATE,
    TAU,
    Rng,
    Signal,
    band,
    decay,
    fade,
    hertz,
    kick,
    layer,
    noise,
    piano,
    reverb,
    sequence,
    strings,
    sweep,
    times,
    tremolo,
    write_ogg,
)

SEED = 31
BEAT = 60 / 126
# One chord and three beats of tune to a bar. A note is "A4:1.5" (beats; one if left out).
HARMONY = """Dm Dm Gm Dm Bb Gm A A  Dm Dm Gm Dm Eb A Dm Dm
    F C Dm Am Bb F Gm A  Bb Gm Dm Bb Eb A Dm A"""
TUNE = """A5 D6 F6 | E6:1.5 D6:.5 A5 | Bb5 D6 G6 | F6:2 D6 |
    F6:1.5 E6:.5 D6 | Bb5 C#6 D6 | E6:1.5 C#6:.5 G#5 | A5:3 |
    A5 D6 F6 | A6:1.5 G#6:.5 A6 | Bb6 G6 D6 | F6:2 D6 |
    Eb6 G6 Bb5 | A5 C#6 E6 | D6:3 | D6 A5:.5 Bb5:.5 B5 |
    C6:2 A6 | G6:1.5 E6:.5 C6 | D6:2 F6 | E6:1.5 C6:.5 A5 |
    Bb5 D6 F6 | A6:1.5 F6:.5 C6 | D6 G6 F6 | E6:3 |
    F6:.5 G6:.5 F6 D6 | G6:.5 A6:.5 Bb6 G6 | A6:1.5 F6:.5 D6 | F6:2 D6 |
    G6 Eb6 Bb5 | C#6 E6 A5 | D6:3 | E6 C#6 Bb5"""
# The bars in which a ghostly voice joins the music box.
DUET = range(16, 31)


def tine(frequency: float, seconds: float) -> Signal:
    """A music box's tooth. A bar fixed at one end has an overtone at 6.27 times its pitch."""
    t = times(seconds + 1.2)
    phase = TAU * frequency * t
    tone = np.sin(phase) + 0.25 * np.sin(1.003 * phase) + 0.2 * np.sin(2 * phase) * np.exp(-5 * t)
    if 6.27 * frequency < RATE / 2:
        tone += 0.2 * np.sin(6.27 * phase) * np.exp(-32 * t)
    return decay(tone, 3.2)


def ghost(frequency: float, seconds: float) -> Signal:
    t = times(seconds + 0.2)
    phase = TAU * frequency * t + frequency / 520 * np.sin(TAU * 5.2 * t)
    return fade(np.sin(phase) + 0.12 * np.sin(2 * phase), 0.14, 0.25)


def knock(frequency: float, rate: float) -> Signal:
    """A hollow gourd or a block of wood."""
    modes = ((1, 1), (2.3, 0.45), (3.9, 0.2))
    return layer(
        *(g * decay(sweep(frequency * k, frequency * k * 0.8, 0.3), rate * k) for k, g in modes)
    )


def chime(notes: str, gap: float) -> Signal:
    return sequence(*((i * gap, tine(hertz(n), 0)) for i, n in enumerate(notes.split())))


def chord(notes: str, seconds: float) -> Signal:
    return layer(*(strings(hertz(note), seconds) for note in notes.split())) / 6


def effects(rng: Rng) -> dict[str, tuple[Signal, float]]:
    """Each effect's signal and peak level. Frequent ones are quiet."""

    def rustle(seconds: float, low: float, high: float) -> Signal:
        return decay(noise(rng, seconds, low, high), 5 / seconds)

    def whoosh(seconds: float, low: float, high: float) -> Signal:
        return fade(noise(rng, seconds, low, high), seconds * 0.3, seconds * 0.7)

    links = sequence(*((i * 0.055, knock(rng.uniform(620, 900), 30)) for i in range(9)))
    creak = fade(tremolo(band(sweep(150, 230, 0.55, 14), 500, 1800), 34, 0.8), 0.08, 0.2)
    fanfare = sequence(
        (0, chime("D5 F#5 A5 D6 A5 D6", 0.16)),
        (0.96, chime("G5 B5 D6 G6 E6 C#6", 0.16)),
        (1.95, chime("D5 A5 D6 F#6 A6", 0.04)),
        (0, chord("D3 A3 F#4", 0.7)),
        (0.9, chord("G3 B3 E4", 0.7)),
        (1.8, chord("D3 A3 F#4", 1.3)),
    )
    return {
        "step": (layer(rustle(0.1, 900, 4500), 0.7 * decay(sweep(130, 80, 0.08), 40)), 0.2),
        "drop": (sequence((0, decay(sweep(620, 240, 0.1), 25)), (0.09, knock(190, 20))), 0.5),
        "wear": (sequence((0, knock(260, 28)), (0.05, 0.5 * chime("A5 D6", 0.07))), 0.5),
        "switch": (layer(0.6 * whoosh(0.22, 1200, 4000), decay(chime("F5 C6", 0.06), 7)), 0.35),
        "charge": (fade(tremolo(sweep(170, 560, 0.8, 3), 15, 0.5), 0.15, 0.15), 0.25),
        "throw": (layer(whoosh(0.35, 500, 2600), 0.5 * decay(sweep(260, 780, 0.25), 10)), 0.5),
        "thud": (layer(knock(135, 17), 0.6 * kick(), 0.35 * rustle(0.15, 500, 3000)), 0.6),
        "grab": (sequence((0, rustle(0.06, 600, 2500)), (0.03, knock(310, 34))), 0.4),
        "scrape": (tremolo(fade(noise(rng, 0.4, 110, 750), 0.06, 0.12), 27, 0.55), 0.3),
        "plate": (
            sequence((0, knock(420, 45)), (0.07, knock(165, 22)), (0.1, 0.3 * chime("A5", 0))),
            0.5,
        ),
        "gate": (sequence((0, 0.4 * links), (0, 0.7 * creak), (0.52, knock(110, 12))), 0.5),
        "lantern": (
            sequence((0, 2 * whoosh(0.45, 150, 1300)), (0.1, chime("D6 F6 A6", 0.08))),
            0.55,
        ),
        "solved": (layer(chime("D5 A5 D6 E6 F#6 A6", 0.1), chord("D3 A3 F#4", 0.7)), 0.6),
        "fall": (fade(tremolo(sweep(820, 140, 0.85, 2), 8, 0.35), 0.03, 0.5), 0.4),
        "select": (decay(layer(chime("A5", 0), 0.5 * knock(520, 50)), 12)[: RATE // 3], 0.3),
        "win": (fanfare, 0.7),
    }


def music(rng: Rng) -> Signal:
    """A stereo waltz. Whatever rings past the end wraps round to the start."""
    bars = list(zip(HARMONY.split(), TUNE.split("|"), strict=True))
    mix = np.zeros((2, round(len(bars) * 3 * BEAT * RATE)))

    def play(
        voice: Instrument, note: float, beat: float, beats: float, gain: float, pan: float
    ) -> None:
        tone = render(voice, note, beats * BEAT) * gain * rng.uniform(0.85, 1)
        at = (round(beat * BEAT * RATE) + np.arange(len(tone))) % mix.shape[1]
        mix[:, at] += np.outer(np.sqrt([1 - pan, 1 + pan]), tone)

    for bar, (name, tune) in enumerate(bars):
        root, *voices = (hertz(note) for note in CHORDS[name].split())
        beat = bar * 3.0
        play(piano, root * 2, beat, 2, 0.26, 0)
        for i, note in enumerate(voices[1:]):
            play(strings, note, beat - 0.2, 3, 0.025, 0.5 * (i - 1))
            # A waltz's second beat comes a little early.
            play(tine, note * 2, beat + 0.96 + 0.03 * i, 0.5, 0.06, -0.4)
            play(tine, note * 2, beat + 2 + 0.03 * i, 0.5, 0.045, 0.4)
        for token in tune.split():
            pitch, _, count = token.partition(":")
            beats = float(count or 1)
            play(tine, hertz(pitch), beat, beats, 0.24, 0.1)
            if bar in DUET:
                play(ghost, hertz(pitch) / 2, beat, beats, 0.06, -0.3)
            beat += beats
        if beat != bar * 3 + 3:
            raise ValueError(f"bar {bar + 1} is not three beats long: {tune}")
    return np.stack([reverb(rng, channel, 2.4, 0.5) for channel in mix], axis=1)


def main() -> None:
    encode = partial(write_ogg, "content/games/pumpkin_boy", SEED)
    rng = np.random.default_rng(SEED)
    for name, (signal, peak) in effects(rng).items():
        echoing = reverb(rng, np.concatenate([signal, np.zeros_like(times(0.3))]), 0.4, 0.25)
        encode(name, fade(band(echoing, 30, 9000), 0.002, 0.03), peak)
    encode("music", music(rng), 0.6, MUSIC_QUALITY)


if __name__ == "__main__":
    main()
