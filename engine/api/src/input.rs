//! `input`: the player's actions in this tick.

use glam::Vec2;
use reprise_luau::{Lua, Outcome};
use reprise_packages::Problem;
use reprise_program::Device;
use reprise_script::{Arguments, Checked, Host, Phase};

use crate::namespace::Namespace;

pub(crate) fn install(input: Namespace) {
    input.add("held", held).add("pressed", pressed).add("released", released).add("axis", axis).add("pointer", pointer);
    input.add("prompt", prompt).add("device", device);
}

/// The action's direction, if it is held, in the last tick and in this one.
fn action(lua: &Lua, host: &Host) -> Checked<[Option<Vec2>; 2]> {
    host.context.may_look("input")?;
    let name = lua.named(1, "the action").text()?;
    host.config.check_action(&name)?;
    Ok(host.inputs.action(&name))
}

fn held(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(matches!(action(lua, host)?, [_, Some(_)]))
}

fn pressed(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(matches!(action(lua, host)?, [None, Some(_)]))
}

fn released(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(matches!(action(lua, host)?, [Some(_), None]))
}

fn axis(lua: &mut Lua, host: &Host) -> Outcome {
    let [_, now] = action(lua, host)?;
    lua.give(now.unwrap_or_default())
}

fn pointer(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_look("input")?;
    lua.give(host.camera.viewpoint().to_world(host.inputs.pointer(), host.config.view(), 0.0))
}

/// What the player has chosen is no part of a run, so play must not learn of it.
pub(crate) fn only_while_drawing(host: &Host, what: &str) -> Checked<()> {
    if host.context.phase() == Phase::Drawing {
        return Ok(());
    }
    let help = "it differs from player to player; keep the action's name, and ask in a draw handler".to_string();
    Err(Problem::new(format!("{what} can only be used while drawing")).help(help))
}

fn prompt(lua: &mut Lua, host: &Host) -> Outcome {
    only_while_drawing(host, "input.prompt")?;
    let name = lua.named(1, "the action").text()?;
    host.config.check_action(&name)?;
    if let Some(prompt) = host.context.stage.borrow().viewer.prompts.get(&*name) {
        return lua.give(lua.str(prompt));
    }
    let action = host.config.settings().actions.iter().find(|action| action.name == name).cloned();
    lua.give(lua.str(action.unwrap_or_default().prompt(Device::Keys)))
}

fn device(lua: &mut Lua, host: &Host) -> Outcome {
    only_while_drawing(host, "input.device")?;
    lua.give(lua.str(host.context.stage.borrow().viewer.device))
}
