//! The order of a drawing: every entity's look, each entity's `draw`, and then the "draw" handlers.

use std::cell::Cell;

use glam::Vec3;
use reprise_luau::Lua;
use reprise_program::GAME;

use super::Host;
use crate::context::Phase;

/// What the calls of `draw` need to know of the handler that makes them.
#[derive(Default)]
pub struct Canvas {
    entity: Cell<Option<(f32, Vec3)>>,
}

impl Canvas {
    /// The layer of the entity being drawn, and how far it came in this tick.
    pub fn entity(&self) -> Option<(f32, Vec3)> {
        self.entity.get()
    }
}

impl Host {
    /// Fills the stage's draw list.
    pub fn draw(&self, lua: &mut Lua) {
        let tick = self.entities.world().tick();
        {
            let (settings, stage) = (self.config.settings(), &mut *self.context.stage.borrow_mut());
            stage.begin_drawing(tick, settings.view, settings.background, self.camera.viewpoints());
            self.entities.draw_looks(stage);
        }
        let outer = self.context.set_phase(Phase::Drawing);
        for handle in self.entities.with_draw_handlers() {
            let table = self.entities.table(lua, handle);
            let draw = self.entities.field(lua, table, lua.str("draw")).function();
            let Some((layer, draw)) = self.entities.layer_of(handle).zip(draw) else { continue };
            let drawable = self.entities.world_mut().drawable(handle);
            self.canvas.entity.set(Some((layer, drawable.pose.pos - drawable.before.pos)));
            lua.push(draw);
            lua.push(table);
            self.entities.as_kind(handle, || lua.call(1, Some(0)));
        }
        self.canvas.entity.set(None);
        self.context.set_owner(GAME);
        self.events.emit(lua, b"draw", 0);
        self.context.set_phase(outer);
        self.context.stage.borrow_mut().finish_drawing(tick);
    }
}
