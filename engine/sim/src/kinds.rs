//! What the simulation knows of each kind: its form, its ancestors, and which kinds it wants to touch.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use reprise_geometry::Shape;
use serde::{Deserialize, Serialize};

use crate::{Tick, Tiles};

/// A kind's place in the order of definition.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Pod, Zeroable)]
pub struct KindId(pub u16);

impl KindId {
    /// For indexing a list that has an entry for each kind.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What an entity collides as.
#[derive(Clone, Debug)]
pub enum Collider {
    /// One convex shape.
    Shape(Shape),
    /// A grid of shapes whose top left corner is the entity's position. It does not turn.
    Tiles(Arc<Tiles>),
}

/// The physical fields of a kind, or of an entity that overrides some of them.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// `None` touches nothing, and no query finds it.
    pub collider: Option<Collider>,
    /// Stops characters and, by default, trajectories.
    pub solid: bool,
    /// A solid that stops characters only from above.
    pub one_way: bool,
    /// Stops at solids and slides along them.
    pub character: bool,
    /// Tumbles, unless it is kinematic.
    pub rigid: bool,
    /// A rigid body that only its own velocity moves.
    pub kinematic: bool,
    /// How it behaves as a rigid body, or under one.
    pub material: Material,
    /// Acceleration, per second squared.
    pub gravity: Vec3,
    /// The rate at which speed decays, per second.
    pub drag: f32,
}

/// What rigid contacts depend on.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// Above 0.
    pub mass: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The share of its speed that it keeps in a rebound.
    pub bounce: f32,
    /// The rate at which its turning decays, per second.
    pub spin_drag: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { mass: 1.0, friction: 0.5, bounce: 0.0, spin_drag: 0.0 }
    }
}

impl Form {
    /// Whether contacts move it.
    pub fn tumbles(&self) -> bool {
        self.rigid && !self.kinematic && self.shape().is_some()
    }

    /// The collider, if it is a single shape.
    #[inline]
    pub fn shape(&self) -> Option<&Shape> {
        match &self.collider {
            Some(Collider::Shape(shape)) => Some(shape),
            _ => None,
        }
    }
}

/// One kind, with inheritance already resolved.
#[derive(Clone, Debug, Default)]
pub struct KindSpec {
    /// The form that its entities start with.
    pub form: Form,
    /// How many ticks its entities last.
    pub lifetime: Option<Tick>,
    /// Opaque to the simulation: how it is drawn, with 0 for not at all.
    pub look: u32,
    /// The kind itself and all that it inherits from, the most specific first.
    pub lineage: Vec<KindId>,
    /// The kinds for which it has a `touch` or `untouch` handler.
    pub listens: Vec<KindId>,
    /// Whether it has any `untouch` handler.
    pub hears_parting: bool,
}

/// Every kind of a game, and how they relate.
#[derive(Default)]
pub struct Kinds {
    /// Whether the world is 3D, in metres with y up.
    pub is_3d: bool,
    specs: Vec<KindSpec>,
    families: Vec<Vec<KindId>>,
    partners: Vec<Vec<KindId>>,
}

impl Kinds {
    /// Works out descendants and the pairs whose contacts someone listens for.
    pub fn new(specs: Vec<KindSpec>) -> Self {
        let ids = || (0..specs.len()).map(|index| KindId(index as u16));
        let mut families = vec![Vec::new(); specs.len()];
        for kind in ids() {
            for ancestor in &specs[kind.index()].lineage {
                families[ancestor.index()].push(kind);
            }
        }
        let mut partners = vec![Vec::new(); specs.len()];
        for kind in ids() {
            for &other in specs[kind.index()].listens.iter().flat_map(|named| &families[named.index()]) {
                reprise_guard::check_deadline();
                partners[kind.index()].push(other);
                partners[other.index()].push(kind);
            }
        }
        for list in &mut partners {
            list.sort_unstable();
            list.dedup();
        }
        Self { is_3d: false, specs, families, partners }
    }

    /// Every kind, in order of definition.
    pub fn ids(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.specs.len()).map(|index| KindId(index as u16))
    }

    /// What was given for `kind`.
    #[inline]
    pub fn spec(&self, kind: KindId) -> &KindSpec {
        &self.specs[kind.index()]
    }

    /// `kind` and its descendants, in order.
    pub fn family(&self, kind: KindId) -> &[KindId] {
        &self.families[kind.index()]
    }

    /// Whether `kind` is `ancestor` or descends from it.
    pub fn is(&self, kind: KindId, ancestor: KindId) -> bool {
        self.spec(kind).lineage.contains(&ancestor)
    }

    /// The kinds whose contact with `kind` either side listens for, in order.
    pub(crate) fn partners(&self, kind: KindId) -> &[KindId] {
        &self.partners[kind.index()]
    }
}
