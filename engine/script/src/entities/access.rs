//! Reading and writing the fields that an entity's table does not hold.

use glam::Vec3;
use reprise_luau::{Lua, Str, Table, Value};
use reprise_packages::Problem;
use reprise_program::PackageId;
use reprise_sim::{Form, Handle};

use super::{Entities, OwnLook};
use crate::kinds::{FILE_FIELDS, Field, set_form};
use crate::values::{Checked, Identity, Named, OVERRIDES, identify, is_core_field};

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
        copy.set_field(lua, "points", lua.list(Vec::from_iter(points.items()).into_iter()).frozen(lua));
    }
    copy.frozen(lua).into()
}

/// A key as the name of a field. One that is no text is none of the engine's.
pub(super) fn field_name(key: Value<'_>) -> &str {
    key.str().and_then(|name| str::from_utf8(name.bytes()).ok()).unwrap_or_default()
}

impl Entities {
    /// A field of an entity, as `entity[name]` gives it.
    #[inline]
    pub fn field<'l>(&self, lua: &'l Lua, table: Table<'l>, name: Str<'l>) -> Value<'l> {
        let absent = || identify(table.into()).map_or(Value::NIL, |entity| self.absent_field(lua, table, entity, name));
        table.get_str(name).or_else(absent)
    }

    /// `entity[key]` for a key that its table does not hold.
    #[inline]
    pub fn get_absent<'l>(&self, lua: &'l Lua, table: Table<'l>, entity: Identity, key: Value<'l>) -> Value<'l> {
        match key.str() {
            Some(name) => self.absent_field(lua, table, entity, name),
            None => self.kinds.try_get(entity.kind).map_or(Value::NIL, |kind| kind.table.table(lua).get(key)),
        }
    }

    /// The names of its own fields, of those that it overrides and of its kind's, in that order. Some may repeat.
    pub fn field_names<'l>(&self, lua: &'l Lua, table: Table<'l>, entity: Identity) -> Vec<Str<'l>> {
        let inherited = self.kinds.try_get(entity.kind).map(|kind| kind.table.table(lua));
        let holders = [Some(table), table.get_secret(OVERRIDES).table(), inherited];
        holders.into_iter().flatten().flat_map(Table::named).map(|(name, _)| name).collect()
    }

    #[inline]
    pub(super) fn absent_field<'l>(
        &self,
        lua: &'l Lua,
        table: Table<'l>,
        entity: Identity,
        name: Str<'l>,
    ) -> Value<'l> {
        let (handle, mut world) = (entity.handle, self.world_mut());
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
            b"is" => return self.methods(lua).get_str(name),
            b"id" => return (handle.id.0 as f64).into(),
            b"alive" => return world.alive(handle).into(),
            _ => {}
        }
        let kind = self.kinds.try_get(entity.kind);
        let own = table.get_secret(OVERRIDES).table().map_or(Value::NIL, |overrides| overrides.get_str(name));
        let found = own.or_else(|| kind.as_ref().map_or(Value::NIL, |kind| kind.table.table(lua).get_str(name)));
        let other = match name.bytes() {
            b"grounded" if exists && world.form(handle).character => return world.grounded(handle).into(),
            _ if !found.is_nil() => return found,
            b"kind" => return kind.map(|kind| lua.str(&*kind.name)).into(),
            // Elsewhere these are likely names for a script's own fields.
            b"impulse" | b"force" | b"torque" if exists && !world.form(handle).rigid => return Value::NIL,
            b"ground" if exists => world.ground(handle),
            b"parent" if exists => world.parent(handle),
            _ => return self.methods(lua).get_str(name),
        };
        drop(world);
        other.map(|other| self.table(lua, other)).into()
    }

    /// Does `entity[key] = value` for a key that its table does not hold.
    pub fn set_absent<'l>(
        &self,
        lua: &'l Lua,
        table: Table<'l>,
        entity: Identity,
        (key, value): (Value<'l>, Value<'l>),
    ) -> Checked<()> {
        self.context.may_change("setting an entity's field")?;
        let given = Named { lua, name: field_name(key), value };
        let exists = self.world().exists(entity.handle);
        if exists && (is_core_field(given.name.as_bytes()) || self.is_turn_field(given.name)) {
            return self.set_core_field(entity.handle, given);
        }
        if exists && let Some(field) = self.kinds.engine_field(given.name) {
            return self.set_override(table, entity, field, given, self.context.author(lua));
        }
        self.check_settable(entity.handle, given)?;
        table.set(lua, key, value);
        Ok(())
    }

    /// Whether a field is one of the two that, in 3D, say how an entity is turned.
    #[inline]
    pub(super) fn is_turn_field(&self, name: &str) -> bool {
        matches!(name, "rotation" | "angular_vel") && self.world().is_3d()
    }

    pub(super) fn set_core_field(&self, handle: Handle, given: Named) -> Checked<()> {
        let mut world = self.world_mut();
        // Writing the same place or turn back is no teleport, and keeps this tick's contacts.
        match given.name {
            "pos" => {
                let pos = given.vector()?;
                if pos != world.pose(handle).pos {
                    world.teleport(handle, pos);
                }
            }
            "angle" => {
                let angle = given.real()?;
                if angle != world.pose(handle).angle {
                    world.turn_to(handle, angle);
                }
            }
            "rotation" => {
                let rotation = given.vector()?;
                if rotation != world.rotations(handle)[1] {
                    world.rotate_to(handle, rotation);
                }
            }
            "angular_vel" => world.set_angular_vel(handle, given.vector()?),
            "vel" => world.velocity(handle).vel = given.vector()?,
            _ => world.velocity(handle).spin = given.real()?,
        }
        Ok(())
    }

    /// Refuses a field that no script may set on an entity.
    pub(super) fn check_settable(&self, handle: Handle, given: Named) -> Checked<()> {
        let world = &mut *self.world_mut();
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

    /// Gives a stored entity its own value of an engine field, or with `nil`, its kind's again.
    pub(super) fn set_override<'l>(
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
        let (lua, kind) = (given.lua, self.kinds.get(entity.kind));
        if given.name == "shape" {
            // As it was read while loading, whatever has become of its table since.
            let own = self.world_mut().form(entity.handle).clone();
            return self.set_form(lua, entity.handle, Form { collider: kind.resolved.form.collider.clone(), ..own });
        }
        let inherited = Named { value: kind.table.table(lua).field(lua, given.name), ..given };
        self.apply_override(entity, field, inherited, kind.author_of(given.name).package)
    }

    /// Records an override without acting on it.
    pub(super) fn keep_override<'l>(&self, table: Table<'l>, given: Named<'l>, author: PackageId) {
        let lua = given.lua;
        let overrides = table.get_secret(OVERRIDES).table().unwrap_or_else(|| lua.table(0, 2));
        table.set(lua, OVERRIDES, overrides);
        overrides.set_field(lua, given.name, given.value);
        if let Some(place) = FILE_FIELDS.iter().position(|name| *name == given.name) {
            let package = given.value.str().map(|_| lua.str(self.context.program.id(author)));
            overrides.set(lua, -1.0 - place as f64, package);
        }
    }

    /// Acts on an override without recording it. With `nil`, the field is as if nobody had set it.
    pub(super) fn apply_override(
        &self,
        entity: Identity,
        field: Field,
        given: Named,
        author: PackageId,
    ) -> Checked<()> {
        let (lua, handle) = (given.lua, entity.handle);
        match field {
            Field::Form(_) => {
                let mut form = self.world_mut().form(handle).clone();
                set_form(&mut form, given, &self.files)?;
                self.set_form(lua, handle, form)?;
            }
            Field::Look(_) => {
                let inherited = || self.kinds.get(entity.kind).resolved.appearance.clone();
                let (mut extra, mut looks) = (self.extra(handle), self.looks.borrow_mut());
                let own = extra.look.get_or_insert_with(|| Box::new(OwnLook { appearance: inherited(), number: 0 }));
                own.appearance.set(given, &self.files, author)?;
                looks.remove(own.number);
                own.number = own.appearance.look().map_or(0, |look| looks.add(look));
                self.world_mut().set_look(handle, own.number);
            }
            Field::Lifetime => {
                let ticks = given.unless_off(Named::ticks)?;
                self.world_mut().set_lifetime(handle, ticks);
            }
            Field::Update => {
                let update = given.unless_off(Named::function)?.filter(|_| self.is_alive(handle));
                self.updates.set(lua, handle, update.map(|update| (self.table(lua, handle), update)));
            }
            Field::Draw => {
                given.unless_off(Named::function)?;
                self.self_drawn.borrow_mut().insert(handle);
            }
        }
        Ok(())
    }
}
