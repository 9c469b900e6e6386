//! What a package may say only while it loads: `game`, `patch`, `replace` and `setting`.

use reprise_luau::{Lua, Outcome, Table};
use reprise_packages::Problem;
use reprise_program::{Action, Control, GAME, Plain, data_type};
use reprise_script::{Arguments, Checked, Host, Named, Setting, from_plain, show, sorted_entries, to_plain};

use crate::camera;
use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace) {
    globals.add("game", game).add("patch", patch).add("replace", replace).add("setting", setting);
}

fn actions<'l>(lua: &'l Lua, table: Table<'l>) -> Checked<Vec<Action>> {
    let mut actions = Vec::new();
    for (key, value) in sorted_entries(lua, table) {
        reprise_guard::check_deadline();
        let name = Named { lua, name: "an action's name, as in actions = { jump = \"space\" },", value: key }.text()?;
        let controls = Named { lua, name: &name, value }.names()?;
        let controls = controls.iter().map(|control| Control::named(control)).collect::<Checked<_>>()?;
        actions.push(Action { name: name.into(), controls, cross: None });
    }
    Ok(actions)
}

fn game(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_define("game")?;
    let mut options = lua.named(1, "the game's settings").options()?;
    let mut settings = host.config.settings().clone();
    let view = options.take("view");
    settings.view = view.or(settings.view, Named::flat)?;
    if settings.view.min_element() < 1.0 {
        return Err(view.wrong("at least vec(1, 1)"));
    }
    settings.background = options.take("background").or(settings.background, Named::color)?;
    if let Some(ghost) = options.take("ghost").optional(Named::text)? {
        settings.ghost = Some(ghost.into());
    }
    if let Some(dimensions) = options.take("dimensions").optional(|given| given.count(2..=3))? {
        settings.is_3d = Some(dimensions == 3);
    }
    let mut lens = options.take("camera").options()?;
    for name in camera::FIELDS {
        lens.take(name).optional(|given| camera::set_field(&mut settings.camera, given))?;
    }
    lens.finish()?;
    let actions = options.take("actions").optional(|given| actions(lua, given.table()?))?;
    options.finish()?;
    host.config.set(lua, settings, actions, host.modules.definer(lua).package);
    Ok(0)
}

fn patch(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_define("patch")?;
    let (name, author) = (lua.named(1, "what to patch").text()?.into_owned(), host.modules.definer(lua));
    lua.named(2, "the patch").function()?;
    match host.kinds.find(&name, author.package) {
        Some(kind) => host.kinds.patch(lua, kind, 2, author),
        None if data_type(&name).is_some() => {
            host.data.patch(lua, &*host.files.find(&name, author.package)?, 2, author)?
        }
        None => return Err(host.kinds.unknown(&name)),
    }
    Ok(0)
}

fn replace(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_define("replace")?;
    let author = host.modules.definer(lua).package;
    let old = host.files.find(&lua.named(1, "the file to replace").text()?, GAME)?;
    let new = host.files.find(&lua.named(2, "the replacement").text()?, author)?;
    host.files.replace(&old, &new, author)?;
    Ok(0)
}

fn setting(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_define("setting")?;
    let name = lua.named(1, "the setting's name").text()?;
    let mut options = lua.named(2, "the setting").options()?;
    let plain = |given: Named| to_plain(lua, given.value);
    let default = options.take("default");
    let title = options.take("title").or(name.clone(), Named::text)?.into_owned();
    let value = plain(default)?;
    let mut choices = options.take("choices").or(Vec::new(), |given| given.list(plain))?;
    let min = options.take("min").optional(Named::number)?;
    let max = options.take("max").optional(Named::number)?;
    let step = options.take("step").or(1.0, Named::number)?;
    options.finish()?;
    if matches!(value, Plain::Bool(_)) {
        choices.extend([Plain::Bool(false), Plain::Bool(true)]);
    }
    let package = host.context.program.id(host.modules.definer(lua).package).into();
    let range = min.zip(max).map(|(min, max)| [min, max, step]);
    let setting = Setting { package, name: name.to_string(), title, default: value.clone(), value, choices, range };
    if !setting.allows(&setting.value) {
        return Err(default.wrong("true or false, one of the choices, or a number between min and max"));
    }
    let (value, refused) = host.config.add_player_setting(setting);
    if let Some(chosen) = refused {
        let chosen = show(lua, from_plain(lua, chosen), 0);
        let problem = Problem::new(format!("the setting \"{name}\" cannot be {chosen}, so it has its default"));
        host.context.warn(host.modules.placed(problem, host.modules.here(lua)));
    }
    lua.give(from_plain(lua, &value))
}
