//! An entity with an `update` has `vel` in its table, where Lua reads and writes it at full speed. So it has `pos`,
//! unless a query, a contact or a child could see the write. Both are copied to and from the world around motion.

use glam::Vec3;
use reprise_luau::{Columns, Lua, Table, Typed};
use reprise_packages::Problem;
use reprise_sim::{Form, Handle, Mirrors, Pose, Velocity, World, WorldError};

use super::Entities;
use crate::values::{Checked, Named, is_sane};

/// Which fields a table holds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mirror {
    #[default]
    Neither,
    Vel,
    Both,
}

/// The world knows a table by twice the index of its anchor, with this bit set if the table has `pos`.
const HAS_POS: usize = 1;

/// Whether a mirrored value may be taken, given the world's own.
#[inline(always)]
fn is_acceptable(written: Vec3, current: Vec3) -> bool {
    is_sane(written) || written == current
}

impl Entities {
    fn mirror_of(&self, handle: Handle) -> Mirror {
        self.extras.borrow().get(handle.slot as usize).map_or(Mirror::Neither, |extra| extra.mirror)
    }

    /// Writes the world's values into a table, or takes them out.
    fn set_mirror<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle, mirror: Mirror) {
        let (world, keys) = (&mut *self.world_mut(), &self.context.keys);
        let at = world.placement(handle);
        table.set(lua, keys.pos.str(lua), (mirror == Mirror::Both).then_some(at.pose.pos));
        table.set(lua, keys.vel.str(lua), (mirror != Mirror::Neither).then_some(at.velocity.vel));
        let anchor = self.anchor(handle).filter(|_| mirror != Mirror::Neither);
        let has_pos = if mirror == Mirror::Both { HAS_POS } else { 0 };
        world.set_mirror(handle, anchor.map(|anchor| anchor.index() << 1 | has_pos));
        self.extra(handle).mirror = mirror;
        self.note_guard(world, handle, mirror);
    }

    fn note_guard(&self, world: &mut World, handle: Handle, mirror: Mirror) {
        if mirror == Mirror::Vel && world.form(handle).collider.is_none() {
            self.guarded.borrow_mut().insert(handle);
        }
    }

    /// Starts to mirror a new or restored entity.
    pub(super) fn start_mirror<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle) {
        if self.context.options.careful {
            return;
        }
        let is_seen = {
            let world = &mut *self.world_mut();
            world.form(handle).collider.is_some() || world.has_family(handle)
        };
        self.set_mirror(lua, table, handle, if is_seen { Mirror::Vel } else { Mirror::Both });
    }

    /// For a removed entity. A wrong value in its table is dropped, as it can move nothing now, so a removal never fails.
    pub(super) fn end_mirror(&self, lua: &Lua, handle: Handle) {
        if self.mirror_of(handle) != Mirror::Neither {
            self.pull_one(lua, handle).ok();
            self.set_mirror(lua, self.table(lua, handle), handle, Mirror::Neither);
        }
    }

    /// Gives an entity another form, which may show its position to others, or cease to.
    pub(super) fn set_form(&self, lua: &Lua, handle: Handle, form: Form) -> Checked<()> {
        self.pull_one(lua, handle)?;
        let (mirror, collides) = (self.mirror_of(handle), form.collider.is_some());
        self.world_mut().set_form(handle, form);
        if collides && mirror == Mirror::Both {
            self.set_mirror(lua, self.table(lua, handle), handle, Mirror::Vel);
        }
        self.note_guard(&mut self.world_mut(), handle, mirror);
        Ok(())
    }

    /// Hangs one living entity on another. If that has been removed, so is the child.
    pub fn attach(&self, lua: &Lua, child: Handle, parent: Handle, offset: Option<Vec3>) -> Checked<()> {
        if !self.is_alive(parent) {
            self.remove(lua, child);
            return Ok(());
        }
        // From now on, writes to the `pos` of either must reach the world at once.
        for handle in [child, parent] {
            self.pull_one(lua, handle)?;
            if self.mirror_of(handle) == Mirror::Both {
                self.set_mirror(lua, self.table(lua, handle), handle, Mirror::Vel);
            }
        }
        self.world_mut().attach(child, parent, offset).map_err(Problem::new)
    }

    /// Lets the engine change an entity's velocity in mid-tick.
    pub fn change_velocity(&self, lua: &Lua, handle: Handle, change: impl FnOnce(&mut World)) -> Checked<()> {
        self.pull_one(lua, handle)?;
        change(&mut self.world_mut());
        let mirror = self.mirror_of(handle);
        if mirror != Mirror::Neither {
            self.set_mirror(lua, self.table(lua, handle), handle, mirror);
        }
        Ok(())
    }

    /// Between ticks, mirrors `pos` again where nothing can see it any more, as a restore would. A wrong value is
    /// refused later when it is mirrored than when it is not, and `pcall` can tell.
    pub(crate) fn lift_guards(&self, lua: &Lua) {
        let mut unseen = Vec::new();
        self.guarded.borrow_mut().retain(|handle| {
            let world = &mut *self.world_mut();
            if !world.alive(*handle) || world.form(*handle).collider.is_some() {
                return false;
            }
            let has_family = world.has_family(*handle);
            if !has_family {
                unseen.push(*handle);
            }
            has_family
        });
        for handle in unseen {
            self.set_mirror(lua, self.table(lua, handle), handle, Mirror::Both);
        }
    }

    fn read_mirror(&self, lua: &Lua, handle: Handle, name: &str, current: Vec3) -> Checked<Vec3> {
        let given = Named { lua, name, value: self.table(lua, handle).field(lua, name) };
        if let Typed::Vector(written) = given.value.typed()
            && is_acceptable(written, current)
        {
            return Ok(written);
        }
        // Which write it was is not known. The kind's `update` is the best guess, and a careful run can do better.
        self.has_invalid_mirror.set(true);
        let update = self.kinds.get(self.kind_of(handle)).author_of("update").place;
        given.vector().map_err(|problem| self.modules.placed(problem, update))
    }

    /// Makes the world's copy of a stored entity current, before the engine reads it in mid-tick.
    pub fn pull_one(&self, lua: &Lua, handle: Handle) -> Checked<()> {
        let mirror = self.mirror_of(handle);
        if mirror == Mirror::Neither {
            return Ok(());
        }
        let at = self.world_mut().placement(handle);
        let vel = self.read_mirror(lua, handle, "vel", at.velocity.vel)?;
        let pos = if mirror == Mirror::Both { self.read_mirror(lua, handle, "pos", at.pose.pos)? } else { at.pose.pos };
        let world = &mut *self.world_mut();
        world.velocity(handle).vel = vel;
        if pos != at.pose.pos {
            world.teleport(handle, pos);
        }
        Ok(())
    }

    /// Whether a mirrored field has been found to hold something that it may not.
    pub(crate) fn has_invalid_mirror(&self) -> bool {
        self.has_invalid_mirror.get()
    }

    fn copies<'l>(&self, lua: &'l mut Lua) -> Copies<'l> {
        Copies(Columns::new(lua, &self.tables, [self.context.keys.pos, self.context.keys.vel]))
    }

    /// Copies every mirrored field into the world.
    pub(crate) fn pull_all(&self, lua: &mut Lua) -> Checked<()> {
        let invalid = self.world_mut().pull(&self.copies(lua));
        // A second look says what is wrong with it.
        invalid.map_or(Ok(()), |handle| self.pull_one(lua, handle))
    }

    /// The motion phase.
    pub(crate) fn advance(&self, lua: &mut Lua) -> Checked<()> {
        let moved = self.world_mut().advance(&self.copies(lua));
        if let Err(WorldError::InvalidMirror(handle)) = moved {
            self.pull_one(lua, handle)?;
        }
        moved.map_err(Problem::new)
    }
}

