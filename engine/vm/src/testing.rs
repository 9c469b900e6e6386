//! A package's own tests. Each runs in a fresh game of its own, which it can change and step.

use reprise_luau::{Lua, Outcome, Pinned};
use reprise_packages::Problem;
use reprise_program::PackageId;
use reprise_script::{Arguments, Checked, Host, Named, Store, show, to_plain};

use crate::bot::{read_input, welcome_guest};
use crate::vm::TICK_SECONDS;

/// The tests of one file.
pub(crate) struct Tests {
    /// For each, a list of its name, its function, its seed and its start value.
    list: Pinned,
    pub names: Vec<String>,
}

fn play_tick(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("step")?;
    let (input, is_last) = (read_input(lua.named(1, "the actions"), host)?, lua.arg(2).is_true());
    lua.limit_time(TICK_SECONDS);
    // What the test has done since the last tick is as if that tick had done it.
    host.settle_between_ticks(lua)?;
    host.tick(lua, &input)?;
    if is_last {
        host.draw(lua);
    }
    Ok(0)
}

fn describe(lua: &mut Lua, _: &Host) -> Outcome {
    lua.give(lua.str(show(lua, lua.arg(1), 3)))
}

impl Tests {
    /// Runs a test file's top level, while the packages load.
    pub fn load(lua: &mut Lua, host: &Host, package: PackageId, path: &str) -> Checked<Self> {
        let globals = host.modules.globals_of(lua, package);
        lua.push_all([globals.into(), lua.binding(play_tick).into(), lua.binding(describe).into()]);
        host.modules.run_engine_lua(lua, "[testing]", include_str!("../prelude/testing.lua"), 3)?;
        let list = welcome_guest(lua, host);
        host.context.set_owner(package);
        host.modules.run(lua, (package, path), path)?;
        let names = list.table(lua).items().filter_map(|test| Some(test.table()?.at(0).str()?.text().into()));
        Ok(Self { list, names: names.collect() })
    }

    pub fn run(&self, lua: &mut Lua, host: &Host, index: usize) -> Checked<()> {
        let test = self.list.table(lua).at(index).table().ok_or_else(|| Problem::new("there is no such test"))?;
        let seed = Named { lua, name: "the test's seed", value: test.at(2) }.or(0.0, Named::number)?;
        let start_value = to_plain(lua, test.at(3))?;
        lua.push(test.at(1));
        host.begin(lua, seed as u64, start_value, Store::new())?;
        lua.call(0, Some(0));
        Ok(())
    }
}
