//! Bots: scripts that look at the game before each tick and say what to press.

use glam::Vec2;
use reprise_luau::{Lua, Outcome, Pinned, Typed, Value};
use reprise_program::{GAME, Input};
use reprise_script::{Arguments, Checked, Host, Named, Place, VIEW, identify};
use reprise_sim::Random;

/// The key under which a bot's view holds what it shows.
const SUBJECT: Value = Value::secret(4);

#[derive(Clone, Copy)]
pub(crate) struct Bot {
    decide: Pinned,
    begin_call: Pinned,
    place: Place,
}

/// Takes up the globals and the built-ins at the head of the list that a prelude has returned. Pins the third item.
pub(crate) fn welcome_guest(lua: &Lua, host: &Host) -> Pinned {
    let made = lua.top().table().expect("the prelude returns a list");
    let [globals, builtins] = [0, 1].map(|index| made.at(index).table().expect("the list starts with two tables"));
    host.modules.set_guest(lua, globals, builtins);
    Pinned::new(lua, made.at(2))
}

/// Reads `{ action = true or a vector, pointer = a point of the world }`.
pub(crate) fn read_input(given: Named, host: &Host) -> Checked<Input> {
    let (mut options, mut input) = (given.options()?, Input::default());
    input.pointer = match options.take("pointer").optional(Named::vector)? {
        Some(pos) => host.camera.viewpoint().to_view(pos, host.config.view()).truncate(),
        None => host.inputs.pointer(),
    };
    let mut actions: Vec<_> = options.rest().collect();
    actions.sort_unstable_by_key(|(name, _)| *name);
    for (name, value) in actions {
        let name = String::from_utf8_lossy(name);
        host.config.check_action(&name)?;
        let given = Named { name: &name, value, ..given };
        let direction = match value.typed() {
            Typed::Bool(held) => held.then_some(Vec2::ZERO),
            Typed::Vector(_) => Some(given.flat()?).filter(|direction| *direction != Vec2::ZERO),
            _ => return Err(given.wrong("true, false or a vector")),
        };
        if let Some(direction) = direction {
            input.hold(&name, direction);
        }
    }
    Ok(input)
}

fn mark_view(lua: &mut Lua, _: &Host) -> Outcome {
    lua.named(1, "the metatable").table()?.set(lua, VIEW, true);
    Ok(0)
}

fn is_entity(lua: &mut Lua, _: &Host) -> Outcome {
    lua.give(identify(lua.arg(1)).is_some())
}

fn is_native(lua: &mut Lua, _: &Host) -> Outcome {
    lua.give(lua.arg(1).function().is_some_and(|function| function.code().is_none()))
}

impl Bot {
    pub fn load(lua: &mut Lua, host: &Host, name: &str, seed: u64) -> Checked<Self> {
        let program = &host.context.program;
        let (package, path) = program.find_bot(name)?;
        host.random.replace_side(Random::new(!seed));
        host.context.internals(lua).set_field(lua, "mark_view", lua.binding(mark_view));
        let globals = host.modules.globals_of(lua, package.max(GAME));
        lua.push_all([globals.into(), SUBJECT, lua.binding(is_entity).into(), lua.binding(is_native).into()]);
        host.modules.run_engine_lua(lua, "[bot]", include_str!("../prelude/bot.lua"), 4)?;
        let begin_call = welcome_guest(lua, host);
        host.modules.run(lua, (package, &path), name)?;
        let place = host.modules.line_of(&format!("{}/{path}", program.id(package)), 1).unwrap_or_default();
        let decide = lua.named(lua.height(), "what a bot's file returns").function();
        let decide = decide.map_err(|problem| host.modules.placed(problem, place))?;
        Ok(Self { decide: Pinned::new(lua, decide), begin_call, place })
    }

    pub fn ask(self, lua: &mut Lua, host: &Host) -> Checked<Input> {
        lua.push(self.begin_call.get(lua));
        lua.call(0, Some(0));
        lua.push(self.decide.get(lua));
        lua.call(0, Some(1));
        let answer = lua.named(lua.height(), "what a bot returns");
        read_input(answer, host).map_err(|problem| host.modules.placed(problem, self.place))
    }
}
