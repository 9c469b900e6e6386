//! Spatial indexes, one for each set of kinds that contacts or queries ask about.
//!
//! An index is built when first needed after a motion, and kept for as long as none of its kinds moves.
//! Entities that change in between are listed beside the grid, so a script may teleport and query by turns.

use glam::Vec2;
use reprise_geometry::{Bounds, Cover, Grid, Mover};
use reprise_guard::check_deadline;
use rustc_hash::FxHashMap;

use crate::body::{Body, Space};
use crate::character::CharacterState;
use crate::columns::{archetypes, column, runs};
use crate::entities::{Before, FormId};
use crate::{KindId, Pose};

/// An index that nobody has asked for in this many motions is dropped.
const IDLE_MOTIONS: u32 = 120;
/// More than a few indexes hold no more bodies than this between them.
const FEW: usize = 4;
const MAX_HELD: usize = 4_000_000;
/// A longer sweep is looked up in stretches, since the box around a long diagonal holds mostly misses.
const STRETCH: f64 = 96.0;
/// With fewer entities looking an index up, its cover would cost more than it saves.
const COVER_FROM: usize = 1024;
/// A cover reaches this much further than it must, so that it still serves when speeds change a little.
const SLACK: f32 = 1.05;

#[derive(Default)]
pub(crate) struct Index {
    kinds: Vec<KindId>,
    pub bodies: Vec<Body>,
    pub bounds: Vec<Bounds>,
    pub grid: Grid,
    /// For each kind that looks it up, with the reach that it was made for. They last until the bodies change.
    covers: FxHashMap<KindId, (f32, Option<Cover>)>,
    /// How many of `bodies` the grid holds.
    gridded: usize,
    built: u32,
    used: u32,
    /// How far it has read the list of changes.
    cursor: usize,
}

#[derive(Default)]
pub(crate) struct Indexes {
    list: Vec<Index>,
    places: FxHashMap<Vec<KindId>, usize>,
}

impl Indexes {
    /// Brings the index over `kinds` up to date and returns its number, which holds until the next motion.
    /// With `whole`, the grid itself holds every body.
    pub fn prepare(&mut self, kinds: &[KindId], space: Space, whole: bool) -> usize {
        let place = match self.places.get(kinds).copied() {
            Some(place) => place,
            None => {
                self.places.insert(kinds.to_vec(), self.list.len());
                self.list.push(Index { kinds: kinds.to_vec(), ..Index::default() });
                self.list.len() - 1
            }
        };
        check_deadline();
        self.list[place].refresh(space, whole);
        place
    }

    /// As [`Self::prepare`], for a script's query, which may name any set of kinds. Earlier numbers may no longer hold.
    pub fn prepare_for_query(&mut self, kinds: &[KindId], space: Space) -> usize {
        if self.list.len() > FEW && !self.places.contains_key(kinds) {
            let held: usize = self.list.iter().map(|index| index.bodies.len() + index.kinds.len()).sum();
            if held > MAX_HELD {
                *self = Self::default();
            }
        }
        self.prepare(kinds, space, false)
    }

    /// Gives a whole index a cover that clears the free entities of `kind` by where their motion ended.
    pub fn cover(&mut self, place: usize, kind: KindId, space: Space) {
        let Index { bodies, bounds, covers, .. } = &mut self.list[place];
        let members = &space.entities.members[kind.index()];
        let reach = members.reach.max(0.0) + members.travel;
        let mover = |item: usize| {
            let (body, form) = (&bodies[item], space.form(&bodies[item]));
            form.shape().filter(|_| !form.character).map(|shape| space.mover(body, shape))
        };
        if members.alive < COVER_FROM {
            covers.remove(&kind);
        } else if covers.get(&kind).is_none_or(|(made_for, _)| !(reach..=reach * SLACK * SLACK).contains(made_for)) {
            covers.insert(kind, (reach * SLACK, Cover::new(bounds, reach * SLACK, mover)));
        }
    }

    #[inline]
    pub fn get(&self, place: usize) -> &Index {
        &self.list[place]
    }

    pub fn retire_unused(&mut self, clock: u32) {
        if self.list.iter().any(|index| clock - index.used > IDLE_MOTIONS) {
            self.list.retain(|index| clock - index.used <= IDLE_MOTIONS);
            self.places = self.list.iter().enumerate().map(|(place, index)| (index.kinds.clone(), place)).collect();
        }
    }
}

impl Index {
    fn refresh(&mut self, space: Space, whole: bool) {
        let entities = space.entities;
        if self.used != entities.clock {
            self.used = entities.clock;
            if self.kinds.iter().any(|kind| entities.last_changed[kind.index()] >= self.built) {
                return self.rebuild(space);
            }
            self.cursor = entities.changes.len();
        }
        let room = if whole { 0 } else { 16 + 4 * self.gridded.isqrt() };
        for &(handle, revision) in &entities.changes[self.cursor..] {
            let slot = entities.slot(handle);
            if slot.revision == revision && slot.alive && self.kinds.binary_search(&slot.kind).is_ok() {
                self.extend(Body::of(handle, entities), space);
                if self.bodies.len() > self.gridded + room {
                    break;
                }
            }
        }
        self.cursor = entities.changes.len();
        if self.bodies.len() > self.gridded + room {
            self.rebuild(space);
        }
    }

