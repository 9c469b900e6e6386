//! How entities look, and how a world of them goes into the draw list.

use std::rc::Rc;

use glam::Vec2;
use reprise_geometry::{Bounds, DT};
use reprise_jobs::share;
use reprise_sim::{Drawable, Drawables, EntityId, Tick, World};

use crate::list::Crowd;
use crate::{Asset, Brush, Instance, ModelFile, Picture, Spot, Stage, Stance, TileArt, Volume};

/// When more entities than this share a look, they skip the sort by id and go under the rest of their layer.
/// They are all the same picture, so their order hardly shows.
const CROWD: u32 = 2048;

/// How a picture is cut into frames and sized.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    /// How many frames it holds.
    pub frames: u32,
    /// In how many rows.
    pub rows: u32,
    /// The part of each frame to show, in fractions of the frame.
    pub region: Bounds,
    /// The size to draw it at, instead of its own.
    pub size: Option<Vec2>,
    /// Multiplies the size. A negative scale mirrors.
    pub scale: Vec2,
}

impl Default for Sheet {
    fn default() -> Self {
        Self { frames: 1, rows: 1, region: Bounds { min: Vec2::ZERO, max: Vec2::ONE }, size: None, scale: Vec2::ONE }
    }
}

impl Sheet {
    /// The size at which a frame is drawn, negative where it is mirrored.
    pub fn extent(&self, picture: &Picture) -> Vec2 {
        self.size.unwrap_or(self.source(0).size() * picture.size) * self.scale
    }

    pub(crate) fn source(&self, frame: u32) -> Bounds {
        let (columns, frame) = (self.frames.div_ceil(self.rows), frame % self.frames);
        let cell = Vec2::new((frame % columns) as f32, (frame / columns) as f32);
        let grid = Vec2::new(columns as f32, self.rows as f32);
        Bounds { min: (cell + self.region.min) / grid, max: (cell + self.region.max) / grid }
    }
}

/// The visual fields of a kind, or of an entity that overrides some of them.
#[derive(Clone)]
pub struct Look {
    /// Its picture.
    pub sprite: Option<Asset>,
    /// Its tile layer.
    pub tiles: Option<Rc<TileArt>>,
    /// Its model, in 3D.
    pub model: Option<ModelFile>,
    /// How its model or its shape looks in 3D.
    pub volume: Volume,
    /// Paints its collision shape.
    pub fill: Option<Brush>,
    /// Paints the picture or the tiles.
    pub brush: Brush,
    /// Cuts and sizes the picture.
    pub sheet: Sheet,
    /// Frames a second, counted from the entity's birth.
    pub fps: f32,
    /// One frame to hold, from 0.
    pub frame: Option<u32>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            sprite: None,
            tiles: None,
            model: None,
            volume: Volume::default(),
            fill: None,
            brush: Brush::default(),
            sheet: Sheet::default(),
            fps: 12.0,
            frame: None,
        }
    }
}

impl Look {
    /// The frame shown `age` ticks after birth.
    #[inline]
    fn frame_at(&self, age: Tick) -> u32 {
        self.frame.map_or_else(|| frame_at((self.fps, self.sheet.frames), age), |frame| frame % self.sheet.frames)
    }
}

#[inline]
fn frame_at((fps, frames): (f32, u32), age: Tick) -> u32 {
    (f64::from(age) * f64::from(fps * DT) + 1e-4) as u32 % frames
}

fn id(seen: &Drawable) -> EntityId {
    seen.handle.id
}

/// Where the entities of one look go in this tick.
#[derive(Clone, Copy, Default)]
struct Route {
    /// How many have the look.
    count: u32,
    crowd: Option<u32>,
    /// The style of its first frame; the others follow.
    style: Option<u32>,
    animated: bool,
}

/// Every look in use. Look 0 is that of the invisible.
pub struct Looks {
    looks: Vec<Look>,
    routes: Vec<Route>,
    free: Vec<u32>,
    sorted: Vec<Drawable>,
}

impl Default for Looks {
    fn default() -> Self {
        Self { looks: vec![Look::default()], routes: Vec::new(), free: Vec::new(), sorted: Vec::new() }
    }
}

impl Looks {
    /// Stores a look and returns its number.
    pub fn add(&mut self, look: Look) -> u32 {
        let number = self.free.pop().unwrap_or(self.looks.len() as u32);
        self.looks.resize_with(self.looks.len().max(number as usize + 1), Look::default);
        self.looks[number as usize] = look;
        number
    }

    /// Frees a number, unless it is 0.
    pub fn remove(&mut self, number: u32) {
        if number != 0 {
            self.free.push(number);
        }
    }

    /// The style of a look's first frame, added to the list on first use.
    fn style(&mut self, number: u32, stage: &mut Stage) -> Option<u32> {
        let (look, route) = (&self.looks[number as usize], &mut self.routes[number as usize]);
        if route.style.is_none() {
            let picture = stage.picture(look.sprite.as_ref()?);
            route.animated = look.frame.is_none() && look.sheet.frames > 1;
            route.style = Some(stage.list.styles.len() as u32);
            let frames = if route.animated { 0..look.sheet.frames } else { look.frame_at(0)..look.frame_at(0) + 1 };
            for frame in frames {
                stage.list.add_style(look.brush.frame_style(&picture, &look.sheet, frame));
            }
        }
        route.style
    }

