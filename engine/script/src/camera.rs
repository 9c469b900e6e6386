//! The camera as play moves it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use reprise_luau::Lua;
use reprise_scene::{Camera, Follow, Framing, Viewpoint};
use reprise_sim::Handle;

use crate::config::Config;
use crate::entities::Entities;
use crate::values::Checked;

/// The camera of one VM.
pub struct GameCamera {
    config: Rc<Config>,
    entities: Rc<Entities>,
    /// What play has set. The rest is as `game { … }` has it.
    own: RefCell<Camera>,
    /// What it saw when the tick began; `None` after a cut. Only drawing needs it, so it is not state.
    before: Cell<Option<Viewpoint>>,
}

impl GameCamera {
    pub(crate) fn new(config: Rc<Config>, entities: Rc<Entities>) -> Self {
        Self { config, entities, own: RefCell::default(), before: Cell::default() }
    }

    /// Where it is and how it looks.
    pub fn framing(&self) -> Framing {
        let settings = self.config.settings();
        self.own.borrow().framing(&settings.camera, settings.view, self.config.is_3d())
    }

    /// What it sees now.
    pub fn viewpoint(&self) -> Viewpoint {
        self.framing().viewpoint()
    }

    /// Lets `edit` set some of its fields.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut Camera) -> T) -> T {
        edit(&mut self.own.borrow_mut())
    }

    /// Has it follow an entity, or none. `snap_to` is that entity, if the camera is to jump there now.
    pub fn follow(&self, lua: &Lua, follow: Option<Follow>, snap_to: Option<Handle>) -> Checked<()> {
        let snap_to = snap_to.filter(|target| self.entities.is_alive(*target));
        if let Some(target) = snap_to {
            self.entities.pull_one(lua, target)?;
        }
        self.own.borrow_mut().follow = follow;
        if snap_to.is_some() {
            self.track(true);
            self.cut();
        }
        Ok(())
    }

    /// Moves it after what it follows.
    pub(crate) fn track(&self, snap: bool) {
        let Some(follow) = self.own.borrow().follow else { return };
        let world = &mut *self.entities.world_mut();
        if let Some(target) = world.find(follow.entity) {
            let pos = self.framing().track(&follow, world.pose(target).pos, snap);
            self.own.borrow_mut().pos = Some(pos);
        }
    }

    pub(crate) fn begin_tick(&self) {
        self.before.set(Some(self.viewpoint()));
    }

    /// The next picture does not blend from where it was.
    pub(crate) fn cut(&self) {
        self.before.set(None);
    }

    /// What it saw at the start of the tick, and sees at its end.
    pub(crate) fn viewpoints(&self) -> [Viewpoint; 2] {
        let now = self.viewpoint();
        [self.before.get().unwrap_or(now), now]
    }

    pub(crate) fn capture(&self) -> Camera {
        *self.own.borrow()
    }

    pub(crate) fn restore(&self, saved: Camera) {
        self.own.replace(saved);
    }
}
