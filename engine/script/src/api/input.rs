//! `input`: the player's actions in this tick.

use glam::Vec2;
use reprise_packages::{Problem, did_you_mean};

use super::Library;
use crate::Device;
use crate::arguments::Checked;
use crate::host::{Host, Phase};
use crate::luau::{Lua, Outcome};

pub(super) fn install(input: Library) {
    input.add("held", held).add("pressed", pressed).add("released", released).add("axis", axis).add("pointer", pointer);
    input.add("prompt", prompt).add("device", device);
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

/// What the player has chosen is no part of a run, so play must not learn of it.
pub(super) fn only_while_drawing(host: &Host, what: &str) -> Checked<()> {
    let help = || "it differs from player to player; keep the action's name, and ask in a draw handler".to_string();
    let refusal = || Problem::new(format!("{what} can only be used while drawing")).help(help());
    (host.phase.get() == Phase::Drawing).then_some(()).ok_or_else(refusal)
}

fn prompt(lua: &mut Lua, host: &Host) -> Outcome {
    let name = only_while_drawing(host, "input.prompt").and(lua.named(1, "the action").text())?;
    host.check_action(&name)?;
    if let Some(prompt) = host.stage.borrow().viewer.prompts.get(&*name) {
        return lua.give(lua.str(prompt));
    }
    let action = host.settings.borrow().actions.iter().find(|action| action.name == name).cloned();
    lua.give(lua.str(action.unwrap_or_default().prompt(Device::Keys)))
}

fn device(lua: &mut Lua, host: &Host) -> Outcome {
    only_while_drawing(host, "input.device")?;
    lua.give(lua.str(host.stage.borrow().viewer.device))
}
