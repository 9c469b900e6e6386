"""Synthesises every effect and music loop of Broken Wings into the game's sound folder.

Run `python3 -m tools.assets.broken_wings.sound` from the repository's root.
It needs numpy and oggenc (vorbis-tools).
All randomness is seeded, so a second run writes the same files.
"""

from functools import partial

import numpy as np

from tools.assets.audio.synth import (
    MUSIC_QUALITY,
    Rng,
    Signal,
    band,
    bell,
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
from tools.assets.broken_wings.music import TRACKS

SEED = 7


def chime(notes: str, gap: float, hold: float = 0.1) -> Signal:
    return sequence(*((i * gap, bell(hertz(n), hold)) for i, n in enumerate(notes.split())))


def chord(notes: str, seconds: float) -> Signal:
    return layer(*(strings(hertz(note), seconds) for note in notes.split())) / 3


def vowel(rng: Rng, start: float, end: float, seconds: float, formant: float) -> Signal:
    """A breathy, wordless syllable: two detuned throats through two formants."""
    source = layer(
        sweep(start, end, seconds, 24),
        sweep(start * 1.03, end * 1.05, seconds, 24),
        noise(rng, seconds, 300, 3000),
    )
    voiced = band(source, formant, formant * 1.2) + band(source, formant * 2.4, formant * 2.7)
    return fade(voiced + 0.12 * source, seconds * 0.2, seconds * 0.6)


def effects(rng: Rng) -> dict[str, tuple[Signal, float, float]]:
    """Each effect's signal, peak level and seconds of reverb. Frequent ones are quiet."""

    def burst(seconds: float, low: float, high: float) -> Signal:
        return decay(noise(rng, seconds, low, high), 5 / seconds)

    def zap(start: float, end: float, seconds: float, count: int = 1) -> Signal:
        return decay(sweep(start, end, seconds, count), 4 / seconds)

    def swell(seconds: float, low: float, high: float) -> Signal:
        return fade(noise(rng, seconds, low, high), seconds * 0.3, seconds * 0.7)

    syllables = ((0, 84, 480), (0.24, 92, 700), (0.5, 78, 380), (0.84, 70, 560))
    murmur = sequence(
        *((at, vowel(rng, f, f * 0.86, 0.4, formant)) for at, f, formant in syllables)
    )
    roar = layer(tremolo(vowel(rng, 98, 44, 1.8, 520), 27, 0.5), burst(1.8, 40, 400), kick())
    charge = layer(sweep(140, 880, 1, 4), sweep(143, 932, 1, 4))
    beam = layer(sweep(110, 104, 1.4, 18), sweep(156, 147, 1.4, 12), noise(rng, 1.4, 900, 4000))
    beep = fade(sweep(622, 660, 0.13, 3), 0.01, 0.06)
    rubble = sequence(
        *((i * 0.055 + rng.uniform(0, 0.03), burst(0.13, 120, 1900) * 0.86**i) for i in range(9))
    )
    summon = layer(sweep(330, 110, 0.8, 5), sweep(466, 156, 0.8, 5), swell(0.8, 300, 1500))
    lament = sequence(
        *((i * 0.5, piano(hertz(n), 1.2)) for i, n in enumerate(("A4", "F4", "E4", "D4")))
    )
    return {
        "shot": (layer(zap(1500, 700, 0.09), 0.5 * burst(0.07, 3000, 8000)), 0.22, 0),
        "enemy_hit": (layer(zap(420, 190, 0.07, 3), burst(0.05, 900, 4000)), 0.3, 0),
        "enemy_death": (
            layer(zap(330, 55, 0.3, 4), burst(0.35, 200, 2400), 0.25 * chime("D6", 0, 0)),
            0.55,
            0.4,
        ),
        "hero_hurt": (
            layer(zap(520, 140, 0.3, 5), zap(551, 150, 0.3, 3), burst(0.18, 300, 3000), kick()),
            0.75,
            0.4,
        ),
        "hero_death": (
            layer(kick(), burst(0.9, 100, 1400), 0.5 * chime("A5 F5 D5 A4 D4", 0.13)),
            0.75,
            1.2,
        ),
        "enemy_shot": (zap(540, 210, 0.14, 3), 0.26, 0),
        "beam_charge": (fade(tremolo(charge, 18, 0.5), 0.85, 0.06), 0.45, 0),
        "beam": (fade(tremolo(beam, 31, 0.35), 0.02, 0.5), 0.55, 0),
        "area_warning": (sequence((0, beep), (0.18, beep)), 0.35, 0.3),
        "area_strike": (
            layer(zap(150, 34, 0.6, 2), burst(0.7, 60, 1200), burst(0.12, 2000, 7000)),
            0.75,
            0.6,
        ),
        "summon": (fade(tremolo(summon, 13, 0.6), 0.45, 0.2), 0.5, 0.7),
        "boss_roar": (roar, 0.8, 1.2),
        "voice_murmur": (murmur, 0.5, 1.2),
        "wave_start": (layer(kick(), 0.5 * chime("D4 A4 D5", 0.1, 0.4)), 0.55, 0.8),
        "pickup": (chime("A5 D6 A6", 0.06, 0), 0.45, 0.3),
        "menu_confirm": (decay(chime("D5 A5", 0.07, 0), 4), 0.45, 0.2),
        "jump": (layer(zap(260, 620, 0.15, 2), 0.4 * swell(0.14, 900, 3500)), 0.32, 0),
        "land": (layer(zap(140, 60, 0.1), burst(0.09, 150, 1200)), 0.32, 0),
        "dash": (layer(swell(0.26, 700, 4500), 0.3 * zap(300, 1200, 0.24)), 0.45, 0),
        "shield": (
            layer(tremolo(chime("D5 Ab5 D6", 0.015, 0), 22, 0.6), zap(180, 360, 0.2)),
            0.5,
            0.4,
        ),
        "crumble": (rubble, 0.5, 0.2),
        "checkpoint": (layer(chime("D5 F#5 A5 D6", 0.1, 0.4), 0.4 * swell(0.4, 300, 1800)), 0.5, 1),
        "bargain": (layer(0.5 * chime("D6 A5 Eb5 D5", 0.17, 0.3), chord("D2 Ab2 D3", 1)), 0.6, 1.2),
        "win": (
            layer(0.6 * chime("A4 D5 E5 F#5 A5 D6", 0.15, 1), chord("D3 A3 D4 F#4", 2)),
            0.7,
            1.4,
        ),
        "lose": (layer(lament, 0.6 * chord("D2 A2 F3", 2.2)), 0.55, 1.4),
    }


def main() -> None:
    encode = partial(write_ogg, "content/games/broken_wings", SEED)
    rng = np.random.default_rng(SEED)
    for name, (signal, peak, room) in effects(rng).items():
        signal = np.concatenate([signal, np.zeros_like(times(0.6 * room + 0.03))])
        if room:
            signal = reverb(rng, signal, room, 0.4)
        encode(name, fade(band(signal, 30, 12000), 0.002, 0.03), peak, 3)
    for track in TRACKS:
        music = track(np.random.default_rng(SEED))
        encode(f"music_{track.__name__}", music, 0.7, MUSIC_QUALITY)


if __name__ == "__main__":
    main()
