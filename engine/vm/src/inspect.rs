//! What the developer overlay asks of a VM.

use glam::{Vec2, Vec3, vec4};
use reprise_geometry::{Mover, Outline, Shape};
use reprise_luau::{Lua, Table, Typed, Value};
use reprise_scene::{Brush, Color, Spot, Stance, Volume};
use reprise_script::{Host, Identity, Profile, identify, show, sorted_entries};
use reprise_sim::{EntityId, Filter};
use reprise_snapshot::is_name;
use rustc_hash::FxHashSet;

use crate::vm::{TICK_SECONDS, Vm};

/// Above all that a game draws.
const DEBUG_LAYER: f32 = 2e9;
/// No more of one table's entries are listed.
const MAX_FIELDS: usize = 200;
/// A longer string is not shown whole, and so cannot be typed over.
const MAX_EDITED_BYTES: usize = 200;

/// An entity, or a table that it leads to, for the developer's eyes.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// The entity's kind.
    pub kind: String,
    /// The first fields.
    pub fields: Vec<Field>,
    /// How many more there are.
    pub more: usize,
}

/// One entry of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its key, as a name or in brackets.
    pub name: String,
    /// Its value, as it would be typed.
    pub value: String,
    /// The Lua expression that stands for it, unless a key on the way cannot be typed.
    pub access: Option<String>,
    /// Whether it is a table, which can be inspected in turn.
    pub is_table: bool,
    /// Whether [`Self::value`] is all of it, so that it can be typed over.
    pub is_whole: bool,
}

type Entry<'l> = (Value<'l>, Value<'l>);

/// The core fields, its own, and those of its kind that are no functions.
fn entity_entries<'l>(lua: &'l Lua, host: &Host, table: Table<'l>, entity: Identity) -> Vec<Entry<'l>> {
    let turns = if host.config.is_3d() { ["rotation", "angular_vel"] } else { ["angle", "spin"] };
    let core = ["pos", "vel"].into_iter().chain(turns).map(|name| lua.str(name));
    let mut seen = FxHashSet::from_iter(["touch", "untouch", "state", "is"].map(str::as_bytes));
    let mut entries = Vec::new();
    for name in core.chain(host.entities.field_names(lua, table, entity)) {
        let value = host.entities.field(lua, table, name);
        if seen.insert(name.bytes()) && value.function().is_none() {
            entries.push((name.into(), value));
        }
    }
    entries
}

fn entries<'l>(lua: &'l Lua, host: &Host, table: Table<'l>) -> Vec<Entry<'l>> {
    match identify(table.into()) {
        Some(entity) => entity_entries(lua, host, table, entity),
        None => sorted_entries(lua, table),
    }
}

/// Whether [`show`] gives Lua for just that value.
fn can_be_typed(value: Value) -> bool {
    let is_plain = |bytes: &[u8]| str::from_utf8(bytes).is_ok_and(|text| !text.contains(char::is_control));
    match value.typed() {
        Typed::Nil | Typed::Bool(_) | Typed::Vector(_) => true,
        Typed::Number(number) => number.is_finite(),
        Typed::Str(text) => text.bytes().len() <= MAX_EDITED_BYTES && is_plain(text.bytes()),
        _ => identify(value).is_some(),
    }
}

/// `owner` is the expression for the table that holds the entry.
fn field(lua: &Lua, (key, value): Entry, owner: Option<&str>) -> Field {
    let (name, separator) = match key.str().map(|name| name.text()).filter(|name| is_name(name)) {
        Some(name) => (name.into_owned(), "."),
        None => (format!("[{}]", show(lua, key, 0)), ""),
    };
    Field {
        access: owner.filter(|_| can_be_typed(key)).map(|owner| format!("{owner}{separator}{name}")),
        name,
        value: show(lua, value, 1),
        is_table: value.table().is_some(),
        is_whole: can_be_typed(value),
    }
}

impl Vm {
    /// Where a living entity is.
    pub fn position(&self, id: EntityId) -> Option<Vec3> {
        let world = &mut *self.host().entities.world_mut();
        world.find(id).map(|handle| world.pose(handle).pos)
    }

