//! Bots: scripts that look at the game before each tick and say what to press.

use glam::Vec2;
use reprise_packages::{Problem, did_you_mean};
use reprise_sim::Random;

use crate::api::{Library, VIEW};
use crate::arguments::{Checked, Named};
use crate::entity::identify;
use crate::failure::Place;
use crate::host::Host;
use crate::luau::{Lua, Pinned, Seen, Value};
use crate::program::{GAME, PackageId};
use crate::{Input, Program};

/// The key under which a bot's view holds what it shows.
const SUBJECT: Value = Value::secret(4);

#[derive(Clone, Copy)]
pub(crate) struct Bot {
    decide: Pinned,
    begin_call: Pinned,
    place: Place,
}

impl Program {
    /// The last package that has `bots/<name>.lua`, and that path.
    pub fn find_bot(&self, name: &str) -> Checked<(PackageId, String)> {
        let path = format!("bots/{name}.lua");
        let package = self.ids().rev().find(|id| self.package(*id).files.contains_key(&path)).ok_or_else(|| {
            let files = self.packages().iter().flat_map(|package| package.files.keys());
            let help = did_you_mean(name, files.filter_map(|file| file.strip_prefix("bots/")?.strip_suffix(".lua")));
            Problem::new(format!("no bot named \"{name}\": there is no {path}")).help(help)
        })?;
        Ok((package, path))
    }
}

impl Host {
    /// Takes up the globals and the built-ins at the head of the list that a prelude has returned. Returns the third item.
    pub fn welcome_guest<'l>(&self, lua: &'l Lua) -> Value<'l> {
        let made = lua.top().table().expect("the prelude returns a list");
        [0, 1].into_iter().filter_map(|index| made.at(index).table()).for_each(|table| table.trust_builtins(true));
        self.modules.borrow_mut().guest =
            Some([made.at(0), made.at(1), lua.table(0, 0).into()].map(|it| Pinned::new(lua, it)));
        made.at(2)
    }

    pub fn load_bot(&self, lua: &mut Lua, name: &str, seed: u64) -> Checked<Bot> {
        let (package, path) = self.program.find_bot(name)?;
        *self.side_random.borrow_mut() = Random::new(!seed);
        Library::of(lua, self.known.internals.table(lua)).add("mark_view", |lua: &mut Lua, _: &Host| {
            lua.named(1, "the metatable").table().map(|metatable| metatable.set(lua, VIEW, true)).map(|()| 0)
        });
        lua.push(self.globals_of(lua, package.max(GAME)));
        lua.push(SUBJECT);
        lua.push(lua.binding(|lua: &mut Lua, _: &Host| lua.give(identify(lua.arg(1)).is_some())));
        lua.push(
            lua.binding(|lua: &mut Lua, _: &Host| {
                lua.give(lua.arg(1).function().is_some_and(|it| it.code().is_none()))
            }),
        );
        self.run_engine_lua(lua, ("[bot]", include_str!("../prelude/bot.lua")), 4)?;
        let begin_call = Pinned::new(lua, self.welcome_guest(lua));
        self.run_module(lua, (package, &path), name)?;
        let tag = self.modules.borrow().tag_of(&format!("{}/{path}", self.program.package(package).id()));
        let place = Place { tag: tag.unwrap_or_default(), line: 1 };
        let decide = lua
            .named(lua.height(), "what a bot's file returns")
            .function()
            .map_err(|problem| self.placed(problem, place))?;
        Ok(Bot { decide: Pinned::new(lua, decide), begin_call, place })
    }

    pub fn ask_bot(&self, lua: &mut Lua, bot: Bot) -> Checked<Input> {
        lua.push(bot.begin_call.get(lua));
        lua.call(0, Some(0));
        lua.push(bot.decide.get(lua));
        lua.call(0, Some(1));
        self.read_input(lua.named(lua.height(), "what a bot returns"))
            .map_err(|problem| self.placed(problem, bot.place))
    }

    /// Reads `{ action = true or a vector, pointer = a point of the world }`.
    pub fn read_input(&self, given: Named) -> Checked<Input> {
        let (mut options, mut input) = (given.options()?, Input::default());
        let in_view = |pos| self.viewpoint().to_view(pos, self.settings.borrow().view).truncate();
        input.pointer =
            options.take("pointer").optional(Named::vector)?.map_or(self.play.borrow().input.pointer, in_view);
        let mut actions: Vec<_> = options.rest().collect();
        actions.sort_unstable_by_key(|(name, _)| *name);
        for (name, value) in actions {
            let name = String::from_utf8_lossy(name);
            self.check_action(&name)?;
            let given = Named { name: &name, value, ..given };
            let direction = match value.see() {
                Seen::Bool(held) => held.then_some(Vec2::ZERO),
                Seen::Vector(_) => Some(given.flat()?).filter(|direction| *direction != Vec2::ZERO),
                _ => return Err(given.wrong("true, false or a vector")),
            };
            direction.inspect(|direction| input.hold(&name, *direction));
        }
        Ok(input)
    }
}
