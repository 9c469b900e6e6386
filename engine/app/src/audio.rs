//! Sound effects and music. With no device, everything here does nothing.

use std::io::Cursor;
use std::time::Duration;

use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::track::MainTrackHandle;
use kira::{Decibels, Tween};
use reprise_guard::guarded;
use reprise_packages::Problem;
use reprise_scene::{Asset, Cue, Music, Stage};
use rustc_hash::FxHashMap;

use crate::host::Speaker;

/// An effect is decoded whole, so a larger file must be played as music.
const MAX_EFFECT_BYTES: usize = 16 << 20;
const MAX_EFFECT_FRAMES: usize = 64_000_000;

struct Playing {
    hash: u64,
    volume: f32,
    /// `None` if the file cannot be played.
    handle: Option<StreamingSoundHandle<FromFileError>>,
}

pub(crate) struct Audio {
    speaker: Box<dyn Speaker>,
    /// By the hash of the file; `None` if it cannot be decoded.
    effects: FxHashMap<u64, Option<StaticSoundData>>,
    music: Option<Playing>,
    /// Files that cannot be played, each told once.
    pub problems: Vec<Problem>,
}

fn decibels(volume: f32) -> Decibels {
    Decibels((20.0 * volume.log10()).max(Decibels::SILENCE.0))
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds.clamp(0.01, 60.0)), ..Tween::default() }
}

fn unplayable(sound: &Asset, cause: impl std::fmt::Display) -> Problem {
    let (package, path) = sound.name.split_once(':').unwrap_or_default();
    Problem::new(format!("the sound cannot be played: {cause}")).in_file(package, path)
}

fn open_stream(bytes: &[u8]) -> Result<StreamingSoundData<FromFileError>, String> {
    StreamingSoundData::from_cursor(Cursor::new(bytes.to_vec())).map_err(|error| error.to_string())
}

fn decode_effect(bytes: &[u8]) -> Result<StaticSoundData, String> {
    if bytes.len() > MAX_EFFECT_BYTES || open_stream(bytes).is_ok_and(|stream| stream.num_frames() > MAX_EFFECT_FRAMES)
    {
        return Err("an effect holds at most 16 MiB, and 64 million samples".into());
    }
    StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|error| error.to_string())
}

fn start_loop(
    track: &mut MainTrackHandle,
    sound: &Asset,
    volume: f32,
    fade: f32,
) -> Result<StreamingSoundHandle<FromFileError>, String> {
    let stream = guarded(|| open_stream(sound.as_ref()))?;
    track
        .play(stream.loop_region(..).volume(decibels(volume)).fade_in_tween(over(fade)))
        .map_err(|error| error.to_string())
}

/// What has been made of a sound, or `None` and one more problem.
fn or_report<T>(made: Result<T, String>, sound: &Asset, problems: &mut Vec<Problem>) -> Option<T> {
    if let Err(cause) = &made {
        problems.push(unplayable(sound, cause));
    }
    made.ok()
}

impl Audio {
    pub fn new(speaker: Box<dyn Speaker>) -> Self {
        Self { speaker, effects: FxHashMap::default(), music: None, problems: Vec::new() }
    }

    /// Opens a device if there is none, or if the last one has gone.
    pub fn keep_open(&mut self) {
        let has_gone = self.speaker.keep_open();
        if has_gone {
            self.stop_music(0.0);
        }
    }

    /// Falls silent, and gives the device up.
    pub fn close(&mut self) {
        self.stop_music(0.0);
        self.speaker.close();
    }

    /// Plays the sounds that a stage has cued.
    pub fn play(&mut self, stage: &mut Stage, volume: f32) {
        for cue in stage.cues.drain(..) {
            self.play_cue(&cue, volume);
        }
    }

    fn play_cue(&mut self, cue: &Cue, volume: f32) {
        let Some(track) = self.speaker.track().filter(|_| volume > 0.0) else { return };
        let decode = || or_report(guarded(|| decode_effect(cue.sound.as_ref())), &cue.sound, &mut self.problems);
        if let Some(effect) = self.effects.entry(cue.sound.hash).or_insert_with(decode) {
            let effect =
                effect.volume(decibels(cue.volume * volume)).playback_rate(f64::from(cue.pitch)).panning(cue.pan);
            // With every voice busy, one more is not missed.
            track.play(effect).ok();
        }
    }

    fn stop_music(&mut self, fade: f32) {
        if let Some(mut handle) = self.music.take().and_then(|playing| playing.handle) {
            handle.stop(over(fade));
        }
    }

    /// Brings what is looping into line with what should be.
    pub fn set_music(&mut self, wanted: Option<Music>, volume: f32) {
        let Music { sound, volume: own, fade } = wanted.unwrap_or(Music { sound: None, volume: 0.0, fade: 0.0 });
        let volume = volume * own;
        if self.music.as_ref().map(|playing| playing.hash) != sound.as_ref().map(|sound| sound.hash) {
            self.stop_music(fade);
        }
        let (Some(sound), Some(track)) = (sound, self.speaker.track()) else { return };
        match &mut self.music {
            None => {
                let handle = or_report(start_loop(track, &sound, volume, fade), &sound, &mut self.problems);
                self.music = Some(Playing { hash: sound.hash, volume, handle });
            }
            Some(Playing { volume: current, handle: Some(handle), .. }) if *current != volume => {
                handle.set_volume(decibels(volume), over(0.2));
                *current = volume;
            }
            Some(_) => {}
        }
    }
}
