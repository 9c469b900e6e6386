//! The mistakes that show without playing.

use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Package, Problem, did_you_mean};
use reprise_scene::{Asset, Picture};
use rustc_hash::FxHashSet;

use crate::data::data_type;
use crate::fields::{FORM_FIELDS, Field, MODELS, PICTURES};
use crate::files::model_file;
use crate::host::{Host, Phase};
use crate::kinds::HANDLERS;
use crate::luau::{Lua, Table};
use crate::modules::is_guest_path;
use crate::program::PackageId;
use crate::syntax::Chunk;
use crate::{Failure, Program, Vm};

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

/// `library.field`, if that is one of the engine's libraries and has no such field.
fn missing_member(lua: &Lua, own: Table, name: &str) -> Option<Problem> {
    let (library, field) = name.split_once('.')?;
    let table =
        lua.globals().field(lua, library).table().filter(|_| own.field(lua, library).is_nil() && library != "_G")?;
    let names: Vec<_> = table.named().into_iter().map(|(name, _)| name.text()).collect();
    let is_missing = table.metatable().is_none() && names.iter().all(|known| known != field);
    let help = || did_you_mean(field, names.iter().map(|name| &**name));
    is_missing.then(|| Problem::new(format!("{library} has no \"{field}\"")).help(help()))
}

impl Program {
    /// Each script, table, map, picture and model of a package that cannot be read.
    pub fn check_files(&self, package: &Arc<Package>, on_each: impl Fn()) -> Vec<Problem> {
        let problems = package.files.iter().inspect(|_| on_each()).filter_map(|(path, file)| {
            if path.ends_with(".lua") {
                self.compile(package, path).err()
            } else if data_type(path).is_some() {
                self.read_sheet(package, path).err()
            } else {
                let is_one_of =
                    |types: &[&str]| types.iter().any(|it| path.to_lowercase().ends_with(&format!(".{it}")));
                let asset = Asset { name: path.as_str().into(), hash: file.hash, bytes: Rc::new(file.clone()) };
                let cause = if is_one_of(MODELS) {
                    model_file(package, path, asset).decode().err()?
                } else {
                    is_one_of(PICTURES).then(|| Picture::decode(&asset))?.err()?
                };
                Some(Problem::new(cause).in_file(package.id(), path))
            }
        });
        problems.collect()
    }
}

impl Vm {
    /// The globals, kinds, files and actions that a package names but that do not exist, and its misspelt handlers.
    pub fn check(&mut self, name: &str) -> Result<Vec<Problem>, Failure> {
        let Some(id) = self.program().find(name) else { return Ok(Vec::new()) };
        self.enter(Phase::Drawing, u16::MAX.into(), |lua, host| {
            let package = host.program.package(id);
            let scripts = package.files.keys().filter(|path| path.ends_with(".lua"));
            let chunks: Vec<_> =
                scripts.filter_map(|path| Some((path, host.program.compile(package, path).ok()?))).collect();
            let assigned = chunks
                .iter()
                .flat_map(|(_, chunk)| &chunk.globals)
                .filter(|(.., is_set)| *is_set)
                .map(|(name, ..)| name.clone());
            let defined = [lua.globals(), host.globals_of(lua, id)]
                .into_iter()
                .flat_map(Table::named)
                .map(|(name, _)| name.text().into());
            let (known, mut errors): (FxHashSet<String>, _) =
                (assigned.chain(defined).collect(), host.misspelt_fields(lua, id));
            for (path, chunk) in &chunks {
                let is_known = |name: &str| {
                    known.contains(name)
                        || (chunk.probed.contains(name) && FOREIGN.contains(&name))
                        || (is_guest_path(path) && TEST_GLOBALS.contains(&name))
                };
                let unknown = chunk.globals.iter().filter(|(name, ..)| !is_known(name)).map(|(name, line, _)| {
                    let gone =
                        FOREIGN.contains(&name.as_str()).then(|| "other Luas have it, but Reprise does not".into());
                    let help = gone.or_else(|| did_you_mean(name, known.iter().map(String::as_str)));
                    (Problem::new(format!("no global named \"{name}\"")).help(help), *line)
                });
                let members = chunk.members.iter().filter(|(name, _)| !chunk.probed.contains(name));
                let members = members
                    .filter_map(|(name, line)| Some((missing_member(lua, host.globals_of(lua, id), name)?, *line)));
                let mentions = chunk
                    .mentions
                    .iter()
                    .filter_map(|(call, name, line)| Some((host.check_mention((id, path), call, name).err()?, *line)));
                errors.extend(
                    unknown
                        .chain(members)
                        .chain(mentions)
                        .map(|(problem, line)| problem.in_file(name, path).at_line(line)),
                );
            }
            Ok(errors)
        })
    }
}