    #[inline(always)]
    fn extend(&mut self, body: Option<Body>, space: Space) {
        let Some(body) = body else { return };
        let bounds = space.bounds(&body);
        if bounds.size().is_finite() {
            self.bounds.push(bounds);
            self.bodies.push(body);
        }
    }

    fn rebuild(&mut self, space: Space) {
        let entities = space.entities;
        self.bodies.clear();
        self.bounds.clear();
        self.covers.clear();
        let population: usize = self.kinds.iter().map(|kind| entities.members[kind.index()].alive).sum();
        // To look one entity up costs about as much as to pass over this many.
        if population * 32 < entities.ecs.len() as usize {
            for handle in self.kinds.clone().into_iter().flat_map(|kind| entities.living(kind)) {
                self.extend(Body::of(handle, entities), space);
            }
        } else {
            for archetype in archetypes(&entities.ecs) {
                self.gather(archetype, space);
            }
        }
        self.grid.rebuild(&self.bounds);
        self.gridded = self.bodies.len();
        self.built = entities.clock;
        self.cursor = entities.changes.len();
    }

    fn gather(&mut self, archetype: &hecs::Archetype, space: Space) {
        let (forms, before) = (column::<&FormId>(archetype), column::<&Before>(archetype));
        let (poses, characters) = (column::<&Pose>(archetype), archetype.get::<&CharacterState>());
        for (kind, run) in runs(&column::<&KindId>(archetype)) {
            if self.kinds.binary_search(&kind).is_err() {
                continue;
            }
            for row in run {
                let handle = space.entities.handle(archetype.ids()[row]);
                if space.entities.slot(handle).alive {
                    let parts = (&forms[row], &before[row], &poses[row], characters.as_ref().map(|all| &all[row]));
                    self.extend(Body::new(handle, parts, space.entities), space);
                }
            }
        }
    }

    /// What [`Indexes::cover`] has made for a kind in this motion.
    pub fn cover_for(&self, kind: KindId) -> Option<&Cover> {
        self.covers.get(&kind)?.1.as_ref()
    }

    /// The body at that place in the list, unless its entity has changed or gone since.
    #[inline]
    pub fn current(&self, item: u32, space: Space) -> Option<&Body> {
        Some(&self.bodies[item as usize]).filter(|body| space.entities.slot(body.handle).revision == body.revision)
    }

    /// Visits the place in the list of each body, current or not, whose box meets `area`.
    #[inline]
    pub fn items(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        check_deadline();
        self.grid.query(area, &mut visit);
        for item in self.gridded..self.bodies.len() {
            if self.bounds[item].meets(area) {
                visit(item as u32);
            }
        }
    }

    /// Visits each body whose box meets `area`, once, in no particular order.
    #[inline]
    pub fn near<'a>(&'a self, area: &Bounds, space: Space, mut visit: impl FnMut(&'a Body)) {
        self.items(area, |item| {
            if let Some(body) = self.current(item, space) {
                visit(body);
            }
        });
    }

    /// Visits each body that another may meet in its motion, once, in no particular order.
    #[inline]
    pub fn around<'a>(&'a self, body: &Body, space: Space, visit: impl FnMut(&'a Body)) {
        let form = space.form(body);
        match form.shape().filter(|_| !form.character && body.delta().truncate().abs().min_element() > STRETCH) {
            Some(shape) => self.along(&space.mover(body, shape), 0.0, space, visit),
            None => self.near(&space.bounds(body), space, visit),
        }
    }

    /// Visits each body that may come within `margin` of `mover`, once, in no particular order.
    #[inline]
    pub fn along<'a>(&'a self, mover: &Mover, margin: f64, space: Space, mut visit: impl FnMut(&'a Body)) {
        let area = |mover: &Mover| mover.bounds().grown(Vec2::splat(margin as f32));
        let stretches = (mover.delta.truncate().abs().min_element() / STRETCH).min(self.gridded as f64 / 16.0) as usize;
        if stretches < 2 {
            return self.near(&area(mover), space, visit);
        }
        let delta = mover.delta / stretches as f64;
        let mut found = Vec::new();
        for stretch in 0..stretches {
            let part = Mover { from: mover.from + delta * stretch as f64, delta, ..*mover };
            self.items(&area(&part), |item| found.push(item));
        }
        found.sort_unstable();
        found.dedup();
        for item in found {
            if let Some(body) = self.current(item, space) {
                visit(body);
            }
        }
    }
}
