//! Free flight: the one step that motion and prediction share, and the launch that reaches a target.

use glam::{DVec3, Vec3};
use wide::f32x4;

/// The simulation's rate, whatever the display does.
pub const TICKS_PER_SECOND: u32 = 60;
/// The length of a tick in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// No flight that `aim` finds is longer than this.
const MAX_AIM_TICKS: u32 = 60 * TICKS_PER_SECOND;

/// What acts on a body in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forces {
    /// Acceleration, per second squared.
    pub gravity: Vec3,
    /// The share of its velocity that a body keeps over a tick.
    damping: f32,
}

impl Forces {
    /// Nothing acts.
    pub const NONE: Self = Self { gravity: Vec3::ZERO, damping: 1.0 };

    /// `drag` is a rate: with no gravity, speed falls to `e^-drag` of itself in a second.
    pub fn new(gravity: Vec3, drag: f32) -> Self {
        Self { gravity, damping: if drag == 0.0 { 1.0 } else { libm::expf(-drag * DT) } }
    }

    /// How far a body with velocity `vel` goes in a tick. Exact under constant gravity.
    #[inline]
    pub fn travel(&self, vel: Vec3) -> Vec3 {
        vel * DT + self.gravity * (0.5 * DT * DT)
    }

    /// The velocity a tick later.
    #[inline]
    pub fn accelerate(&self, vel: Vec3) -> Vec3 {
        (vel + self.gravity * DT) * self.damping
    }

    /// [`Self::travel`] and [`Self::accelerate`] at once and with the same bits, for a velocity with a spin as its
    /// fourth part. Returns the travel with the turn.
    #[inline]
    pub fn step(&self, velocity: &mut f32x4) -> f32x4 {
        let gravity = f32x4::from(self.gravity.extend(0.0).to_array());
        let travel = *velocity * DT + gravity * (0.5 * DT * DT);
        *velocity = (*velocity + gravity * DT) * f32x4::from([self.damping, self.damping, self.damping, 1.0]);
        travel
    }
}

/// What is fixed about a launch.
#[derive(Clone, Copy, Debug)]
pub enum Pace {
    /// The time in the air.
    Seconds(f64),
    /// The speed, on the quicker of the two arcs.
    Low(f64),
    /// The speed, on the slower arc if there are two.
    High(f64),
}

/// A launch that reaches its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Launch {
    /// The velocity to start with.
    pub vel: Vec3,
    /// When it arrives.
    pub seconds: f64,
}

/// A shooter and a target in free flight.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// Where the shot starts.
    pub from: Vec3,
    /// What acts on the shot.
    pub forces: Forces,
    /// Where the target is now.
    pub target: Vec3,
    /// The target's velocity now.
    pub target_vel: Vec3,
    /// What acts on the target.
    pub target_forces: Forces,
}

/// A flight is linear in its launch: at some time the shot is on target if `vel · lever = shortfall`.
#[derive(Clone, Copy)]
struct Demand {
    lever: f64,
    shortfall: DVec3,
}

impl Demand {
    fn toward(self, next: Self, share: f64) -> Self {
        Self {
            lever: self.lever + (next.lever - self.lever) * share,
            shortfall: self.shortfall.lerp(next.shortfall, share),
        }
    }

    fn within(self, speed: f64) -> bool {
        self.shortfall.length() < speed * self.lever
    }
}

impl Aim {
    /// The demand at the start and the end of each tick.
    fn demands(&self) -> impl Iterator<Item = (Demand, Demand)> {
        let mut now = Demand { lever: 0.0, shortfall: self.target.as_dvec3() - self.from.as_dvec3() };
        let mut kept = 1.0;
        let mut dropped_vel = Vec3::ZERO;
        let mut target_vel = self.target_vel;
        (0..MAX_AIM_TICKS).map(move |_| {
            let drift = self.target_forces.travel(target_vel).as_dvec3() - self.forces.travel(dropped_vel).as_dvec3();
            let next = Demand { lever: now.lever + kept * f64::from(DT), shortfall: now.shortfall + drift };
            kept *= f64::from(self.forces.damping);
            dropped_vel = self.forces.accelerate(dropped_vel);
            target_vel = self.target_forces.accelerate(target_vel);
            (std::mem::replace(&mut now, next), next)
        })
    }

    /// The launch at that pace, or `None` if the target is out of reach within a minute.
    pub fn solve(&self, pace: Pace) -> Option<Launch> {
        let (tick, (start, end), share) = match pace {
            Pace::Seconds(seconds) => {
                let ticks = seconds * f64::from(TICKS_PER_SECOND);
                let tick = (ticks.ceil() as usize).checked_sub(1)?;
                (tick, self.demands().nth(tick)?, ticks - tick as f64)
            }
            Pace::Low(speed) | Pace::High(speed) => {
                let mut crossings = self.demands().enumerate().filter(|(_, (a, b))| a.within(speed) != b.within(speed));
                let low = crossings.next()?;
                let (tick, (start, end)) =
                    if matches!(pace, Pace::High(_)) { crossings.next().unwrap_or(low) } else { low };
                let (mut early, mut late) = (0.0, 1.0);
                for _ in 0..40 {
                    let middle = (early + late) / 2.0;
                    if start.toward(end, middle).within(speed) == start.within(speed) {
                        early = middle;
                    } else {
                        late = middle;
                    }
                }
                (tick, (start, end), late)
            }
        };
        let demand = start.toward(end, share);
        let seconds = (tick as f64 + share) / f64::from(TICKS_PER_SECOND);
        Some(Launch { vel: (demand.shortfall / demand.lever).as_vec3(), seconds })
    }
}
