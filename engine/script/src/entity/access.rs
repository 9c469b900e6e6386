//! Reading and writing the fields that an entity's table does not hold.

use glam::Vec3;
use reprise_packages::Problem;
use reprise_sim::{Form, Handle};

use super::{Identity, OVERRIDES, identify, is_core_field, is_turn_field};
use crate::arguments::{Checked, Named};
use crate::fields::{FILE_FIELDS, Field, set_form};
use crate::host::Host;
use crate::luau::{Lua, Outcome, Seen, Str, Table, Value};
use crate::modules::set_global;
use crate::program::PackageId;

/// A shape or a tile layer that was made by hand becomes a frozen copy. The engine reads it once now and again at each
/// restore, and must find the same.
fn unchanging<'l>(Named { lua, name, value }: Named<'l>) -> Value<'l> {
    let Some(table) = value.table().filter(|_| name == "shape" || name == "sprite") else { return value };
    let points = table.field(lua, "points").table().filter(|points| !points.is_frozen());
    if table.is_frozen() && points.is_none() {
        return value;
    }
    let copy = lua.table(0, 0);
    for (name, part) in table.named() {
        copy.set(lua, name, part);
    }
    if let Some(points) = points {
        copy.set(lua, lua.str("points"), lua.list(Vec::from_iter(points.items()).into_iter()).set_frozen(lua, true));
    }
    copy.set_frozen(lua, true).into()
}

