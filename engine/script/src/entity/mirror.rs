//! An entity with an `update` has `vel` in its table, where Lua reads and writes it at full speed. So it has `pos`,
//! unless a query, a contact or a child could see the write. Both are copied to and from the world around motion.

use glam::Vec3;
use reprise_packages::Problem;
use reprise_sim::{Form, Handle, Mirrors, Pose, Velocity, World, WorldError};

use crate::arguments::{Checked, Named, is_sane};
use crate::host::Host;
use crate::luau::{Column, Lua, Seen, Table, Value};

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
        self.note_guard(world, handle, mirror);
    }

    fn note_guard(&self, world: &mut World, handle: Handle, mirror: Mirror) {
        if mirror == Mirror::Vel && world.form(handle).collider.is_none() {
            self.entities.guarded.borrow_mut().insert(handle);
        }
    }

    /// Gives an entity another form, which may show its position to others, or cease to.
    pub(super) fn set_form(&self, lua: &Lua, handle: Handle, form: Form) -> Checked<()> {
        let (mirror, collides) = (self.pull_one(lua, handle)?, form.collider.is_some());
        self.world.borrow_mut().set_form(handle, form);
        if collides && mirror == Mirror::Both {
            self.set_mirror(lua, self.entity(lua, handle), handle, Mirror::Vel);
        }
        self.note_guard(&mut self.world.borrow_mut(), handle, mirror);
        Ok(())
    }

    /// Between ticks, mirrors `pos` again where nothing can see it any more, as a restore would. A wrong value is
    /// refused later when it is mirrored than when it is not, and `pcall` can tell.
    pub fn lift_guards(&self, lua: &Lua) {
        let mut unseen = Vec::new();
        self.entities.guarded.borrow_mut().retain(|handle| {
            let world = &mut *self.world.borrow_mut();
            let is_bare = world.alive(*handle) && world.form(*handle).collider.is_none();
            let is_seen = is_bare && world.has_family(*handle);
            unseen.extend((is_bare && !is_seen).then_some(*handle));
            is_seen
        });
        for handle in unseen {
            self.set_mirror(lua, self.entity(lua, handle), handle, Mirror::Both);
        }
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
                self.entities.invalid.set(true);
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
    pub fn changing_velocity(&self, lua: &Lua, handle: Handle, change: impl FnOnce(&mut World)) -> Checked<()> {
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

    /// For a removed entity. A wrong value in its table is dropped, as it can move nothing now, so a removal never fails.
    pub(super) fn unmirror(&self, lua: &Lua, handle: Handle) {
        if !matches!(self.pull_one(lua, handle), Ok(Mirror::Neither)) {
            self.set_mirror(lua, self.entity(lua, handle), handle, Mirror::Neither);
        }
    }

    fn copies<'l>(&self, lua: &'l Lua) -> Copies<'l> {
        Copies { pos: Column::new(self.known.pos.str(lua)), vel: Column::new(self.known.vel.str(lua)) }
    }

    /// Copies every mirrored field into the world.
    pub fn pull(&self, lua: &Lua) -> Checked<()> {
        let invalid = self.world.borrow_mut().pull(&self.copies(lua));
        invalid.map_or(Ok(()), |handle| self.settle(lua, handle))
    }

    /// The motion phase.
    pub fn advance(&self, lua: &Lua) -> Checked<()> {
        let moved = self.world.borrow_mut().advance(&self.copies(lua));
        if let Err(WorldError::InvalidMirror(handle)) = moved {
            self.settle(lua, handle)?;
        }
        moved.map_err(Problem::new)
    }
}

struct Copies<'l> {
    pos: Column<'l>,
    vel: Column<'l>,
}

impl Mirrors for Copies<'_> {
    #[inline(always)]
    fn pull(&self, number: usize, pose: &mut Pose, velocity: &mut Velocity) -> bool {
        let Some(vel) = sound(self.vel.get(number & !HAS_POS), velocity.vel) else { return false };
        if let Some(written) = (number & HAS_POS != 0).then(|| self.pos.get(number & !HAS_POS))
            && written != pose.pos.into()
        {
            let Some(pos) = sound(written, pose.pos) else { return false };
            pose.pos = if pos == pose.pos { pose.pos } else { pos };
        }
        velocity.vel = vel;
        true
    }

    #[inline(always)]
    fn expect(&self, later: usize, sooner: usize) {
        Column::expect(later & !HAS_POS, sooner & !HAS_POS);
    }

    #[inline(always)]
    fn push(&self, number: usize, pose: &Pose, velocity: &Velocity) {
        self.vel.overwrite(number & !HAS_POS, velocity.vel);
        if number & HAS_POS != 0 {
            self.pos.overwrite(number & !HAS_POS, pose.pos);
        }
    }
}
