//! Entities as Lua sees them: plain tables, made only when a script first asks for one.
//!
//! A table holds the script's own fields. The engine's fields are absent from it, so that reading and writing them
//! reaches the metatable and the world, and an entity that no script looks at costs nothing per tick.

mod access;
mod handlers;
mod life;
mod mirror;
mod saved;
mod updates;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeSet;
use std::rc::Rc;

pub use life::Batch;
use reprise_luau::{Anchor, Anchors, Lua, Pinned, Table};
use reprise_scene::{Looks, Stage};
use reprise_sim::{EntityId, Handle, KindId, World};
pub(crate) use saved::{MergedWorld, SavedFields};
use updates::Updates;

use crate::context::Context;
use crate::files::Files;
use crate::kinds::{Appearance, Kinds};
use crate::modules::Modules;
use crate::timers::Timers;
use crate::values::{Checked, Identity};

/// How faint the ghost of another run is, in 3D.
const GHOST_ALPHA: f32 = 0.35;

/// The appearance of an entity that overrides a visual field.
struct OwnLook {
    appearance: Appearance,
    /// Its number among the looks, or 0 if there is nothing to draw.
    number: u32,
}

/// What is kept beside an entity's table.
#[derive(Default)]
struct Extra {
    look: Option<Box<OwnLook>>,
    mirror: mirror::Mirror,
}

/// The world of one VM, and the tables of its entities.
pub struct Entities {
    context: Rc<Context>,
    modules: Rc<Modules>,
    files: Rc<Files>,
    kinds: Rc<Kinds>,
    timers: Rc<Timers>,
    world: RefCell<World>,
    looks: RefCell<Looks>,
    updates: Updates,
    metatable: Pinned,
    methods: Pinned,
    tables: Anchors,
    /// By slot. The tables themselves lie close together, since the collector reads all of their list.
    anchors: RefCell<Vec<Option<Anchor>>>,
    /// By slot.
    extras: RefCell<Vec<Extra>>,
    /// Those with a `draw` of their own.
    self_drawn: RefCell<BTreeSet<Handle>>,
    /// Those that have `pos` kept out of their table, and no collider that would keep it out for good.
    guarded: RefCell<BTreeSet<Handle>>,
    /// Those removed in this tick because the call that spawned them failed.
    retracted: RefCell<BTreeSet<Handle>>,
    /// Whether a mirrored field was found to hold something that it may not.
    has_invalid_mirror: Cell<bool>,
}

impl Entities {
    pub(crate) fn new(
        lua: &Lua,
        context: Rc<Context>,
        modules: Rc<Modules>,
        files: Rc<Files>,
        kinds: Rc<Kinds>,
        timers: Rc<Timers>,
    ) -> Self {
        Self {
            context,
            modules,
            files,
            kinds,
            timers,
            world: RefCell::default(),
            looks: RefCell::default(),
            updates: Updates::new(lua),
            metatable: Pinned::new(lua, lua.table(0, 0)),
            methods: Pinned::new(lua, lua.table(0, 0)),
            tables: Anchors::new(lua),
            anchors: RefCell::default(),
            extras: RefCell::default(),
            self_drawn: RefCell::default(),
            guarded: RefCell::default(),
            retracted: RefCell::default(),
            has_invalid_mirror: Cell::default(),
        }
    }

    /// Makes the world, when loading ends.
    pub(crate) fn make_world(&self, lua: &Lua) -> Checked<()> {
        let kinds = self.kinds.finish(lua, &mut self.looks.borrow_mut())?;
        self.world.replace(World::new(kinds));
        Ok(())
    }