impl Host {
    /// A field of an entity, as `entity[name]` gives it.
    #[inline]
    pub fn field<'l>(&self, lua: &'l Lua, table: Table<'l>, name: Str<'l>) -> Value<'l> {
        table
            .get_str(name)
            .or_else(|| identify(table.into()).map_or(Value::NIL, |entity| self.absent_field(lua, table, entity, name)))
    }

    #[inline]
    pub fn absent_field<'l>(
        &self,
        lua: &'l Lua,
        table: Table<'l>,
        Identity { handle, kind }: Identity,
        name: Str<'l>,
    ) -> Value<'l> {
        let mut world = self.world.borrow_mut();
        let exists = world.exists(handle);
        match name.bytes() {
            b"pos" if exists => return world.pose(handle).pos.into(),
            b"vel" if exists => return world.velocity(handle).vel.into(),
            b"angle" if exists => return world.pose(handle).angle.into(),
            b"spin" if exists => return world.velocity(handle).spin.into(),
            b"pos" | b"vel" => return Vec3::ZERO.into(),
            b"angle" | b"spin" => return 0.0.into(),
            b"rotation" if exists && world.is_3d() => return world.rotations(handle)[1].into(),
            b"angular_vel" if exists && world.is_3d() => return world.angular_vel(handle).into(),
            // A kind's `is` is its list of parents.
            b"is" => return self.known.methods.table(lua).get_str(name),
            b"id" => return (handle.id.0 as f64).into(),
            b"alive" => return world.alive(handle).into(),
            _ => {}
        }
        let kinds = self.kinds.borrow();
        let own = table.get_secret(OVERRIDES).table().map_or(Value::NIL, |overrides| overrides.get_str(name));
        let found =
            own.or_else(|| kinds.all.get(kind.index()).map_or(Value::NIL, |kind| kind.table.table(lua).get_str(name)));
        let other = match name.bytes() {
            b"grounded" if exists && world.form(handle).character => return world.grounded(handle).into(),
            _ if !found.is_nil() => return found,
            b"kind" => return kinds.all.get(kind.index()).map(|kind| lua.str(&*kind.name)).into(),
            // Elsewhere these are likely names for a script's own fields.
            b"impulse" | b"force" | b"torque" if exists && !world.form(handle).rigid => return Value::NIL,
            b"ground" if exists => world.ground(handle),
            b"parent" if exists => world.parent(handle),
            _ => return self.known.methods.table(lua).get_str(name),
        };
        drop(world);
        other.map(|other| self.entity(lua, other)).into()
    }

    /// Gives a stored entity its own value of an engine field, or with `nil`, its kind's again.
    pub fn set_override<'l>(
        &self,
        table: Table<'l>,
        entity: Identity,
        field: Field,
        given: Named<'l>,
        author: PackageId,
    ) -> Checked<()> {
        let given = Named { value: unchanging(given), ..given };
        if given.value.is_nil() {
            self.apply_inherited(entity, field, given)?;
        } else {
            self.apply_override(entity, field, given, author)?;
        }
        self.keep_override(table, given, author);
        Ok(())
    }

    fn apply_inherited(&self, entity: Identity, field: Field, given: Named) -> Checked<()> {
        let (lua, kinds) = (given.lua, self.kinds.borrow());
        let kind = kinds.get(entity.kind);
        if given.name == "shape" {
            // As it was read while loading, whatever has become of its table since.
            let own = self.world.borrow_mut().form(entity.handle).clone();
            return self.set_form(lua, entity.handle, Form { collider: kind.resolved.form.collider.clone(), ..own });
        }
        let inherited = Named { value: kind.table.table(lua).field(lua, given.name), ..given };
        self.apply_override(entity, field, inherited, kind.author_of(given.name).package)
    }

    /// Records an override without acting on it.
    pub fn keep_override<'l>(&self, table: Table<'l>, given: Named<'l>, author: PackageId) {
        let lua = given.lua;
        let overrides = table.get_secret(OVERRIDES).table().unwrap_or_else(|| lua.table(0, 2));
        table.set(lua, OVERRIDES, overrides);
        overrides.set(lua, lua.str(given.name), given.value);
        if let Some(place) = FILE_FIELDS.iter().position(|name| *name == given.name) {
            overrides.set(
                lua,
                -1.0 - place as f64,
                given.value.str().map(|_| lua.str(self.program.package(author).id())),
            );
        }
    }

    /// Acts on an override without recording it. With `nil`, the field is as if nobody had set it.
    pub fn apply_override(
        &self,
        Identity { handle, kind }: Identity,
        field: Field,
        given: Named,
        author: PackageId,
    ) -> Checked<()> {
        let (lua, kinds) = (given.lua, self.kinds.borrow());
        match field {
            Field::Form(_) => {
                let mut form = self.world.borrow_mut().form(handle).clone();
                set_form(&mut form, given, self)?;
                self.set_form(lua, handle, form)?;
            }
            Field::Look(_) => self.entities.with_extra(handle, |extra| {
                let inherited = || Box::new((kinds.get(kind).resolved.appearance.clone(), 0));
                let (appearance, number) = &mut **extra.appearance.get_or_insert_with(inherited);
                appearance.set(given, self, author)?;
                let mut looks = self.looks.borrow_mut();
                looks.remove(*number);
                *number = appearance.look().map_or(0, |look| looks.add(look));
                self.world.borrow_mut().set_look(handle, *number);
                Checked::Ok(())
            })?,
            Field::Lifetime => self.world.borrow_mut().set_lifetime(handle, given.unless_off(Named::ticks)?),
            Field::Update => {
                let update = given.unless_off(Named::function)?.filter(|_| self.world.borrow().alive(handle));
                self.updates.set(lua, handle, update.map(|update| (self.entity(lua, handle), update)));
            }
            Field::Draw => {
                given.unless_off(Named::function)?;
                self.entities.drawing.borrow_mut().insert(handle);
            }
        }
        Ok(())
    }

    pub(super) fn set_core_field(&self, handle: Handle, given: Named) -> Checked<()> {
        let mut world = self.world.borrow_mut();
        match given.name {
            "pos" => drop(
                Some(given.vector()?)
                    .filter(|pos| *pos != world.pose(handle).pos)
                    .map(|pos| world.teleport(handle, pos)),
            ),
            "angle" => drop(
                Some(given.real()?)
                    .filter(|angle| *angle != world.pose(handle).angle)
                    .map(|angle| world.turn_to(handle, angle)),
            ),
            "rotation" if given.vector()? == world.rotations(handle)[1] => {}
            "rotation" => world.rotate_to(handle, given.vector()?),
            "angular_vel" => world.set_angular_vel(handle, given.vector()?),
            "vel" => world.velocity(handle).vel = given.vector()?,
            _ => world.velocity(handle).spin = given.real()?,
        }
        Ok(())
    }

    /// Refuses a field that no script may set on an entity.
    pub fn check_settable(&self, handle: Handle, given: Named) -> Checked<()> {
        let world = &mut *self.world.borrow_mut();
        let help = match given.name {
            "id" => "the engine numbers entities; keep your own number under another name",
            "alive" => "call :remove() to remove it",
            "touch" | "untouch" if given.value.table().is_some() => "these handlers belong to a kind",
            "grounded" if world.exists(handle) && world.form(handle).character => {
                "motion sets it; to leave the ground, set vel"
            }
            _ => return Ok(()),
        };
        Err(Problem::new(format!("an entity's {} cannot be set", given.name)).help(help.to_string()))
    }

    /// Does `entity[key] = value` for a key that its table does not hold.
    fn set_absent_field<'l>(
        &self,
        lua: &'l Lua,
        table: Table<'l>,
        entity: Identity,
        key: Value<'l>,
        value: Value<'l>,
    ) -> Checked<()> {
        self.may_change("setting an entity's field")?;
        let name = key.str().and_then(|name| str::from_utf8(name.bytes()).ok()).unwrap_or_default();
        let (given, exists) = (Named { lua, name, value }, self.world.borrow().exists(entity.handle));
        if (is_core_field(name.as_bytes()) || (is_turn_field(name.as_bytes()) && self.is_3d())) && exists {
            return self.set_core_field(entity.handle, given);
        }
        match self.engine_field(name) {
            Some(field) if exists => self.set_override(table, entity, field, given, self.author(lua)),
            _ => self.check_settable(entity.handle, given).map(|()| table.set(lua, key, value)),
        }
    }
}

