//! Particles. A burst is a seed and a recipe, and each particle's place follows from its age,
//! so they cost nothing until drawn.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use reprise_geometry::{Bounds, DT};
use reprise_sim::{Random, Tick};

use crate::scenery::UNITS_PER_METRE;
use crate::{Asset, Brush, Color, Sheet, Spot, Stage};

/// Particles thrown at one moment. A pair is a range to draw from, unless it says otherwise.
#[derive(Clone)]
pub struct Burst {
    /// Where they start.
    pub pos: Vec3,
    /// They start anywhere within this distance of `pos`.
    pub radius: f32,
    /// How many there are.
    pub count: u32,
    /// Their direction.
    pub angle: f32,
    /// If set, they are 3D, and this is their direction.
    pub direction: Option<Vec3>,
    /// The width of the arc around it.
    pub spread: f32,
    /// Their speed.
    pub speed: [f32; 2],
    /// A velocity that all share.
    pub vel: Vec3,
    /// Their acceleration.
    pub gravity: Vec3,
    /// The rate at which their own speed decays.
    pub drag: f32,
    /// Their turn per second. With none they face the way that they were thrown.
    pub spin: [f32; 2],
    /// Their seconds.
    pub life: [f32; 2],
    /// Their width at birth; with none, a picture's own.
    pub size: Option<[f32; 2]>,
    /// Their width at death, as a share of that at birth.
    pub grow: f32,
    /// Their colour at death. They fade out as well.
    pub last_color: Color,
    /// Their colour at birth, and the rest of how they are painted.
    pub brush: Brush,
    /// Their picture and how it is cut; with none they are discs.
    pub sprite: Option<(Asset, Sheet)>,
    /// If above 0, they are the picture itself, broken into this many columns and rows and starting in place.
    pub pieces: u32,
}

impl Burst {
    pub(crate) fn is_over(&self, age: Tick) -> bool {
        age as f32 * DT > self.life[0].max(self.life[1])
    }

    pub(crate) fn draw(&self, age: Tick, seed: u64, stage: &mut Stage) {
        let picture = self.sprite.as_ref().map(|(asset, sheet)| (stage.picture(asset), *sheet));
        let mut random = Random::new(seed);
        let times = [age.saturating_sub(1), age].map(|ticks| ticks as f32 * DT);
        let coasted =
            times.map(|time| if self.drag > 1e-3 { (1.0 - (-self.drag * time).exp()) / self.drag } else { time });
        for index in 0..self.count {
            let mut pick = |[low, high]: [f32; 2]| low + (high - low) * random.unit() as f32;
            let mut heading = self.angle + pick([-0.5, 0.5]) * self.spread;
            let speed = pick(self.speed);
            let life = pick(self.life);
            let mut start = Vec2::from_angle(pick([0.0, TAU])) * self.radius * pick([0.0, 1.0]).sqrt();
            let spin = pick(self.spin);
            let width = self.size.map(&mut pick);
            let progress = times[1] / life;
            // Evenly over a ball, and over a cap around the direction.
            let in_space = self.direction.map(|direction| {
                let mut around = |lowest: f32| {
                    let z = pick([lowest, 1.0]);
                    let turn = Vec2::from_angle(pick([0.0, TAU]));
                    (turn * (1.0 - z * z).max(0.0).sqrt()).extend(z)
                };
                let way = Quat::from_rotation_arc(Vec3::Z, direction) * around((self.spread.min(TAU) / 2.0).cos());
                (around(-1.0) * self.radius * pick([0.0, 1.0]).cbrt(), way)
            });
            if !(0.0..1.0).contains(&progress) {
                continue;
            }
            let mut sheet = picture.as_ref().map(|(_, sheet)| *sheet).unwrap_or_default();
            let mut angle = heading;
            let own_size =
                picture.as_ref().map_or(Vec2::splat(6.0), |(picture, _)| sheet.source(0).size() * picture.size);
            let usual = if in_space.is_none() {
                1.0
            } else if picture.is_some() {
                UNITS_PER_METRE.recip()
            } else {
                0.1 / own_size.x
            };
            sheet.scale *= width.map_or(usual, |width| width / own_size.x);
            if self.pieces > 0 {
                let grid = self.pieces as f32;
                let cell = Vec2::new((index % self.pieces) as f32, (index / self.pieces) as f32);
                sheet.region = Bounds { min: cell / grid, max: (cell + 1.0) / grid };
                start = ((cell + 0.5) / grid - 0.5) * own_size * sheet.scale;
                heading = start.to_angle() + (heading - self.angle) / 4.0;
                angle = 0.0;
            }
            sheet.scale *= 1.0 + (self.grow - 1.0) * progress;
            let (start, way) = in_space.unwrap_or((start.extend(0.0), Vec2::from_angle(heading).extend(0.0)));
            let thrown = way * speed;
            let place =
                |end: usize| thrown * coasted[end] + (self.vel + self.gravity * (times[end] / 2.0)) * times[end];
            let places = [0, 1].map(|end| self.pos + start + place(end));
            let angles = times.map(|time| angle + spin * time);
            let spot = Spot { places: places.map(Vec3::truncate), angles };
            let color = Color(self.brush.color.0.lerp(self.last_color.0, progress)).faded(1.0 - progress.powi(3));
            let brush = Brush { color, soft: self.brush.soft * own_size.x * sheet.scale.x / 2.0, ..self.brush };
            let frame = if self.pieces > 0 { 0 } else { (progress * sheet.frames as f32) as u32 };
            match &picture {
                _ if in_space.is_some() => {
                    let size = picture.as_ref().map_or(own_size * sheet.scale, |(picture, _)| sheet.extent(picture));
                    let art = picture.as_ref().map(|(picture, _)| (picture.clone(), sheet.source(frame)));
                    stage.card(&brush, (places, angles), size, art);
                }
                Some((picture, _)) => stage.list.sprite(&brush, spot, picture, &sheet, frame),
                None => stage.list.rect(&brush, spot, own_size * sheet.scale, f32::MAX),
            }
        }
    }
}