struct Copies<'l>(Columns<'l, 2>);

const POS: usize = 0;
const VEL: usize = 1;

impl Mirrors for Copies<'_> {
    #[inline(always)]
    fn pull(&self, number: usize, pose: &mut Pose, velocity: &mut Velocity) -> bool {
        let Some(row) = self.0.row(number >> 1) else { return false };
        let Some(vel) = row.get(VEL).filter(|vel| is_acceptable(*vel, velocity.vel)) else { return false };
        if number & HAS_POS != 0 {
            let Some(pos) = row.get(POS) else { return false };
            // Equal values leave the world's as it is, with the sign of any zero. Equal bits may be a NaN's.
            if bytemuck::bytes_of(&pos) != bytemuck::bytes_of(&pose.pos) && pos != pose.pos {
                if !is_sane(pos) {
                    return false;
                }
                pose.pos = pos;
            }
        }
        velocity.vel = vel;
        true
    }

    #[inline(always)]
    fn prefetch(&self, later: usize, sooner: usize) {
        self.0.prefetch(later >> 1, sooner >> 1);
    }

    #[inline(always)]
    fn push(&self, number: usize, pose: &Pose, velocity: &Velocity) {
        let Some(row) = self.0.row(number >> 1) else { return };
        row.overwrite(VEL, velocity.vel);
        if number & HAS_POS != 0 {
            row.overwrite(POS, pose.pos);
        }
    }
}