impl Host {
    /// Checks a name that a file hands straight to one of the engine's functions.
    fn check_mention(&self, (package, path): (PackageId, &str), call: &str, name: &str) -> Result<(), Problem> {
        let kind = || self.find_kind(name, package).map(drop).ok_or_else(|| self.no_such_kind(name));
        match call {
            // A test may define kinds of its own.
            _ if path.starts_with("tests/") && call != "require" => Ok(()),
            "require" => self.find_module(name, (package, path)).map(drop),
            "spawn" | "world.all" | "world.count" | "world.first" | ":is" | ":touching" | "trajectory.predict"
            | "trajectory.aim" => kind(),
            "data" | "draw.model" | "draw.sprite" | "sound.play" | "sound.music" | "tile_layer" | "sprite" => {
                self.find_file(name, package).map(drop)
            }
            "input.held" | "input.pressed" | "input.released" | "input.axis" => self.check_action(name),
            "on" => self.check_event(name),
            _ if call.starts_with("spawner.") => kind(),
            _ => Ok(()),
        }
    }

    /// An event's name may be made in play, so only one that is nearly that of a known event is a mistake.
    fn check_event(&self, name: &str) -> Result<(), Problem> {
        let modules = self.modules.borrow();
        let mentions = modules.sources.iter().flat_map(|source| &source.chunk.mentions);
        let emitted = mentions.filter(|(call, ..)| call == "emit").map(|(_, name, _)| name.as_str());
        if emitted.chain(EVENTS).any(|known| known == name) {
            return Ok(());
        }
        let help = did_you_mean(if name == "update" { "tick" } else { name }, EVENTS);
        help.map_or(Ok(()), |help| Err(Problem::new(format!("nothing emits \"{name}\"")).help(help)))
    }

    /// Fields of kinds that are nearly the name of one that the engine reads, and that no script reads either.
    fn misspelt_fields(&self, lua: &Lua, package: PackageId) -> Vec<Problem> {
        let engine_names =
            || HANDLERS.into_iter().chain(FORM_FIELDS).chain(["touch", "untouch", "lifetime", "sprite", "state"]);
        let aliases = [
            ("on_spawn", "spawned"),
            ("spawn", "spawned"),
            ("on_update", "update"),
            ("on_touch", "touch"),
            ("touched", "touch"),
        ];
        let sources =
            self.modules.borrow().sources.iter().map(|source| source.chunk.clone()).collect::<Vec<Rc<Chunk>>>();
        let is_used = |name: &str| sources.iter().any(|chunk| chunk.words.contains(name));
        let kinds = self.kinds.borrow();
        let fields = kinds
            .all
            .iter()
            .flat_map(|kind| kind.own.table(lua).named().into_iter().map(move |(name, _)| (kind, name.text())));
        let unused = fields.filter(|(kind, name)| {
            kind.author_of(name).package == package && !is_used(name) && Field::named(name.as_bytes()).is_none()
        });
        let suspects =
            unused.filter(|(_, name)| !engine_names().any(|known| known == name)).filter_map(|(kind, name)| {
                let alias = aliases
                    .iter()
                    .find(|(alias, _)| *alias == name)
                    .map(|(_, meant)| format!("did you mean \"{meant}\"?"));
                let problem = Problem::new(format!("nothing reads the field \"{name}\" of {}", kind.name))
                    .help(alias.or_else(|| did_you_mean(&name, engine_names()))?);
                let mut problem = self.placed(problem, kind.author_of(&name).place);
                let text =
                    self.program.package(package).file(&problem.file).and_then(|file| file.text()).unwrap_or_default();
                let sets_it = |line: &str| line.split(&*name).skip(1).any(|after| after.trim_start().starts_with('='));
                problem.line +=
                    text.lines().skip(problem.line.saturating_sub(1) as usize).position(sets_it).unwrap_or(0) as u32;
                Some(problem)
            });
        suspects.collect()
    }
}
