//! Loading: running each package's `main.lua`, and what may only be said then: `game`, `kind`, `patch`, `replace`
//! and `setting`.

use std::collections::BTreeMap;

use reprise_packages::Problem;
use reprise_sim::World;
use rustc_hash::FxHashMap;

use crate::arguments::{Checked, Named};
use crate::data::{FileId, data_type};
use crate::describe::show;
use crate::host::Host;
use crate::luau::{Lua, Outcome, Table, Value};
use crate::modules::{is_guest_path, new_globals};
use crate::program::{GAME, PackageId};
use crate::{Action, Control, Plain};

/// Two mods that change the same thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The field, cell or file.
    pub what: String,
    /// The mod that loads first.
    pub loser: String,
    /// The mod whose change stands.
    pub winner: String,
}

/// Something that a package lets the player choose.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The package's id.
    pub package: String,
    /// What scripts call it.
    pub name: String,
    /// What players see.
    pub title: String,
    /// What it is now.
    pub value: Plain,
    /// What it is unless the player chooses otherwise.
    pub default: Plain,
    /// What it may be, if that is a list.
    pub choices: Vec<Plain>,
    /// The least, the greatest and the step, if it is a number.
    pub range: Option<[f64; 3]>,
}

impl Setting {
    /// Whether it may be that.
    pub fn allows(&self, value: &Plain) -> bool {
        self.choices.contains(value)
            || self.range.zip(value.number()).is_some_and(|([min, max, _], number)| (min..=max).contains(&number))
    }
}

#[derive(Default)]
pub(crate) struct Loading {
    pub replacements: FxHashMap<FileId, FileId>,
    pub conflicts: Vec<Conflict>,
    pub settings: Vec<Setting>,
}

impl Host {
    /// Runs every package's `main.lua`.
    pub fn run_packages(&self, lua: &mut Lua) -> Checked<()> {
        for package in self.program.ids() {
            let (globals, name) = (new_globals(lua, self), format!("globals {}", self.program.package(package).id()));
            self.known.roots.table(lua).set(lua, lua.str(name), globals);
            self.modules.borrow_mut().globals.push(crate::luau::Pinned::new(lua, globals));
        }
        for package in self.program.ids().skip(GAME.into()) {
            self.owner.set(package);
            let id = self.program.package(package).id();
            self.program
                .package(package)
                .file("main.lua")
                .map_err(|_| Problem::new("the file is missing").in_file(id, "main.lua"))?;
            self.run_module(lua, (package, "main.lua"), "main")?;
            lua.truncate(0);
        }
        // A file that a function requires by name loads now too, so that its top level takes edits like any other.
        let mut next = 0;
        while let Some((from, path, chunk)) =
            { self.modules.borrow().sources.get(next).map(|it| (it.package, it.path.clone(), it.chunk.clone())) }
        {
            next += 1;
            for name in &chunk.late_requires {
                if let Some((package, path)) =
                    self.find_module(name, (from, &path)).ok().filter(|(_, path)| !is_guest_path(path))
                {
                    self.owner.set(package.max(from).max(GAME));
                    self.run_module(lua, (package, &path), name)?;
                    lua.truncate(0);
                }
            }
        }
        Ok(())
    }

    /// Ends loading: makes the world, and brings in the files that play may yet ask for.
    pub fn finish_loading(&self, lua: &mut Lua) -> Checked<()> {
        self.owner.set(GAME);
        let kinds = self.finish_kinds(lua)?;
        *self.world.borrow_mut() = World::new(kinds);
        for package in self.program.ids().skip(GAME.into()) {
            for path in self.program.package(package).files.keys().filter(|path| !is_guest_path(path)) {
                // A broken file that nothing uses is no error. Using it will raise the same problem again.
                if path.ends_with(".lua") {
                    self.load_file(lua, package, path).ok();
                } else if data_type(path).is_some() && path != reprise_packages::Manifest::FILE {
                    self.serve(lua, &(package, path.clone())).ok();
                }
            }
        }
        self.known.world.table(lua).set(lua, lua.str("view"), self.settings.borrow().view);
        Ok(())
    }

