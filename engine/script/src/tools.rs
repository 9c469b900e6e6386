//! What the developer overlay asks of a VM.

use glam::{Vec2, Vec3};
use reprise_geometry::{Mover, Outline, Shape};
use reprise_scene::{Brush, Color, Spot, Stance, Volume};
use reprise_sim::{EntityId, Filter};
use rustc_hash::FxHashSet;

use crate::describe::{is_name, show};
use crate::entity::OVERRIDES;
use crate::host::{Host, Phase};
use crate::luau::{Lua, Table};
use crate::modules::Realm;
use crate::program::GAME;
use crate::syntax::Chunk;
use crate::vm::TICK_SECONDS;
use crate::{Failure, Profile, Vm};

/// Above all that a game draws.
const DEBUG_LAYER: f32 = 2e9;

/// One entity, for the developer's eyes.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// Its kind.
    pub kind: String,
    /// Each field's name and value, the value as it would be typed.
    pub fields: Vec<(String, String)>,
}

impl Vm {
    /// Runs a line of Lua with the game's globals. Returns the values of an expression, as they would be typed.
    pub fn evaluate(&mut self, source: &str) -> Result<String, Failure> {
        let chunk = Chunk::new(&format!("return {source}")).or_else(|_| Chunk::new(source))?;
        self.change(TICK_SECONDS, |lua, host| {
            lua.push(host.globals_of(lua, GAME));
            let main = host.load_chunk(lua, (GAME, "[console]"), Realm::Guest, chunk.into());
            lua.push(main.get(lua));
            lua.call(0, None);
            let shown = (1..=lua.height()).map(|place| show(lua, lua.arg(place), 3)).collect::<Vec<_>>().join(", ");
            host.settle_between_ticks(lua).map(|()| shown)
        })
    }

    /// Where a living entity is.
    pub fn position(&self, id: EntityId) -> Option<Vec3> {
        let world = &mut *self.host().world.borrow_mut();
        world.find(id).map(|handle| world.pose(handle).pos)
    }

    /// The entity at a point of the view: the smallest whose shape is there, or else the nearest within `reach`.
    pub fn pick(&self, point: Vec2, reach: f32) -> Option<EntityId> {
        let (viewpoint, view) = (self.host().viewpoint(), self.settings().view);
        let world = &mut *self.host().world.borrow_mut();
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

    /// The fields of a living entity: the core ones, its own, and its kind's that are no functions.
    pub fn inspect(&mut self, id: EntityId) -> Option<Inspection> {
        let handle = self.host().world.borrow().find(id)?;
        let look = |lua: &mut Lua, host: &Host| {
            let (table, kind) = (host.entity(lua, handle), host.world.borrow().kind_of(handle));
            let (kind, inherited) =
                { (host.kinds.borrow().get(kind).name.to_string(), host.kinds.borrow().get(kind).table.table(lua)) };
            let holders = [Some(table), table.get_secret(OVERRIDES).table(), Some(inherited)];
            let named = holders.into_iter().flatten().flat_map(Table::named).map(|(name, _)| name);
            let mut seen = FxHashSet::from_iter(["touch", "untouch", "state", "is"].map(str::as_bytes));
            let turns = if host.is_3d() { ["rotation", "angular_vel"] } else { ["angle", "spin"] };
            let names = ["pos", "vel"].into_iter().chain(turns).map(|name| lua.str(name)).chain(named);
            let values = names
                .filter(|name| is_name(&name.text()) && seen.insert(name.bytes()))
                .map(|name| (name, host.field(lua, table, name)));
            let fields = values
                .filter(|(_, value)| value.function().is_none())
                .map(|(name, value)| (name.text().into(), show(lua, value, 2)));
            Ok(Inspection { kind, fields: fields.collect() })
        };
        self.enter(Phase::Drawing, TICK_SECONDS, look).ok()
    }

    /// Adds every collision shape in sight to the draw list, over what [`Self::draw`] put there.
    pub fn draw_colliders(&self) {
        let (world, stage) = (&mut *self.host().world.borrow_mut(), &mut *self.host().stage.borrow_mut());
        let color = |solid| Color(if solid { glam::vec4(1.0, 0.75, 0.2, 0.9) } else { glam::vec4(0.3, 1.0, 0.5, 0.9) });
        if world.is_3d() {
            let volume = Volume { glow: 0.6, scale: Vec3::splat(1.004), ..Volume::default() };
            for handle in world.all(&world.kinds_in(&Filter::Any)) {
                let seen = world.drawable(handle);
                let (stance, form) =
                    (Stance::new([seen.before.pos, seen.pose.pos], world.rotations(handle)), world.form(handle));
                let brush = Brush { color: color(form.solid), alpha: 0.35, ..Brush::default() };
                form.shape().inspect(|shape| stage.solid(&brush, stance, shape, &volume));
            }
            return stage.list.finish();
        }
        let seen = stage.list.visible(1.0);
        world.each_shape_in(&seen, |shape, drawable, solid| {
            stage.list.shape(
                &Brush { color: color(solid), stroke: 1.5, layer: DEBUG_LAYER, ..Brush::default() },
                Spot::of(&drawable),
                shape,
            );
        });
        stage.list.finish();
    }

    /// Starts or stops measuring, and returns what was measured since the last call.
    pub fn profile(&self, on: bool) -> Option<Profile> {
        self.host().profile.replace(on.then(Profile::default))
    }
}
