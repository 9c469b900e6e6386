//! A copy of what collision needs to know of one entity, and the tests between such copies.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec2, Vec3};
use reprise_geometry::{Bounds, Depth, Impact, Mover, Shape, gap, orientation, sweep, tolerance};

use crate::character::{CharacterState, Leg, skin};
use crate::entities::{Before, Entities, FormId};
use crate::{Collider, Form, Handle, KindId, Pose};

/// The components that a [`Body`] is made from.
pub(crate) type BodyParts<'a> = (&'a FormId, &'a Before, &'a Pose, Option<&'a CharacterState>);

#[derive(Clone, Debug)]
pub(crate) struct Body {
    pub handle: Handle,
    pub revision: u32,
    pub kind: KindId,
    form: u32,
    is_flat: bool,
    is_at_rest: bool,
    from: Vec3,
    to: Vec3,
    from_angle: f32,
    to_angle: f32,
    /// The sine and cosine of `from_angle`, which cost more than most tests.
    facing: DVec2,
    legs: Range<u32>,
}

/// One convex part of a body, in motion.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub mover: Mover<'a>,
    pub one_way: bool,
}

/// When two bodies meet, and where each is then.
pub(crate) struct Meeting {
    pub impact: Impact,
    pub places: [DVec3; 2],
}

/// What bodies point into.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub entities: &'a Entities,
    pub legs: &'a [Leg],
}

impl Body {
    /// `None` if it has no collider.
    #[inline(always)]
    pub fn new(handle: Handle, (form, before, pose, character): BodyParts, entities: &Entities) -> Option<Self> {
        let (from, to) = (before.0.pos, pose.pos);
        let facing = match entities.forms[form.0 as usize].collider.as_ref()? {
            Collider::Shape(shape) => shape.facing(before.0.angle),
            Collider::Tiles(_) => DVec2::X,
        };
        Some(Self {
            handle,
            revision: entities.slot(handle).revision,
            kind: entities.slot(handle).kind,
            form: form.0,
            is_flat: !entities.is_3d & (from.z == 0.0) & (to.z == 0.0),
            is_at_rest: false,
            from,
            to,
            from_angle: before.0.angle,
            to_angle: pose.angle,
            facing,
            legs: character.map_or(0..0, |character| character.legs.clone()),
        })
    }

    pub fn of(handle: Handle, entities: &Entities) -> Option<Self> {
        Self::new(handle, entities.ecs.query_one::<BodyParts>(entities.entity(handle)).get().ok()?, entities)
    }

    /// The body at rest where its motion ended, exactly as the next motion will find it.
    #[inline]
    pub fn at_rest(&self, space: Space) -> Self {
        let turned = space.form(self).shape().filter(|_| self.from_angle != self.to_angle);
        let facing = turned.map_or(self.facing, |shape| shape.facing(self.to_angle));
        let is_flat = !space.entities.is_3d & (self.to.z == 0.0);
        Self { is_flat, is_at_rest: true, from: self.to, from_angle: self.to_angle, facing, legs: 0..0, ..*self }
    }

    #[inline]
    pub fn delta(&self) -> DVec3 {
        self.to.as_dvec3() - self.from.as_dvec3()
    }

    /// A box around all that comes within `reach` of its straight path, with room for rounding.
    #[inline]
    fn bounds_within(&self, reach: f32) -> Bounds {
        Bounds::between(self.from.truncate(), self.to.truncate()).padded(reach)
    }
}

/// How near two forms must come to touch. A character rests level with a solid, and that must count.
#[inline]
pub(crate) fn margin(a: &Form, b: &Form, place: DVec3) -> f64 {
    if (a.character & b.solid) | (b.character & a.solid) { skin(place) } else { 0.0 }
}

