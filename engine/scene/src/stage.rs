//! A game's outputs. Nothing here is state: a stage outlasts reloads, and scripts can never read it back.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};

use glam::Vec2;
use reprise_geometry::DT;
use reprise_jobs::in_background;
use reprise_sim::{Random, Tick};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Asset, Burst, Color, DrawList, Model, Picture, Viewpoint};

/// Past this many live particles, the oldest bursts go.
const MAX_PARTICLES: u32 = 200_000;
/// No more sounds than this start in one tick.
const MAX_CUES: usize = 32;
/// Of all decoded PNG files: 1 GiB.
const MAX_PIXELS: u64 = 1 << 28;
/// Past this many, PNG files are left until they are needed.
const MAX_PRELOADED_PIXELS: u64 = 4_000_000;

/// A sound to play once.
#[derive(Clone)]
pub struct Cue {
    /// Its file.
    pub sound: Asset,
    /// 1 is as recorded.
    pub volume: f32,
    /// Its playback rate.
    pub pitch: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
}

/// The music that should be looping.
#[derive(Clone)]
pub struct Music {
    /// Its file; `None` is silence.
    pub sound: Option<Asset>,
    /// 1 is as recorded.
    pub volume: f32,
    /// The seconds over which it replaces what played before.
    pub fade: f32,
}

/// What the player has chosen and is holding. Only drawing may know of it, so it never changes a run.
pub struct Viewer {
    /// Multiplies every shake.
    pub shake: f32,
    /// How strong flashes should be, from 0 to 1.
    pub flashes: f32,
    /// `"keys"`, `"pad"` or `"touch"`.
    pub device: &'static str,
    /// What does each action on that device, in words. Empty without a window.
    pub prompts: FxHashMap<String, String>,
}

impl Default for Viewer {
    fn default() -> Self {
        Self { shake: 1.0, flashes: 1.0, device: "keys", prompts: FxHashMap::default() }
    }
}

/// What a game shows and sounds.
#[derive(Default)]
pub struct Stage {
    /// The last picture drawn.
    pub list: DrawList,
    /// The sounds that the last tick started.
    pub cues: Vec<Cue>,
    /// Files that could not be decoded, each with the cause, told once.
    pub faults: Vec<(Rc<str>, String)>,
    /// The stream for everything that is only seen or heard.
    pub random: Random,
    /// Whom it is shown to.
    pub viewer: Viewer,
    /// By the hash of the file, with the number of the last drawing that used each.
    pictures: FxHashMap<u64, (Rc<Picture>, u64)>,
    /// Of the PNG files among them.
    pixels: u64,
    /// Those that are being decoded ahead of need.
    coming: Option<Receiver<Picture>>,
    pub(crate) models: FxHashMap<u64, (Rc<Model>, u64)>,
    /// Those already told of, by their model's hash.
    pub(crate) missing_animations: FxHashSet<(u64, Rc<str>)>,
    pub(crate) drawings: u64,
    bursts: VecDeque<(Tick, u64, Burst)>,
    particles: u32,
    /// Each with its first tick, its strength and its seconds.
    shakes: Vec<(Tick, f32, f32)>,
}

/// The pixels that a picture holds.
fn pixels_of(picture: &Picture) -> u64 {
    if picture.is_pixels() { picture.size.as_u64vec2().element_product() } else { 0 }
}