    /// The simulation, to look at.
    #[inline]
    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    /// The simulation, for its queries and for changes that no table mirrors.
    #[inline]
    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.world.borrow_mut()
    }

    /// Whether it has not been removed.
    #[inline]
    pub fn is_alive(&self, handle: Handle) -> bool {
        self.world().alive(handle)
    }

    /// The kind of a stored entity.
    #[inline]
    pub fn kind_of(&self, handle: Handle) -> KindId {
        self.world().kind_of(handle)
    }

    /// The metatable of every entity, for the API to fill.
    pub fn metatable<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.metatable.table(lua)
    }

    /// The methods of every entity, for the API to fill.
    #[inline]
    pub fn methods<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.methods.table(lua)
    }

    /// The one table of a stored entity.
    #[inline]
    pub fn table<'l>(&self, lua: &'l Lua, handle: Handle) -> Table<'l> {
        self.table_with_room(lua, handle, 1)
    }

    /// A list of the tables of some stored entities.
    pub fn list<'l>(&self, lua: &'l Lua, handles: &[Handle]) -> Table<'l> {
        let tables = self.tables.table(lua);
        let existing = |handle: Handle| tables.at(self.anchor(handle)?.index()).table();
        lua.list(handles.iter().map(|handle| existing(*handle).unwrap_or_else(|| self.table(lua, *handle))))
    }

    /// As [`Self::table`]. If it has to be made, it gets room for that many fields.
    #[inline]
    fn table_with_room<'l>(&self, lua: &'l Lua, handle: Handle, fields: usize) -> Table<'l> {
        let make = || self.make_table(lua, Identity { handle, kind: self.kind_of(handle) }, fields);
        self.existing_table(lua, handle).unwrap_or_else(make)
    }

    #[inline]
    fn anchor(&self, handle: Handle) -> Option<Anchor> {
        *self.anchors.borrow().get(handle.slot as usize)?
    }

    #[inline]
    fn existing_table<'l>(&self, lua: &'l Lua, handle: Handle) -> Option<Table<'l>> {
        self.tables.get(lua, self.anchor(handle)?).table()
    }

    /// The table of every stored entity that has one, by id. It reads none of them.
    fn all_tables<'l>(&self, lua: &'l Lua) -> Vec<(EntityId, Table<'l>)> {
        let (anchors, world) = (self.anchors.borrow(), self.world());
        let of_slot = |(slot, anchor): (u32, &Option<Anchor>)| {
            self.tables.get(lua, (*anchor)?).table().map(|table| (world.occupant(slot).id, table))
        };
        let mut all: Vec<_> = (0..).zip(anchors.iter()).filter_map(of_slot).collect();
        all.sort_unstable_by_key(|(id, _)| *id);
        all
    }

    /// A table for an entity, with room for that many fields. It is not remembered.
    fn detached_table<'l>(&self, lua: &'l Lua, entity: Identity, fields: usize) -> Table<'l> {
        let table = lua.table(0, fields + 1);
        entity.stamp(lua, table);
        table.set_metatable(lua, Some(self.metatable(lua)));
        table
    }

    fn make_table<'l>(&self, lua: &'l Lua, entity: Identity, fields: usize) -> Table<'l> {
        let table = self.detached_table(lua, entity, fields);
        let (anchors, slot) = (&mut *self.anchors.borrow_mut(), entity.handle.slot as usize);
        if anchors.len() <= slot {
            anchors.resize(slot + 1, None);
        }
        anchors[slot] = Some(self.tables.add(lua, table));
        table
    }

    fn extra(&self, handle: Handle) -> RefMut<'_, Extra> {
        RefMut::map(self.extras.borrow_mut(), |extras| {
            let slot = handle.slot as usize;
            if extras.len() <= slot {
                extras.resize_with(slot + 1, Extra::default);
            }
            &mut extras[slot]
        })
    }

    /// Frees an entity's table and all that is kept beside it.
    fn release_table(&self, lua: &Lua, handle: Handle) {
        self.self_drawn.borrow_mut().remove(&handle);
        let extra = self.extras.borrow_mut().get_mut(handle.slot as usize).map(std::mem::take);
        if let Some(own) = extra.and_then(|extra| extra.look) {
            self.looks.borrow_mut().remove(own.number);
        }
        if let Some(anchor) = self.anchors.borrow_mut()[handle.slot as usize].take() {
            self.tables.release(lua, anchor);
        }
    }

    /// Draws every entity that has a look.
    pub(crate) fn draw_looks(&self, stage: &mut Stage) {
        self.looks.borrow_mut().draw(&mut self.world_mut(), stage);
    }

    /// Draws the entities of a kind faintly, on another game's stage.
    pub fn draw_ghosts(&self, kind: KindId, onto: &mut Stage) {
        let (world, looks) = (&mut *self.world_mut(), self.looks.borrow());
        for handle in world.all(world.kinds().family(kind)) {
            let drawable = world.drawable(handle);
            if world.is_3d() {
                looks.draw_in_3d(&drawable, GHOST_ALPHA, world, onto);
            } else {
                looks.draw_ghost(&drawable, world.tick() - world.born(handle), onto);
            }
        }
    }

    /// Those that have a `draw`, their kind's or their own, by id.
    pub(crate) fn with_draw_handlers(&self) -> Vec<Handle> {
        let kinds: Vec<_> = self.kinds.ids().filter(|kind| self.kinds.get(*kind).resolved.has_draw).collect();
        let mut all = self.world().all(&kinds);
        all.extend(self.self_drawn.borrow().iter());
        all.sort();
        all.dedup();
        all
    }

    /// The layer that a stored entity draws in; `None` if it is hidden.
    pub(crate) fn layer_of(&self, handle: Handle) -> Option<f32> {
        match &self.extra(handle).look {
            Some(own) => own.appearance.visible_layer(),
            None => self.kinds.get(self.kind_of(handle)).resolved.appearance.visible_layer(),
        }
    }
}