impl<'a> Space<'a> {
    #[inline]
    pub fn form(&self, body: &Body) -> &'a Form {
        &self.entities.forms[body.form as usize]
    }

    #[inline]
    fn depth(&self, body: &Body) -> Option<Depth> {
        (!body.is_flat).then(|| {
            let tilt = self.entities.tilt(body.handle);
            let before = if body.is_at_rest { tilt.now } else { tilt.before };
            let rotations = [before.extend(body.from_angle), tilt.now.extend(body.to_angle)];
            Depth { rotations, from_above: self.entities.is_3d }
        })
    }

    /// A shape that moves as the body does.
    #[inline]
    pub fn mover<'s>(&self, body: &Body, shape: &'s Shape) -> Mover<'s> {
        let turn = if shape.is_round() { 0.0 } else { f64::from(body.to_angle) - f64::from(body.from_angle) };
        let (from, depth) = (body.from.as_dvec3(), self.depth(body));
        Mover { shape, from, delta: body.delta(), facing: body.facing, turn, depth }
    }

    /// How far a point fixed to the body goes in this motion.
    pub fn carry(&self, body: &Body, point: DVec3) -> DVec3 {
        let flat = [body.from_angle, body.to_angle].map(|angle| Vec3::Z * angle);
        let [from, to] = self.depth(body).map_or(flat, |depth| depth.rotations);
        let arm = point - body.from.as_dvec3();
        body.delta() + if from == to { DVec3::ZERO } else { orientation(to) * orientation(from).inverse() * arm - arm }
    }

    /// A box around all that it covers in this motion.
    #[inline(always)]
    pub fn bounds(&self, body: &Body) -> Bounds {
        let form = self.form(body);
        let round = form.shape().filter(|shape| shape.is_round() && !form.character && body.is_flat);
        round.map_or_else(|| self.bounds_of_any(body, form), |shape| body.bounds_within(shape.reach()))
    }

    fn bounds_of_any(&self, body: &Body, form: &'a Form) -> Bounds {
        match &form.collider {
            Some(Collider::Shape(shape)) if !form.character => self.mover(body, shape).bounds(),
            Some(Collider::Shape(shape)) => {
                let mut bounds = self.mover(body, shape).bounds();
                self.each_leg(body, shape, |leg, during| bounds = bounds.join(leg.frozen(during.end).bounds()));
                bounds.grown(Vec2::splat(2.0 * skin(body.from.as_dvec3()) as f32))
            }
            Some(Collider::Tiles(tiles)) => {
                let mut path = Bounds::between(body.from.truncate(), body.to.truncate());
                let mut extent = tiles.extent();
                if self.entities.is_3d {
                    (path.min.y, path.max.y) = (body.from.z.min(body.to.z), body.from.z.max(body.to.z));
                    (extent.min.y, extent.max.y) = (-tiles.half_depth(), tiles.half_depth());
                }
                Bounds { min: path.min + extent.min, max: path.max + extent.max }
            }
            None => Bounds::EMPTY,
        }
    }

    /// The straight stretches of its motion: one, unless it is a character that was deflected.
    #[inline]
    fn each_leg(&self, body: &Body, shape: &'a Shape, mut visit: impl FnMut(Mover<'a>, Range<f64>)) {
        let whole = self.mover(body, shape);
        if body.legs.is_empty() {
            return visit(whole, 0.0..1.0);
        }
        for leg in &self.legs[body.legs.start as usize..body.legs.end as usize] {
            visit(Mover { from: leg.from, delta: leg.delta, ..whole }, leg.during.clone());
        }
    }

    /// The convex parts of `body` that `other` may meet.
    #[inline]
    pub fn each_piece(&self, body: &Body, other: &Mover, visit: impl FnMut(Piece<'a>)) {
        self.each_piece_within(body, other, 0.0, visit);
    }

    /// The convex parts of `body` that `other` may come within `room` of.
    #[inline]
    pub fn each_piece_within(&self, body: &Body, other: &Mover, room: f32, mut visit: impl FnMut(Piece<'a>)) {
        reprise_guard::check_deadline();
        let form = self.form(body);
        match &form.collider {
            Some(Collider::Shape(shape)) => visit(Piece { mover: self.mover(body, shape), one_way: form.one_way }),
            Some(Collider::Tiles(tiles)) => {
                let (corner, delta) = (body.from.as_dvec3(), body.delta());
                let depth = other.depth.map(|depth| Depth { from_above: false, ..depth });
                let start = Mover { from: other.from - corner, delta: DVec3::ZERO, depth, ..*other };
                let depth = self.depth(body).map(|depth| Depth { rotations: [Vec3::ZERO; 2], ..depth });
                let area = start.bounds().grown(Vec2::splat(room + 2.0 * skin(other.from) as f32));
                tiles.along(area, (other.delta - delta).truncate().as_vec2(), |piece, origin| {
                    let mover = Mover {
                        shape: &piece.shape,
                        from: corner + origin.extend(0.0),
                        delta,
                        facing: DVec2::X,
                        turn: 0.0,
                        depth,
                    };
                    visit(Piece { mover, one_way: form.one_way || piece.one_way });
                });
            }
            None => {}
        }
    }

    /// The first meeting of two bodies in this motion. The normal points toward `a`.
    #[inline]
    pub fn meeting(&self, a: &Body, b: &Body) -> Option<Meeting> {
        let (form_a, form_b) = (self.form(a), self.form(b));
        let Some(shape_a) = form_a.shape() else {
            let Meeting { impact, places: [at_b, at_a] } = form_b.shape().and_then(|_| self.meeting(b, a))?;
            return Some(Meeting { impact: Impact { normal: -impact.normal, ..impact }, places: [at_a, at_b] });
        };
        let margin = margin(form_a, form_b, if form_a.character { a.from } else { b.from }.as_dvec3());
        let mut first: Option<Meeting> = None;
        self.each_leg(a, shape_a, |leg_a, during_a| {
            let mut test = |other: Mover, origin: Mover, during: Range<f64>| {
                let Some(impact) = sweep(&leg_a, &other, margin, during) else { return };
                if first.as_ref().is_none_or(|first| impact.time < first.impact.time) {
                    first = Some(Meeting { impact, places: [leg_a.at(impact.time), origin.at(impact.time)] });
                }
            };
            match form_b.shape() {
                Some(shape_b) => self.each_leg(b, shape_b, |leg_b, during_b| {
                    let during = during_a.start.max(during_b.start)..during_a.end.min(during_b.end);
                    if during.start <= during.end {
                        test(leg_b, leg_b, during);
                    }
                }),
                None => self.each_piece(b, &leg_a, |piece| test(piece.mover, self.mover(b, shape_a), during_a.clone())),
            }
        });
        first
    }

    /// Whether two bodies overlap or are level with each other at the start (0) or the end (1) of this motion.
    #[inline]
    pub fn in_contact(&self, a: &Body, b: &Body, time: f64) -> bool {
        let (a, b) = if self.form(a).shape().is_some() { (a, b) } else { (b, a) };
        let Some(shape) = self.form(a).shape() else { return false };
        let mover = self.mover(a, shape);
        let reach = margin(self.form(a), self.form(b), mover.from) + tolerance(mover.from);
        let mut touching = false;
        self.each_piece(b, &mover, |piece| touching = touching || gap(&mover, &piece.mover, time).distance <= reach);
        touching
    }
}