impl Stage {
    /// Decodes pictures, each with its name and hash, on another thread, so that no tick need wait for one.
    pub fn preload(&mut self, files: Vec<(String, u64, impl AsRef<[u8]> + Send + 'static)>) {
        let (sender, receiver) = channel();
        self.coming = Some(receiver);
        in_background(move || {
            let mut pixels = 0;
            for (name, hash, bytes) in files {
                if pixels >= MAX_PRELOADED_PIXELS && Picture::names_pixels(&name) {
                    continue;
                }
                // One that is broken is told of when it is drawn.
                let Ok(picture) = Picture::of_file(&name, hash, bytes.as_ref()) else { continue };
                pixels += pixels_of(&picture);
                if sender.send(picture).is_err() {
                    return;
                }
            }
        });
    }

    /// Takes in the pictures that have been preloaded so far, or with `wait`, all.
    pub fn take_preloaded(&mut self, wait: bool) {
        let Some(coming) = &self.coming else { return };
        let arrived: Vec<_> = if wait { coming.iter().collect() } else { coming.try_iter().collect() };
        for picture in arrived {
            if !self.pictures.contains_key(&picture.hash) {
                self.add_picture(picture);
            }
        }
    }

    /// The decoded picture, or a placeholder and a fault.
    pub fn picture(&mut self, asset: &Asset) -> Rc<Picture> {
        if let Some((picture, used)) = self.pictures.get_mut(&asset.hash) {
            if *used != self.drawings {
                *used = self.drawings;
                self.faults.extend(picture.take_fault().map(|cause| (asset.name.clone(), cause)));
            }
            return picture.clone();
        }
        reprise_guard::check_deadline();
        match self.decode(asset) {
            Ok(picture) => self.add_picture(picture),
            Err(cause) => {
                self.faults.push((asset.name.clone(), cause));
                self.add_picture(Picture::placeholder(asset.hash))
            }
        }
    }

    /// Lets go of the pictures that are not on show, if that is what it takes to hold one more.
    fn decode(&mut self, asset: &Asset) -> Result<Picture, String> {
        let picture = Picture::decode(asset)?;
        let fits = |held: u64| !picture.is_pixels() || held + pixels_of(&picture) <= MAX_PIXELS;
        if !fits(self.pixels) {
            self.keep_pictures(|picture, idle| !picture.is_pixels() || idle < 2);
        }
        if !fits(self.pixels) {
            return Err("the PNG files on show hold more than 268 million pixels".into());
        }
        Ok(picture)
    }

    fn add_picture(&mut self, picture: Picture) -> Rc<Picture> {
        let picture = Rc::new(picture);
        self.pixels += pixels_of(&picture);
        self.pictures.insert(picture.hash, (picture.clone(), self.drawings));
        picture
    }

    /// `is_wanted` gets each picture, and the number of drawings since it was last used.
    fn keep_pictures(&mut self, is_wanted: impl Fn(&Picture, u64) -> bool) {
        self.pictures.retain(|_, (picture, used)| is_wanted(picture, self.drawings - *used));
        self.pixels = self.pictures.values().map(|(picture, _)| pixels_of(picture)).sum();
    }

    /// Plays a sound, unless this tick already plays it.
    pub fn cue(&mut self, cue: Cue) {
        if self.cues.len() < MAX_CUES && self.cues.iter().all(|other| other.sound.hash != cue.sound.hash) {
            self.cues.push(cue);
        }
    }

    /// Throws particles.
    pub fn burst(&mut self, tick: Tick, burst: Burst) {
        if burst.count == 0 {
            return;
        }
        self.particles += burst.count;
        self.bursts.push_back((tick, self.random.bits(), burst));
        while self.particles > MAX_PARTICLES {
            self.particles -= self.bursts.pop_front().map_or(self.particles, |(.., oldest)| oldest.count);
        }
    }

    /// Shakes the camera by up to `strength` units of the view, dying away over `seconds`.
    pub fn shake(&mut self, tick: Tick, strength: f32, seconds: f32) {
        self.shakes.retain(|&(_, other, lasts)| other > strength || lasts > seconds);
        self.shakes.push((tick, strength, seconds));
    }

    /// Drops the effects that are over by `tick`, and those that a rewind has put in the future.
    pub fn begin_tick(&mut self, tick: Tick) {
        self.cues.clear();
        self.bursts.retain(|(born, _, burst)| *born < tick && !burst.is_over(tick - born));
        self.particles = self.bursts.iter().map(|(.., burst)| burst.count).sum();
        self.shakes.retain(|&(start, _, seconds)| start < tick && (tick - start) as f32 * DT <= seconds);
    }

    fn shake_at(&self, tick: Tick) -> Vec2 {
        let left = |&(start, strength, seconds): &(Tick, f32, f32)| {
            tick.checked_sub(start).map_or(0.0, |age| strength * (1.0 - age as f32 * DT / seconds).max(0.0).powi(2))
        };
        let strength = self.shakes.iter().map(left).fold(0.0, f32::max) * self.viewer.shake;
        Vec2::from_angle(Random::new(tick.into()).unit() as f32 * std::f32::consts::TAU) * strength
    }

    /// Empties the draw list for the picture of `tick`.
    pub fn begin_drawing(&mut self, tick: Tick, view: Vec2, background: Color, camera: [Viewpoint; 2]) {
        self.drawings += 1;
        self.take_preloaded(false);
        if self.drawings.is_multiple_of(3600) {
            self.keep_pictures(|_, idle| idle < 216_000);
            self.models.retain(|_, (_, used)| self.drawings - *used < 3600);
        }
        self.list.clear();
        let shaken = |camera: Viewpoint, tick| camera.shifted(self.shake_at(tick), view);
        self.list.camera = [shaken(camera[0], tick.saturating_sub(1)), shaken(camera[1], tick)];
        (self.list.view, self.list.background) = (view, background);
    }

    /// Adds the particles and puts the list in order.
    pub fn finish_drawing(&mut self, tick: Tick) {
        let bursts = std::mem::take(&mut self.bursts);
        for (born, seed, burst) in bursts.iter().filter(|(born, ..)| *born <= tick) {
            burst.draw(tick - born, *seed, self);
        }
        self.bursts = bursts;
        self.list.finish();
    }
}
