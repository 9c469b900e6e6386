//! `input`: the player's actions in this tick.

use glam::Vec2;
use reprise_packages::{Problem, did_you_mean};

use super::Library;
use crate::arguments::Checked;
use crate::host::Host;
use crate::luau::{Lua, Outcome};

pub(super) fn install(input: Library) {
    input.add("held", held).add("pressed", pressed).add("released", released).add("axis", axis).add("pointer", pointer);
}

impl Host {
    /// Refuses a name that is none of the game's actions, if the game has named them.
    pub fn check_action(&self, name: &str) -> Checked<()> {
        let settings = self.settings.borrow();
        let known = || settings.actions.iter().map(|action| action.name.as_str());
        if settings.names_actions && !known().any(|known| known == name) {
            let help = did_you_mean(name, known())
                .unwrap_or_else(|| format!("the game has {}", known().collect::<Vec<_>>().join(", ")));
            return Err(Problem::new(format!("no action named \"{name}\"")).help(help));
        }
        Ok(())
    }
}

/// The action's direction, if it is held, in the last tick and in this one.
fn action(lua: &Lua, host: &Host) -> Checked<(Option<Vec2>, Option<Vec2>)> {
    host.may_look("input")?;
    let (name, play) = (lua.named(1, "the action").text()?, host.play.borrow());
    host.check_action(&name).map(|()| (play.last_input.action(&name), play.input.action(&name)))
}

fn held(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(action(lua, host)?.1.is_some())
}

fn pressed(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(matches!(action(lua, host)?, (None, Some(_))))
}

fn released(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(matches!(action(lua, host)?, (Some(_), None)))
}

fn axis(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(action(lua, host)?.1.unwrap_or_default())
}

fn pointer(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_look("input")?;
    lua.give(host.viewpoint().to_world(host.play.borrow().input.pointer, host.settings.borrow().view, 0.0))
}
