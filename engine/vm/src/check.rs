//! The mistakes that show without playing.

use std::rc::Rc;
use std::sync::Arc;

use reprise_luau::{Chunk, Lua, Table};
use reprise_packages::{Package, Problem, did_you_mean};
use reprise_program::{PackageId, Program, data_type};
use reprise_scene::{Asset, Picture};
use reprise_script::{
    Checked, Crash, FORM_FIELDS, Field, HANDLERS, Host, Kind, MODELS, PICTURES, is_guest_path, model_file,
};
use rustc_hash::FxHashSet;

use crate::vm::{NO_HURRY, Vm};

const TEST_GLOBALS: [&str; 4] = ["test", "step", "expect", "expect_near"];
/// Globals of other Luas, which a portable library may test for.
const FOREIGN: [&str; 17] = [
    "_ENV",
    "arg",
    "bit",
    "collectgarbage",
    "debug",
    "dofile",
    "getfenv",
    "io",
    "jit",
    "load",
    "loadfile",
    "loadstring",
    "love",
    "newproxy",
    "os",
    "package",
    "setfenv",
];
const EVENTS: [&str; 6] = ["start", "tick", "draw", "reloaded", "migrate", "check"];

/// What newcomers call a handler, and its name.
const ALIASES: [(&str, &str); 5] = [
    ("on_spawn", "spawned"),
    ("spawn", "spawned"),
    ("on_update", "update"),
    ("on_touch", "touch"),
    ("touched", "touch"),
];

/// Each script, table, map, picture and model of a package that cannot be read. It calls `on_each` for every file.
pub fn check_files(program: &Program, package: &Arc<Package>, on_each: impl Fn()) -> Vec<Problem> {
    let mut problems = Vec::new();
    for path in package.files.keys() {
        on_each();
        problems.extend(check_file(program, package, path));
    }
    problems
}

fn check_file(program: &Program, package: &Arc<Package>, path: &str) -> Option<Problem> {
    if path.ends_with(".lua") {
        return program.compile(package, path).err();
    }
    if data_type(path).is_some() {
        return program.check_data(package, path);
    }
    let is_one_of = |types: &[&str]| types.iter().any(|it| path.to_lowercase().ends_with(&format!(".{it}")));
    let file = &package.files[path];
    let asset = Asset { name: path.into(), hash: file.hash, bytes: Rc::new(file.clone()) };
    let cause = if is_one_of(MODELS) {
        model_file(package, path, asset).decode().err()
    } else if is_one_of(PICTURES) {
        Picture::decode(&asset).err()
    } else {
        None
    };
    cause.map(|cause| Problem::new(cause).in_file(package.id(), path))
}

impl Vm {
    /// The globals, kinds, files and actions that a package names but that do not exist, and its misspelt handlers.
    pub fn check(&mut self, name: &str) -> Result<Vec<Problem>, Crash> {
        let Some(package) = self.program().find(name) else { return Ok(Vec::new()) };
        self.look(NO_HURRY, |lua, host| Ok(Check { lua, host, package, loaded: host.modules.chunks() }.run()))
    }
}

/// The check of one package of a loaded game.
struct Check<'a> {
    lua: &'a Lua,
    host: &'a Host,
    package: PackageId,
    /// The files of every package.
    loaded: Vec<Rc<Chunk>>,
}

/// The fields of a kind that the engine reads, and that are worth suggesting.
fn engine_names() -> impl Iterator<Item = &'static str> {
    HANDLERS.into_iter().chain(FORM_FIELDS).chain(["touch", "untouch", "lifetime", "sprite", "state"])
}