pub(crate) fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let (Some(table), Some(entity)) = (lua.arg(1).table(), identify(lua.arg(1))) else { return lua.give(Value::NIL) };
    lua.give(match lua.arg(2).str() {
        Some(name) => host.absent_field(lua, table, entity, name),
        None => host
            .kinds
            .borrow()
            .all
            .get(entity.kind.index())
            .map_or(Value::NIL, |kind| kind.table.table(lua).get(lua.arg(2))),
    })
}

pub(crate) fn new_index(lua: &mut Lua, host: &Host) -> Outcome {
    let this = lua.named(1, "self");
    host.set_absent_field(lua, this.table()?, this.entity()?, lua.arg(2), lua.arg(3))?;
    Ok(0)
}

pub(crate) fn to_string(lua: &mut Lua, host: &Host) -> Outcome {
    let (entity, kinds) = (lua.named(1, "self").entity()?, host.kinds.borrow());
    lua.give(lua.str(format!(
        "{}#{}",
        kinds.all.get(entity.kind.index()).map_or("entity", |kind| &kind.name),
        entity.handle.id.0
    )))
}

fn is_core_key(table: Value, key: Value) -> bool {
    key.str().is_some_and(|name| is_core_field(name.bytes())) && identify(table).is_some()
}

/// `rawget`, to which an entity has no core fields, mirrored or not.
pub(crate) fn raw_get(lua: &mut Lua, _: &Host) -> Outcome {
    let table = lua.named(1, "the first argument of rawget").table()?;
    lua.give(if is_core_key(lua.arg(1), lua.arg(2)) { Value::NIL } else { table.get(lua.arg(2)) })
}

/// `rawset`, which cannot get around the engine on an entity or a package's globals.
pub(crate) fn raw_set(lua: &mut Lua, host: &Host) -> Outcome {
    let (table, key, value) = (lua.named(1, "the first argument of rawset").table()?, lua.arg(2), lua.arg(3));
    if table.is_frozen() || matches!(key.see(), Seen::Nil) {
        return Err(Problem::new(if table.is_frozen() {
            "attempt to modify a readonly table"
        } else {
            "table index is nil"
        }));
    }
    match identify(table.into()).filter(|_| table.get(key).is_nil()) {
        Some(entity) => host.set_absent_field(lua, table, entity, key, value)?,
        None if table.metatable().is_some() && table.metatable() == host.internal(lua, "globals").table() => {
            set_global(lua, table, key, value)?
        }
        None => table.set(lua, key, value),
    }
    lua.give(table)
}
