//! The order of a tick: input, "tick" handlers, timers, updates, motion, touches, removals. And drawing.

use std::time::Instant;

use reprise_geometry::TICKS_PER_SECOND;
use reprise_sim::{Contact, Handle};
use smallvec::SmallVec;

use crate::Input;
use crate::arguments::Checked;
use crate::host::{Host, Phase};
use crate::kinds::Toucher;
use crate::luau::{Lua, Value};
use crate::program::{GAME, PackageId};

/// The length of a tick, as scripts get it.
pub(crate) const DT: f64 = 1.0 / TICKS_PER_SECOND as f64;

impl Host {
    /// Shows scripts the world's tick.
    pub fn publish_time(&self, lua: &Lua) {
        let (table, tick) = (self.known.world.table(lua), f64::from(self.world.borrow().tick()));
        table.set(lua, self.known.tick.str(lua), tick);
        table.set(lua, self.known.time.str(lua), tick / f64::from(TICKS_PER_SECOND));
    }

    /// Fires "start" for each package that has not had it: all of them at tick 0, or a mod that was just switched on.
    pub fn start(&self, lua: &mut Lua) -> Checked<()> {
        let is_new = |id: &PackageId| {
            !self.play.borrow().started.iter().any(|started| started == self.program.package(*id).id())
        };
        let new: Vec<PackageId> = self.program.ids().filter(is_new).collect();
        self.play.borrow_mut().started = self.program.packages().iter().map(|package| package.id().into()).collect();
        let value = self.play.borrow().start_value.to_lua(lua);
        let count = usize::from(!value.is_nil());
        (count > 0).then(|| lua.push(value));
        self.emit(lua, b"start", count, |package| new.contains(&package));
        self.settle_between_ticks(lua)
    }

    /// Ends something that ran outside a tick, so that the state is one that a snapshot can hold.
    pub fn settle_between_ticks(&self, lua: &mut Lua) -> Checked<()> {
        self.finish_removals(lua);
        self.pull(lua)?;
        self.lift_guards(lua);
        self.canvas.borrow_mut().last_viewpoint = None;
        Ok(())
    }

    pub fn tick(&self, lua: &mut Lua, input: &Input) -> Checked<()> {
        self.world.borrow_mut().begin_tick();
        self.publish_time(lua);
        self.stage.borrow_mut().begin_tick(self.world.borrow().tick());
        self.canvas.borrow_mut().last_viewpoint = Some(self.viewpoint());
        {
            let play = &mut *self.play.borrow_mut();
            std::mem::swap(&mut play.input, &mut play.last_input);
            play.input.clone_from(input);
        }
        lua.push(DT);
        self.emit(lua, b"tick", 1, |_| true);
        self.run_timers(lua)?;
        self.updates.run(lua, self);
        let start = self.is_profiling().then(Instant::now);
        self.advance(lua)?;
        if let Some((profile, start)) = self.profile.borrow_mut().as_mut().zip(start) {
            profile.motion += start.elapsed();
        }
        let mut ran = false;
        while let Some(touch) = { self.world.borrow_mut().next_touch() } {
            let ([a, b], began) = (touch.pair, touch.began);
            ran |= self.tell_of_touch(lua, [a, b], began);
            let mirrored = |it: Contact| Contact { places: [it.places[1], it.places[0]], normal: -it.normal, ..it };
            ran |= self.tell_of_touch(lua, [b, a], began.map(mirrored));
        }
        if self.finish_removals(lua) | ran {
            self.pull(lua)?;
        }
        self.lift_guards(lua);
        self.track_camera(false);
        lua.collect_step();
        Ok(())
    }

    /// Runs one side's `touch` handlers, or with no contact its `untouch` handlers. Returns whether there were any.
    #[inline]
    pub fn tell_of_touch(&self, lua: &mut Lua, [own, other]: [Handle; 2], began: Option<Contact>) -> bool {
        let handlers: SmallVec<[Toucher; 2]> = {
            let (world, kinds) = (self.world.borrow(), self.kinds.borrow());
            let touchers = &kinds.get(world.kind_of(own)).resolved.touchers[usize::from(began.is_none())];
            let lineage = world.kinds().spec(world.kind_of(other)).lineage.iter();
            lineage.flat_map(|kind| touchers.iter().filter(move |toucher| toucher.other == *kind)).copied().collect()
        };
        for handler in &handlers {
            let count = handler.arity.min(2 + usize::from(began.is_some()));
            lua.push(handler.function.get(lua));
            [own, other].into_iter().take(count).for_each(|handle| lua.push(self.entity(lua, handle)));
            if let Some(contact) = began.filter(|_| count == 3) {
                lua.push(self.hit(lua, None, [contact.places[0], contact.normal], contact.time * DT));
            }
            self.as_kind(own, || lua.call(count, Some(0)));
        }
        !handlers.is_empty()
    }

    /// The table that says where, and with what, something met.
    #[inline]
    pub fn hit<'l>(
        &self,
        lua: &'l Lua,
        entity: Option<Handle>,
        [pos, normal]: [glam::Vec3; 2],
        time: f64,
    ) -> Value<'l> {
        let (known, hit) = (&self.known, lua.table(0, 4));
        hit.set(lua, known.pos.str(lua), pos);
        // Adding zero turns a -0 into a 0.
        hit.set(lua, known.normal.str(lua), normal + glam::Vec3::ZERO);
        hit.set(lua, known.time.str(lua), time);
        hit.set(lua, known.entity.str(lua), entity.map(|handle| self.entity(lua, handle)));
        hit.into()
    }

    /// Fills the stage's draw list.
    pub fn draw(&self, lua: &mut Lua) {
        let (tick, now) = (self.world.borrow().tick(), self.viewpoint());
        {
            let (settings, stage) = (self.settings.borrow(), &mut *self.stage.borrow_mut());
            stage.begin_drawing(
                tick,
                settings.view,
                settings.background,
                [self.canvas.borrow().last_viewpoint.unwrap_or(now), now],
            );
            self.looks.borrow_mut().draw(&mut self.world.borrow_mut(), stage);
        }
        let outer = self.phase.replace(Phase::Drawing);
        let kinds: Vec<_> =
            self.kinds.borrow().ids().filter(|kind| self.kinds.borrow().get(*kind).resolved.has_draw).collect();
        let mut drawing = self.world.borrow().all(&kinds);
        drawing.extend(self.entities.drawing.borrow().iter());
        drawing.sort();
        drawing.dedup();
        for handle in drawing {
            let table = self.entity(lua, handle);
            let Some((layer, draw)) = self.layer_of(handle).zip(self.field(lua, table, lua.str("draw")).function())
            else {
                continue;
            };
            let seen = self.world.borrow_mut().drawable(handle);
            self.canvas.borrow_mut().entity = Some((layer, seen.pose.pos - seen.before.pos));
            lua.push(draw);
            lua.push(table);
            self.as_kind(handle, || lua.call(1, Some(0)));
        }
        self.canvas.borrow_mut().entity = None;
        self.owner.set(GAME);
        self.emit(lua, b"draw", 0, |_| true);
        self.phase.set(outer);
        self.stage.borrow_mut().finish_drawing(tick);
    }
}