impl Check<'_> {
    fn files(&self) -> &Package {
        self.host.context.program.package(self.package)
    }

    fn own_globals(&self) -> Table<'_> {
        self.host.modules.globals_of(self.lua, self.package)
    }

    fn run(&self) -> Vec<Problem> {
        let (program, package) = (&self.host.context.program, self.files());
        let scripts = package.files.keys().filter(|path| path.ends_with(".lua"));
        let chunks: Vec<_> = scripts.filter_map(|path| Some((path, program.compile(package, path).ok()?))).collect();
        let assigned = chunks.iter().flat_map(|(_, chunk)| &chunk.globals).filter(|(.., is_set)| *is_set);
        let defined = [self.lua.globals(), self.own_globals()].into_iter().flat_map(Table::named);
        let known =
            assigned.map(|(name, ..)| name.clone()).chain(defined.map(|(name, _)| name.text().into())).collect();
        let mut errors = self.misspelt_fields();
        for (path, chunk) in &chunks {
            let placed = |(problem, line): (Problem, u32)| problem.in_file(package.id(), path).at_line(line);
            errors.extend(self.check_script(path, chunk, &known).into_iter().map(placed));
        }
        errors
    }

    /// Each mistake with its line. `known` is every global that the package can see.
    fn check_script(&self, path: &str, chunk: &Chunk, known: &FxHashSet<String>) -> Vec<(Problem, u32)> {
        let mut errors = Vec::new();
        for (name, line, _) in &chunk.globals {
            let is_foreign = FOREIGN.contains(&name.as_str());
            let is_of_tests = is_guest_path(path) && TEST_GLOBALS.contains(&name.as_str());
            if known.contains(name) || (is_foreign && chunk.probed.contains(name)) || is_of_tests {
                continue;
            }
            let help = if is_foreign {
                Some("other Luas have it, but Reprise does not".into())
            } else {
                did_you_mean(name, known.iter().map(String::as_str))
            };
            errors.push((Problem::new(format!("no global named \"{name}\"")).help(help), *line));
        }
        for (name, line) in chunk.members.iter().filter(|(name, _)| !chunk.probed.contains(name)) {
            errors.extend(self.missing_member(name).map(|problem| (problem, *line)));
        }
        for (call, name, line) in &chunk.mentions {
            errors.extend(self.check_mention(path, call, name).err().map(|problem| (problem, *line)));
        }
        errors
    }

    /// `library.field`, if that is one of the engine's libraries and has no such field.
    fn missing_member(&self, name: &str) -> Option<Problem> {
        let (lua, (library, field)) = (self.lua, name.split_once('.')?);
        let is_engines = self.own_globals().field(lua, library).is_nil() && library != "_G";
        let table = lua.globals().field(lua, library).table().filter(|it| is_engines && it.metatable().is_none())?;
        let names: Vec<_> = table.named().into_iter().map(|(name, _)| name.text()).collect();
        if names.iter().any(|known| known == field) {
            return None;
        }
        let help = did_you_mean(field, names.iter().map(|name| &**name));
        Some(Problem::new(format!("{library} has no \"{field}\"")).help(help))
    }

    /// Checks a name that a file hands straight to one of the engine's functions.
    fn check_mention(&self, path: &str, call: &str, name: &str) -> Checked<()> {
        let (host, package) = (self.host, self.package);
        let kind = || host.kinds.find(name, package).map(|_| ()).ok_or_else(|| host.kinds.unknown(name));
        match call {
            "require" => host.modules.find(name, (package, path)).map(|_| ()),
            // A test may define kinds of its own.
            _ if path.starts_with("tests/") => Ok(()),
            "spawn" | "world.all" | "world.count" | "world.first" | ":is" | ":touching" | "trajectory.predict"
            | "trajectory.aim" => kind(),
            "data" | "draw.model" | "draw.sprite" | "sound.play" | "sound.music" | "tile_layer" | "sprite" => {
                host.files.find(name, package).map(|_| ())
            }
            "input.held" | "input.pressed" | "input.released" | "input.axis" => host.config.check_action(name),
            "on" => self.check_event(name),
            _ if call.starts_with("spawner.") => kind(),
            _ => Ok(()),
        }
    }

    /// An event's name may be made in play, so only one that is nearly that of a known event is a mistake.
    fn check_event(&self, name: &str) -> Checked<()> {
        let mentions = self.loaded.iter().flat_map(|chunk| &chunk.mentions);
        let emitted = mentions.filter(|(call, ..)| call == "emit").map(|(_, name, _)| name.as_str());
        if emitted.chain(EVENTS).any(|known| known == name) {
            return Ok(());
        }
        match did_you_mean(if name == "update" { "tick" } else { name }, EVENTS) {
            Some(help) => Err(Problem::new(format!("nothing emits \"{name}\"")).help(help)),
            None => Ok(()),
        }
    }

    /// Fields of kinds that are nearly the name of one that the engine reads, and that no script reads either.
    fn misspelt_fields(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for kind in self.host.kinds.ids().map(|id| self.host.kinds.get(id)) {
            let names = kind.own.table(self.lua).named().into_iter().map(|(name, _)| name.text());
            problems.extend(names.filter_map(|name| self.misspelling(&kind, &name)));
        }
        problems
    }

    fn misspelling(&self, kind: &Kind, name: &str) -> Option<Problem> {
        let author = kind.author_of(name);
        let is_engines = Field::named(name).is_some() || engine_names().any(|known| known == name);
        if author.package != self.package || is_engines || self.loaded.iter().any(|chunk| chunk.words.contains(name)) {
            return None;
        }
        let help = match ALIASES.iter().find(|(alias, _)| *alias == name) {
            Some((_, meant)) => format!("did you mean \"{meant}\"?"),
            None => did_you_mean(name, engine_names())?,
        };
        let problem = Problem::new(format!("nothing reads the field \"{name}\" of {}", kind.name)).help(help);
        let mut problem = self.host.modules.placed(problem, author.place);
        // The place is that of the whole definition, and the field is on that line or a later one.
        let text = self.files().file(&problem.file).and_then(|file| file.text()).unwrap_or_default();
        let sets_it = |line: &str| line.split(name).skip(1).any(|after| after.trim_start().starts_with('='));
        problem.line +=
            text.lines().skip(problem.line.saturating_sub(1) as usize).position(sets_it).unwrap_or(0) as u32;
        Some(problem)
    }
}