    pub fn note_conflict(&self, what: String, earlier: PackageId, later: PackageId) {
        if earlier != later && earlier > GAME {
            let [loser, winner] = [earlier, later].map(|id| self.program.package(id).id().to_string());
            self.loading.borrow_mut().conflicts.push(Conflict { what, loser, winner });
        }
    }
}

pub(crate) fn game(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_define("game")?;
    let (mut options, mut settings) = (lua.named(1, "the game's settings").options()?, host.settings.borrow().clone());
    let view = options.take("view");
    settings.view = view.or(settings.view, Named::flat)?;
    if settings.view.min_element() < 1.0 {
        return Err(view.wrong("at least vec(1, 1)"));
    }
    settings.background = options.take("background").or(settings.background, Named::color)?;
    settings.ghost = options.take("ghost").optional(Named::text)?.map(Into::into).or(settings.ghost.take());
    settings.is_3d =
        options.take("dimensions").optional(|given| given.count(2..=3))?.map(|it| it == 3).or(settings.is_3d);
    let mut camera = options.take("camera").options()?;
    for name in crate::api::camera::FIELDS {
        camera.take(name).optional(|given| crate::api::camera::set_field(&mut settings.camera, given))?;
    }
    camera.finish()?;
    if let Some(actions) = options.take("actions").optional(Named::table)? {
        if host.definer(lua).package == GAME && !std::mem::replace(&mut settings.names_actions, true) {
            settings.actions.clear();
        }
        let mut added = Vec::new();
        for (name, value) in crate::order::sorted_entries(lua, actions) {
            let name = Named { lua, name: "an action's name, as in actions = { jump = \"space\" },", value: name }
                .text()?
                .into_owned();
            let controls = Named { lua, name: &name, value }
                .names()?
                .iter()
                .map(|name| Control::named(name))
                .collect::<Checked<_>>()?;
            reprise_guard::check_deadline();
            settings.actions.retain(|action| action.name != name);
            added.push(Action { name, controls, cross: None });
        }
        if !host.options.is_shell {
            Action::provide_for_touch(&mut added, &settings.actions);
        }
        settings.actions.extend(added);
    }
    options.finish()?;
    host.known.world.table(lua).set(lua, lua.str("view"), settings.view);
    host.settings.replace(settings);
    Ok(0)
}

pub(crate) fn define(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_define("kind")?;
    host.define_kind(lua, &lua.named(1, "the kind's name").text()?, lua.named(2, "the kind's fields").table()?)?;
    lua.give(lua.arg(2))
}

/// Each value in a definition, a few tables deep, by its path. A parent in `is` counts as `is.<its name>`.
fn flatten<'l>(lua: &'l Lua, table: Table<'l>, prefix: &str, depth: usize, into: &mut BTreeMap<String, Value<'l>>) {
    for (key, value) in table.entries().filter(|(key, _)| key.is_public()).take(4096usize.saturating_sub(into.len())) {
        let name = if prefix == "is." { value.str() } else { key.str() };
        let path = format!("{prefix}{}", name.map_or_else(|| show(lua, key, 0), |name| name.text().into()));
        if let Some(inner) = value.table().filter(|inner| depth > 0 && !inner.is_frozen()) {
            flatten(lua, inner, &format!("{path}."), depth - 1, into);
        }
        into.insert(path, value);
    }
}

