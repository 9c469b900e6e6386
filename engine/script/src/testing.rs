//! A package's own tests. Each runs in a fresh game of its own, which it can change and step.

use crate::Plain;
use crate::arguments::{Checked, Named};
use crate::describe::show;
use crate::host::{Host, Play};
use crate::luau::{Lua, Outcome, Pinned};
use crate::program::PackageId;
use crate::vm::TICK_SECONDS;

fn play_tick(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("step")?;
    let (input, is_last) = (host.read_input(lua.named(1, "the actions"))?, lua.arg(2).is_true());
    lua.limit_time(Some(TICK_SECONDS));
    // What the test has done since the last tick is as if that tick had done it.
    host.settle_between_ticks(lua)?;
    host.tick(lua, &input)?;
    if is_last {
        host.draw(lua);
    }
    Ok(0)
}

impl Host {
    /// Runs a test file's top level, while the packages load. Returns its list of tests.
    pub fn load_tests(&self, lua: &mut Lua, package: PackageId, path: &str) -> Checked<Pinned> {
        lua.push(self.globals_of(lua, package));
        lua.push(lua.binding(play_tick));
        lua.push(lua.binding(|lua: &mut Lua, _: &Host| lua.give(lua.str(show(lua, lua.arg(1), 3)))));
        self.run_engine_lua(lua, ("[testing]", include_str!("../prelude/testing.lua")), 3)?;
        let tests = Pinned::new(lua, self.welcome_guest(lua));
        self.owner.set(package);
        self.run_module(lua, (package, path), path).map(|()| tests)
    }

    pub fn run_test(&self, lua: &mut Lua, tests: Pinned, index: usize) -> Checked<()> {
        let part = |lua, part| Named {
            lua,
            name: "the test's seed",
            value: tests.table(lua).at(index).table().map(|test| test.at(part)).into(),
        };
        let (seed, start_value) =
            (part(lua, 2).or(0.0, Named::number)?, Plain::read(lua, part(lua, 3).value, 1 << 20, &mut |_| {})?);
        lua.push(part(lua, 1).value);
        self.play.replace(Play::new(seed as u64, start_value, Default::default()));
        self.start(lua)?;
        lua.call(0, Some(0));
        Ok(())
    }
}