    /// The entity at a point of the view: the smallest whose shape is there, or else the nearest within `reach`.
    pub fn pick(&self, point: Vec2, reach: f32) -> Option<EntityId> {
        let (viewpoint, view) = (self.host().camera.viewpoint(), self.settings().view);
        let world = &mut *self.host().entities.world_mut();
        let under = match viewpoint.lens {
            Some(lens) => {
                let (ray, tip) = ([lens.eye(), lens.eye() + lens.ray(point, view) * 1e3], Shape::point());
                let hit = world.cast(&Mover::between(&tip, ray, [Vec3::ZERO; 2], true), &Filter::Any, None);
                Vec::from_iter(hit.map(|hit| hit.entity))
            }
            None => {
                let tip = Shape::new(&Outline::Circle(reach / viewpoint.zoom / 4.0)).ok()?;
                world.overlap(&tip, viewpoint.to_world(point, view, 0.0), Vec3::ZERO, &Filter::Any)
            }
        };
        let every = world.all(&world.kinds_in(&Filter::Any));
        let ranked = every.into_iter().filter_map(|handle| {
            let distance = viewpoint.to_view(world.pose(handle).pos, view).truncate().distance(point);
            let is_under = under.binary_search(&handle).is_ok();
            // In 3D, what the ray meets hides whatever else is near.
            let hides = is_under && viewpoint.lens.is_some() && distance <= 2.0 * reach;
            (distance <= reach || is_under).then_some((if hides { 0.0 } else { distance }, handle.id))
        });
        ranked.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// The fields of a living entity, or of a table in it. `path` leads there by the place of a field at each level.
    pub fn inspect(&mut self, id: EntityId, path: &[usize]) -> Option<Inspection> {
        let handle = self.host().entities.world().find(id)?;
        let inspect = |lua: &Lua, host: &Host| {
            let (mut table, mut access) = (host.entities.table(lua, handle), Some(format!("world.get({})", id.0)));
            for place in path {
                let entry = *entries(lua, host, table).get(*place)?;
                (table, access) = (entry.1.table()?, field(lua, entry, access.as_deref()).access);
            }
            let all = entries(lua, host, table);
            Some(Inspection {
                kind: host.kinds.get(host.entities.kind_of(handle)).name.to_string(),
                fields: all.iter().take(MAX_FIELDS).map(|entry| field(lua, *entry, access.as_deref())).collect(),
                more: all.len().saturating_sub(MAX_FIELDS),
            })
        };
        self.look(TICK_SECONDS, |lua, host| Ok(inspect(lua, host))).ok()?
    }

    /// Adds every collision shape in sight to the draw list, over what [`Self::draw`] put there.
    pub fn draw_colliders(&self) {
        let (world, stage) = (&mut *self.host().entities.world_mut(), &mut *self.host().context.stage.borrow_mut());
        let color = |solid| Color(if solid { vec4(1.0, 0.75, 0.2, 0.9) } else { vec4(0.3, 1.0, 0.5, 0.9) });
        if world.is_3d() {
            let volume = Volume { glow: 0.6, scale: Vec3::splat(1.004), ..Volume::default() };
            for handle in world.all(&world.kinds_in(&Filter::Any)) {
                let drawable = world.drawable(handle);
                let stance = Stance::new([drawable.before.pos, drawable.pose.pos], world.rotations(handle));
                let form = world.form(handle);
                if let Some(shape) = form.shape() {
                    let brush = Brush { color: color(form.solid), alpha: 0.35, ..Brush::default() };
                    stage.solid(&brush, stance, shape, &volume);
                }
            }
        } else {
            world.each_shape_in(&stage.list.visible(1.0), |shape, drawable, solid| {
                let brush = Brush { color: color(solid), stroke: 1.5, layer: DEBUG_LAYER, ..Brush::default() };
                stage.list.shape(&brush, Spot::of(&drawable), shape);
            });
        }
        stage.list.finish();
    }

    /// Starts or stops measuring, and returns what was measured since the last call.
    pub fn profile(&self, on: bool) -> Option<Profile> {
        self.host().profile(on)
    }
}
