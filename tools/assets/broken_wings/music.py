"""The score of Broken Wings.

One rising theme runs through it: in D minor on the title, in fragments on the climb,
driven in the fight, turned downward by the boss, and at last in D major at dawn.
"""

from tools.assets.audio.sequencer import Loop
from tools.assets.audio.synth import Rng, Signal, bass, bell, lead, piano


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