pub(crate) fn patch(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_define("patch")?;
    let (name, author) = (lua.named(1, "what to patch").text()?.into_owned(), host.definer(lua));
    lua.named(2, "the patch").function()?;
    let Some(id) = host.find_kind(&name, author.package) else {
        let file = if data_type(&name).is_some() {
            host.find_file(&name, author.package)?.id.clone()
        } else {
            return Err(host.no_such_kind(&name));
        };
        return host.patch_sheet(lua, file, 2, author).map(|()| 0);
    };
    let own = host.kinds.borrow().get(id).own;
    let fields = |lua| {
        let mut fields = BTreeMap::new();
        flatten(lua, own.table(lua), "", 4, &mut fields);
        fields
    };
    let before = lua.table(0, 0);
    fields(lua).into_iter().for_each(|(path, value)| before.set(lua, lua.str(path), value));
    [before.into(), lua.arg(2), own.get(lua)].into_iter().for_each(|value| lua.push(value));
    lua.call(1, Some(0));
    let (before, mut after) = (lua.top().table().expect("it was pushed"), BTreeMap::new());
    flatten(lua, own.table(lua), "", 4, &mut after);
    before.named().into_iter().for_each(|(path, _)| _ = after.entry(path.text().into()).or_insert(Value::NIL));
    let kind = &mut host.kinds.borrow_mut().all[id.index()];
    for (path, value) in after.into_iter().filter(|(path, value)| before.field(lua, path) != *value) {
        let is_leaf = value.table().is_none_or(Table::is_frozen);
        if let Some(earlier) = kind.patched.insert(path.clone(), author).filter(|_| is_leaf) {
            host.note_conflict(format!("{path} of {}", kind.name), earlier.package, author.package);
        }
    }
    Ok(0)
}

pub(crate) fn replace(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_define("replace")?;
    let author = host.definer(lua).package;
    let old = host.find_file(&lua.named(1, "the file to replace").text()?, GAME)?.id.clone();
    let new = host.find_file(&lua.named(2, "the replacement").text()?, author)?.id.clone();
    let types = [crate::fields::PICTURES, crate::api::effects::SOUNDS, crate::api::draw::FONTS];
    let sort = |(_, path): &FileId| {
        types.iter().position(|endings| endings.iter().any(|it| path.to_lowercase().ends_with(it)))
    };
    if sort(&old).is_none() || sort(&old) != sort(&new) {
        return Err(Problem::new("replace swaps a picture, a sound or a font for another; use patch for a table"));
    }
    let what = format!("{}:{}", host.program.package(old.0).id(), old.1);
    let earlier = host.loading.borrow_mut().replacements.insert(old, new);
    earlier.inspect(|(earlier, _)| host.note_conflict(what, *earlier, author));
    Ok(0)
}

pub(crate) fn setting(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_define("setting")?;
    let (name, mut options) =
        (lua.named(1, "the setting's name").text()?.into_owned(), lua.named(2, "the setting").options()?);
    let package = host.program.package(host.definer(lua).package).id().to_string();
    let plain = |given: Named| Plain::read(lua, given.value, 1 << 20, &mut |_| {});
    let (default, title) =
        (options.take("default"), options.take("title").or(name.as_str().into(), Named::text)?.into_owned());
    let (value, mut choices) = (plain(default)?, options.take("choices").or(Vec::new(), |given| given.list(plain))?);
    let [min, max, step] = ["min", "max", "step"].map(|name| options.take(name).optional(Named::number));
    let range = min?.zip(max?).zip(Some(step?)).map(|((min, max), step)| [min, max, step.unwrap_or(1.0)]);
    options.finish()?;
    choices.extend([false, true].map(Plain::Bool).into_iter().filter(|_| matches!(value, Plain::Bool(_))));
    let mut setting = Setting { package, name, title, default: value.clone(), value, choices, range };
    if !setting.allows(&setting.value) {
        return Err(default.wrong("true or false, one of the choices, or a number between min and max"));
    }
    match host.program.choices.get(&setting.package).and_then(|chosen| chosen.get(&setting.name)) {
        Some(chosen) if setting.allows(chosen) => setting.value = chosen.clone(),
        Some(chosen) => {
            let message = format!(
                "the setting \"{}\" cannot be {}, so it has its default",
                setting.name,
                show(lua, chosen.to_lua(lua), 0)
            );
            host.warn(host.placed(Problem::new(message), host.here(lua)));
        }
        None => {}
    }
    lua.push(setting.value.to_lua(lua));
    host.loading.borrow_mut().settings.push(setting);
    Ok(1)
}