    /// Draws one entity's sprite faintly, as the ghost of another run.
    pub fn draw_ghost(&self, seen: &Drawable, age: Tick, stage: &mut Stage) {
        let look = &self.looks[seen.look as usize];
        if let Some(sprite) = &look.sprite {
            let picture = stage.picture(sprite);
            let brush = Brush { alpha: look.brush.alpha * 0.35, layer: look.brush.layer - 0.01, ..look.brush };
            stage.list.sprite(&brush, Spot::of(seen), &picture, &look.sheet, look.frame_at(age));
        }
    }

    /// Draws one entity of a 3D world, that much opaque.
    pub fn draw_in_3d(&self, seen: &Drawable, alpha: f32, world: &mut World, stage: &mut Stage) {
        let look = &self.looks[seen.look as usize];
        let age = world.tick() - world.born(seen.handle);
        let stance = Stance::new([seen.before.pos, seen.pose.pos], world.rotations(seen.handle));
        let faded = |brush: &Brush| Brush { alpha: brush.alpha * alpha, ..*brush };
        if let Some(brush) = &look.fill
            && let Some(shape) = world.form(seen.handle).shape()
        {
            stage.solid(&faded(brush), stance, shape, &look.volume);
        }
        if let Some(model) = &look.model {
            stage.model(&faded(&look.brush), stance, model, &look.volume, f64::from(age) * f64::from(DT));
        }
        if let Some(sprite) = &look.sprite {
            let at = (stance.places, Spot::of(seen).angles);
            stage.picture_card(&faded(&look.brush), at, sprite, &look.sheet, look.frame_at(age));
        }
    }

    /// Counts each look's entities, and makes room in the list for those that are a crowd.
    fn route(&mut self, runs: &[Drawables], stage: &mut Stage) {
        self.routes.clear();
        self.routes.resize(self.looks.len(), Route::default());
        for run in runs {
            self.routes[run.look as usize].count += run.poses().len() as u32;
        }
        let mut spare = std::mem::take(&mut stage.list.spare_crowds).into_iter();
        for number in 0..self.looks.len() {
            let count = self.routes[number].count;
            if count > CROWD && self.looks[number].fill.is_none() && self.style(number as u32, stage).is_some() {
                let mut instances = spare.next().unwrap_or_default().instances;
                instances.resize(count as usize, bytemuck::Zeroable::zeroed());
                self.routes[number].crowd = Some(stage.list.crowds.len() as u32);
                stage.list.crowds.push(Crowd { layer: self.looks[number].brush.layer, instances });
            }
        }
    }

    /// Draws every entity that has a look.
    pub fn draw(&mut self, world: &mut World, stage: &mut Stage) {
        if world.is_3d() {
            world.with_visible(|runs| self.sorted.extend(runs.iter().flat_map(Drawables::iter)));
            self.sorted.sort_unstable_by_key(id);
            for seen in &self.sorted {
                self.draw_in_3d(seen, 1.0, world, stage);
            }
            self.sorted.clear();
            return;
        }
        let tick = world.tick();
        let mut sorted = std::mem::take(&mut self.sorted);
        world.with_visible(|runs| {
            self.route(&runs, stage);
            let mut room: Vec<&mut [Instance]> = stage.list.crowds.iter_mut().map(|it| &mut it.instances[..]).collect();
            let total: usize = room.iter().map(|it| it.len()).sum();
            let mut jobs = Vec::new();
            for run in runs {
                let (look, route) = (&self.looks[run.look as usize], self.routes[run.look as usize]);
                match route.crowd.and_then(|crowd| room[crowd as usize].split_off_mut(..run.poses().len())) {
                    Some(out) => jobs.push((out, route, (look.fps, look.sheet.frames), run)),
                    None => sorted.extend(run.iter()),
                }
            }
            let world = &*world;
            share(jobs, total, |(out, Route { style, animated, .. }, pace, run)| {
                let (style, out) = (style.unwrap_or_default(), out.iter_mut());
                if animated {
                    let frame = |seen: &Drawable| frame_at(pace, tick - world.born(seen.handle));
                    for (out, seen) in out.zip(run.iter()) {
                        *out = Spot::of(&seen).instance(style + frame(&seen));
                    }
                } else {
                    for (out, poses) in out.zip(run.poses()) {
                        *out = Spot::between(poses).instance(style);
                    }
                }
            });
        });
        sorted.sort_unstable_by_key(id);
        for seen in sorted.drain(..) {
            let style = self.style(seen.look, stage);
            let look = &self.looks[seen.look as usize];
            let route = &self.routes[seen.look as usize];
            let spot = Spot::of(&seen);
            if let Some(brush) = &look.fill
                && let Some(shape) = world.form(seen.handle).shape()
            {
                stage.list.shape(brush, spot, shape);
            }
            if let Some(tiles) = &look.tiles {
                tiles.draw(&look.brush, spot, tick, stage);
            }
            if let Some(style) = style {
                let frame = if route.animated { look.frame_at(tick - world.born(seen.handle)) } else { 0 };
                stage.list.push(look.brush.layer, spot.instance(style + frame));
            }
        }
        self.sorted = sorted;
    }
}
