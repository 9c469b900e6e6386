//! Sound effects and music. With no device, everything here does nothing.

use std::io::Cursor;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use kira::backend::cpal::cpal::ErrorKind;
use kira::sound::FromFileError;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};
use reprise_packages::Problem;
use reprise_scene::{Asset, Cue, Music, Stage};
use rustc_hash::FxHashMap;

/// An effect is decoded whole, so a larger file must be played as music.
const MAX_EFFECT_BYTES: usize = 16 << 20;
const MAX_EFFECT_FRAMES: usize = 64_000_000;

/// With no device, one is looked for this often.
const RETRY: Duration = Duration::from_secs(3);

struct Playing {
    hash: u64,
    volume: f32,
    /// `None` if the file cannot be played.
    handle: Option<StreamingSoundHandle<FromFileError>>,
}

#[derive(Default)]
pub(crate) struct Audio {
    manager: Option<AudioManager>,
    /// A device can take long to open, so another thread does that.
    opening: Option<JoinHandle<Option<AudioManager>>>,
    last_try: Option<Instant>,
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

fn guarded<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    reprise_guard::catch(decode).unwrap_or_else(|stop| Err(stop.to_string()))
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

fn open_device() -> Option<AudioManager> {
    // ALSA would write a page of complaints to standard error for each try.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    AudioManager::new(AudioManagerSettings::default()).ok()
}

impl Audio {
    /// Opens a device if there is none, or if the last one has gone.
    pub fn keep_open(&mut self) {
        let errors = self.manager.as_mut().map(|it| std::iter::from_fn(|| it.backend_mut().pop_error()));
        let is_loss = |kind| matches!(kind, ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
        // kira tries one other device by itself, but if there is none just then, it stays silent for good.
        if errors.is_some_and(|mut errors| errors.any(|error| is_loss(error.kind()))) {
            self.close();
        }
        if let Some(thread) = self.opening.take_if(|thread| thread.is_finished()) {
            self.manager = thread.join().ok().flatten();
        }
        if self.manager.is_none() && self.opening.is_none() && self.last_try.is_none_or(|it| it.elapsed() > RETRY) {
            (self.opening, self.last_try) = (Some(std::thread::spawn(open_device)), Some(Instant::now()));
        }
    }

    /// Falls silent, and gives the device up.
    pub fn close(&mut self) {
        self.set_music(None, 0.0);
        // kira may take half a second to end its stream.
        if let Some(mut manager) = self.manager.take() {
            manager.main_track().set_volume(Decibels::SILENCE, over(0.0));
        }
        (self.opening, self.last_try) = (None, None);
    }

    #[cfg(test)]
    pub fn is_open(&self) -> bool {
        self.manager.is_some()
    }

    /// Plays the sounds that a stage has cued.
    pub fn play(&mut self, stage: &mut Stage, volume: f32) {
        stage.cues.drain(..).for_each(|cue| self.play_cue(&cue, volume));
    }

    fn play_cue(&mut self, cue: &Cue, volume: f32) {
        let Some(manager) = self.manager.as_mut().filter(|_| volume > 0.0) else { return };
        let effect = self.effects.entry(cue.sound.hash).or_insert_with(|| {
            let decoded = guarded(|| decode_effect(cue.sound.as_ref()));
            decoded.map_err(|cause| self.problems.push(unplayable(&cue.sound, cause))).ok()
        });
        if let Some(effect) = effect {
            // With every voice busy, one more is not missed.
            manager
                .play(effect.volume(decibels(cue.volume * volume)).playback_rate(f64::from(cue.pitch)).panning(cue.pan))
                .ok();
        }
    }

    /// Brings what is looping into line with what should be.
    pub fn set_music(&mut self, wanted: Option<Music>, volume: f32) {
        let Some(manager) = &mut self.manager else { return };
        let Music { sound, volume: own, fade } = wanted.unwrap_or(Music { sound: None, volume: 0.0, fade: 0.0 });
        let volume = volume * own;
        let old = self.music.take_if(|playing| sound.as_ref().is_none_or(|sound| sound.hash != playing.hash));
        if let Some(mut handle) = old.and_then(|old| old.handle) {
            handle.stop(over(fade));
        }
        let Some(sound) = sound else { return };
        let playing = self.music.get_or_insert_with(|| {
            let stream = guarded(|| open_stream(sound.as_ref()));
            let started = stream.and_then(|stream| {
                manager
                    .play(stream.loop_region(..).volume(decibels(volume)).fade_in_tween(over(fade)))
                    .map_err(|error| error.to_string())
            });
            Playing {
                hash: sound.hash,
                volume,
                handle: started.map_err(|cause| self.problems.push(unplayable(&sound, cause))).ok(),
            }
        });
        if let Some(handle) = playing.handle.as_mut().filter(|_| playing.volume != volume) {
            handle.set_volume(decibels(volume), over(0.2));
            playing.volume = volume;
        }
    }
}
