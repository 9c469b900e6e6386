//! The order of a tick: input, "tick" handlers, timers, updates, motion, touches, removals.

use reprise_geometry::TICKS_PER_SECOND;
use reprise_luau::{Lua, Str};
use reprise_packages::{Problem, did_you_mean};
use reprise_program::Input;
use reprise_sim::KindId;

use super::Host;
use crate::entities::Entities;
use crate::modules::Place;
use crate::timers::Due;
use crate::values::{Checked, from_plain};

impl Host {
    /// Plays a tick.
    pub fn tick(&self, lua: &mut Lua, input: &Input) -> Checked<()> {
        self.entities.world_mut().begin_tick();
        self.publish_time(lua);
        self.context.stage.borrow_mut().begin_tick(self.entities.world().tick());
        self.camera.begin_tick();
        self.inputs.begin_tick(input);

        lua.push(Entities::DT);
        self.events.emit(lua, b"tick", 1);
        self.run_timers(lua)?;
        self.entities.run_updates(lua);
        self.context.profiler.time_motion(|| self.entities.advance(lua))?;
        let ran_touches = self.entities.run_touches(lua);
        let ran_removals = self.entities.finish_removals(lua);

        // Motion has left the mirrors in step, and only Lua can have changed them since.
        if ran_touches || ran_removals {
            self.entities.pull_all(lua)?;
        }
        self.entities.lift_guards(lua);
        self.camera.track(false);
        lua.collect_step();
        Ok(())
    }

    /// Shows scripts the world's tick.
    pub fn publish_time(&self, lua: &Lua) {
        let (table, keys) = (self.config.world_table(lua), &self.context.keys);
        let tick = f64::from(self.entities.world().tick());
        table.set(lua, keys.tick.str(lua), tick);
        table.set(lua, keys.time.str(lua), tick / f64::from(TICKS_PER_SECOND));
    }

    /// Fires "start" for each package that has not had it: all of them at tick 0, or a mod that was just switched on.
    pub fn start_packages(&self, lua: &mut Lua) -> Checked<()> {
        let (new, value) = self.progress.start_packages();
        let (below, value) = (lua.height(), from_plain(lua, &value));
        if !value.is_nil() {
            lua.push(value);
        }
        self.events.emit_to(lua, b"start", lua.height() - below, |package| new.contains(&package));
        self.settle_between_ticks(lua)
    }

    /// Ends something that ran outside a tick, so that the state is one that a snapshot can hold.
    pub fn settle_between_ticks(&self, lua: &mut Lua) -> Checked<()> {
        self.entities.finish_removals(lua);
        self.entities.pull_all(lua)?;
        self.entities.lift_guards(lua);
        self.camera.cut();
        Ok(())
    }

    fn run_timers(&self, lua: &mut Lua) -> Checked<()> {
        let tick = self.entities.world().tick();
        while let Some(Due { callee, arguments, owner }) = self.timers.next_due(lua, tick) {
            let (below, mut kind) = (lua.height(), None);
            if let Some(handle) = owner.entity {
                let (entity, own_kind) = (self.entities.table(lua, handle), self.entities.kind_of(handle));
                let function = callee.str().map_or(callee, |method| self.entities.field(lua, entity, method));
                if let Some(method) = callee.str().filter(|_| function.function().is_none()) {
                    return Err(self.no_such_method(lua, method, own_kind, owner.doubted));
                }
                lua.push_all([function, entity.into()]);
                kind = Some(own_kind);
            } else {
                lua.push(callee);
            }
            lua.push_all(arguments.iter());
            self.context.on_behalf(owner.package, kind, || lua.call(lua.height() - below - 1, Some(0)));
        }
        Ok(())
    }

    #[cold]
    fn no_such_method(&self, lua: &Lua, method: Str, kind: KindId, set_at: Option<Place>) -> Problem {
        let (method, kind) = (method.text(), self.kinds.get(kind));
        let known: Vec<_> = kind.table.table(lua).named().into_iter().map(|(name, _)| name.text()).collect();
        let problem = Problem::new(format!("a timer calls \"{method}\", which is no method of {}", kind.name));
        let help = did_you_mean(&method, known.iter().map(|name| &**name));
        self.modules.placed(problem.help(help), set_at.unwrap_or(kind.author.place))
    }
}
