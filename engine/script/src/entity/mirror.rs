//! An entity with an `update` has `vel` in its table, where Lua reads and writes it at full speed. So it has `pos`,
//! unless a query, a contact or a child could see the write. Both are copied to and from the world around motion.

use glam::Vec3;
use reprise_sim::Handle;

use crate::arguments::{Checked, Named, is_sane};
use crate::host::Host;
use crate::luau::{Lua, Seen, Table, Value};

/// Which fields a table holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mirror {
    #[default]
    Neither,
    Vel,
    Both,
}

/// The world keeps a table's address, with this bit set if the table has `pos`.
const HAS_POS: usize = 1;

/// The mirrored value if it may be taken, given the world's own.
#[inline(always)]
fn sound(value: Value, current: Vec3) -> Option<Vec3> {
    if let Seen::Vector(vector) = value.see() {
        Some(vector).filter(|vector| is_sane(*vector) || *vector == current)
    } else {
        None
    }
}

impl Host {
    fn set_mirror<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle, mirror: Mirror) {
        let world = &mut *self.world.borrow_mut();
        let at = world.placement(handle);
        table.set(lua, self.known.pos.str(lua), (mirror == Mirror::Both).then_some(at.pose.pos));
        table.set(lua, self.known.vel.str(lua), (mirror != Mirror::Neither).then_some(at.velocity.vel));
        world.set_mirror(
            handle,
            (mirror != Mirror::Neither).then(|| table.address() | (usize::from(mirror == Mirror::Both) * HAS_POS)),
        );
        self.entities.with_extra(handle, |extra| extra.mirror = mirror);
    }

    /// Starts to mirror a new or restored entity.
    pub fn mirror<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle) {
        let is_seen = {
            let world = &mut *self.world.borrow_mut();
            world.form(handle).collider.is_some() || world.has_family(handle)
        };
        if !self.options.careful {
            self.set_mirror(lua, table, handle, if is_seen { Mirror::Vel } else { Mirror::Both });
        }
    }

    /// Brings the world up to date with one stored entity's table. Returns what the table mirrors.
    pub(super) fn pull_one(&self, lua: &Lua, handle: Handle) -> Checked<Mirror> {
        let mirror =
            self.entities.extras.borrow().get(handle.slot as usize).map_or(Mirror::Neither, |extra| extra.mirror);
        if mirror == Mirror::Neither {
            return Ok(mirror);
        }
        let (table, at) = (self.entity(lua, handle), self.world.borrow_mut().placement(handle));
        let read = |name, current| {
            let given = Named { lua, name, value: table.field(lua, name) };
            sound(given.value, current).map_or_else(|| given.vector(), Ok).map_err(|problem| {
                self.entities.spoilt.set(true);
                self.placed(
                    problem,
                    self.kinds.borrow().get(self.world.borrow().kind_of(handle)).author_of("update").place,
                )
            })
        };
        let (vel, pos) = (
            read("vel", at.velocity.vel)?,
            if mirror == Mirror::Both { read("pos", at.pose.pos)? } else { at.pose.pos },
        );
        let world = &mut *self.world.borrow_mut();
        world.velocity(handle).vel = vel;
        if pos != at.pose.pos {
            world.teleport(handle, pos);
        }
        Ok(mirror)
    }

    /// Makes the world's copy of an entity current, before the engine reads it in mid-tick.
    pub fn settle(&self, lua: &Lua, handle: Handle) -> Checked<()> {
        self.pull_one(lua, handle).map(drop)
    }

    /// Lets the engine change an entity's velocity in mid-tick.
    pub fn changing_velocity(
        &self,
        lua: &Lua,
        handle: Handle,
        change: impl FnOnce(&mut reprise_sim::World),
    ) -> Checked<()> {
        let mirror = self.pull_one(lua, handle)?;
        change(&mut self.world.borrow_mut());
        if mirror != Mirror::Neither {
            self.set_mirror(lua, self.entity(lua, handle), handle, mirror);
        }
        Ok(())
    }

    /// From now on, writes to the entity's `pos` reach the world at once.
    pub fn guard_position(&self, lua: &Lua, handle: Handle) -> Checked<()> {
        if self.pull_one(lua, handle)? == Mirror::Both {
            self.set_mirror(lua, self.entity(lua, handle), handle, Mirror::Vel);
        }
        Ok(())
    }

    pub(super) fn unmirror(&self, lua: &Lua, handle: Handle) -> Checked<()> {
        if self.pull_one(lua, handle)? != Mirror::Neither {
            self.set_mirror(lua, self.entity(lua, handle), handle, Mirror::Neither);
        }
        Ok(())
    }

    /// Copies every mirrored field into the world.
    pub fn pull(&self, lua: &Lua) -> Checked<()> {
        let (pos, vel, mut unusual) = (self.known.pos.str(lua), self.known.vel.str(lua), Vec::new());
        self.world.borrow_mut().each_mirror(|token, handle, pose, velocity| {
            let table = self.entities.tables.known_table(lua, handle.slot as usize, token & !HAS_POS);
            let stayed = token & HAS_POS == 0 || table.get_str(pos) == pose.pos.into();
            match sound(table.get_str(vel), velocity.vel) {
                Some(written) if stayed => velocity.vel = written,
                _ => unusual.push(*handle),
            }
        });
        unusual.sort_unstable();
        unusual.into_iter().try_for_each(|handle| self.settle(lua, handle))
    }

    /// Copies the results of motion into the tables.
    pub fn push(&self, lua: &Lua) {
        let (pos, vel) = (self.known.pos.str(lua), self.known.vel.str(lua));
        self.world.borrow_mut().each_mirror(|token, handle, pose, velocity| {
            let table = self.entities.tables.known_table(lua, handle.slot as usize, token & !HAS_POS);
            table.overwrite(vel, velocity.vel);
            if token & HAS_POS != 0 {
                table.overwrite(pos, pose.pos);
            }
        });
    }
}
