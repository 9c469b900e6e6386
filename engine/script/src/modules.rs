//! Lua files in the VM: loading them, each package's globals, and `require`.

use std::rc::Rc;

use reprise_packages::{Problem, did_you_mean, join_path};
use reprise_sim::Random;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::host::{Host, Phase};
use crate::luau::{Code, Lua, Outcome, Pinned, Table, Value};
use crate::order::{ANY_NEXT, EACH};
use crate::program::{PackageId, STD};
use crate::syntax::{Chunk, Outline};

/// A function's tag holds its file's number, from 1, above its package's.
const FILE_SHIFT: u32 = PackageId::BITS;
const MAX_NESTED_REQUIRES: usize = 64;

/// Whose globals a file runs with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Realm {
    /// Its package's. Only functions of this realm can be part of the game's state.
    Game,
    /// The engine's own Lua, which tracebacks leave out.
    Engine,
    /// A bot's, a test's or the console's.
    Guest,
}

pub(crate) struct Source {
    pub package: PackageId,
    pub path: Rc<str>,
    /// `package/path`.
    pub name: Rc<str>,
    pub realm: Realm,
    pub chunk: Rc<Chunk>,
    pub outline: Rc<Outline>,
    pub main: Pinned,
    /// By the number of the literal; `None` where the compiler found it unreachable.
    pub code: Vec<Option<Code>>,
}

#[derive(Default)]
pub(crate) struct Modules {
    pub sources: Vec<Source>,
    by_name: FxHashMap<Rc<str>, usize>,
    /// By package.
    pub globals: Vec<Pinned>,
    running: Vec<Rc<str>>,
    /// The globals of the bot or the test, the built-ins that they see, and the modules that they have required.
    pub guest: Option<[Pinned; 3]>,
}

impl Modules {
    pub fn tag_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).map(|&index| tag(index, self.sources[index].package))
    }

    pub fn source(&self, tag: usize) -> Option<&Source> {
        self.sources.get((tag >> FILE_SHIFT).checked_sub(1)?)
    }

    /// The package of the innermost file whose top level is running.
    pub fn loading_package(&self) -> Option<PackageId> {
        self.named(self.running.last()?).map(|source| source.package)
    }

    pub fn named(&self, name: &str) -> Option<&Source> {
        self.by_name.get(name).map(|&index| &self.sources[index])
    }
}

fn tag(index: usize, package: PackageId) -> usize {
    (index + 1) << FILE_SHIFT | usize::from(package)
}

pub(crate) fn is_guest_path(path: &str) -> bool {
    path.starts_with("bots/") || path.starts_with("tests/")
}

impl Host {
    /// The package and the path of a function's file, unless it is the engine's own.
    pub fn file_of(&self, tag: usize) -> Option<(PackageId, Rc<str>)> {
        let modules = self.modules.borrow();
        modules
            .source(tag)
            .filter(|source| source.realm != Realm::Engine)
            .map(|source| (source.package, source.path.clone()))
    }

    pub fn globals_of<'l>(&self, lua: &'l Lua, package: PackageId) -> Table<'l> {
        self.modules.borrow().globals[usize::from(package)].table(lua)
    }

    /// Loads a chunk without running it. Its globals are the table on top of the stack, which it pops.
    pub fn load_chunk(
        &self,
        lua: &mut Lua,
        (package, path): (PackageId, &str),
        realm: Realm,
        chunk: Rc<Chunk>,
    ) -> Pinned {
        let name: Rc<str> = format!("{}/{path}", self.program.package(package).id()).into();
        let index = self.modules.borrow().sources.len();
        let loaded = lua.load(&name, &chunk.bytecode, tag(index, package));
        let (main, outline) = (Pinned::new(lua, lua.top()), chunk.outline(lua, &loaded));
        lua.truncate(lua.height() - 1);
        let mut code = vec![None; outline.literals.len()];
        loaded.into_iter().for_each(|it| code[it.literal()] = Some(it));
        let modules = &mut self.modules.borrow_mut();
        modules.by_name.insert(name.clone(), index);
        modules.sources.push(Source { package, path: path.into(), name, realm, chunk, outline, main, code });
        main
    }

    /// The main function of a package's file, loaded on first use.
    pub fn load_file(&self, lua: &mut Lua, package: PackageId, path: &str) -> Result<Pinned, Problem> {
        let name = format!("{}/{path}", self.program.package(package).id());
        if let Some(source) = self.modules.borrow().named(&name) {
            return Ok(source.main);
        }
        let chunk = self.program.compile(self.program.package(package), path)?;
        if !is_guest_path(path) {
            lua.push(self.globals_of(lua, package));
            return Ok(self.load_chunk(lua, (package, path), Realm::Game, chunk));
        }
        let guest = self.modules.borrow().guest;
        let [globals, builtins, _] =
            guest.ok_or_else(|| Problem::new("only bots and tests can require files in bots/ and tests/"))?;
        let own = Pinned::new(lua, lua.globals());
        lua.set_globals(builtins.table(lua));
        lua.push(globals.get(lua));
        let main = self.load_chunk(lua, (package, path), Realm::Guest, chunk);
        lua.set_globals(own.table(lua));
        Ok(main)
    }

    /// The file that code in `from` means by a name given to `require`.
    pub fn find_module(&self, name: &str, (from, file): (PackageId, &str)) -> Result<(PackageId, String), Problem> {
        let (package, path) = match name.strip_prefix('@').map(|rest| rest.split_once('/').unwrap_or((rest, "main"))) {
            Some((id, path)) => {
                let help = || did_you_mean(id, self.program.packages().iter().map(|package| package.id()));
                let unknown = || Problem::new(format!("no package named \"{id}\" is loaded")).help(help());
                (self.program.find(id).ok_or_else(unknown)?, join_path("", path))
            }
            None if name.starts_with("./") || name.starts_with("../") => (from, join_path(&format!("{file}/.."), name)),
            None => (from, join_path("", &name.strip_suffix(".lua").unwrap_or(name).replace('.', "/"))),
        };
        let path = path.ok_or_else(|| Problem::new(format!("\"{name}\" leads out of the package")))?;
        let (files, stem) = (&self.program.package(package).files, path.strip_suffix(".lua").unwrap_or(&path));
        let found =
            [format!("{stem}.lua"), format!("{stem}/init.lua")].into_iter().find(|path| files.contains_key(path));
        found.map(|path| (package, path)).ok_or_else(|| {
            let help = did_you_mean(stem, files.keys().filter_map(|path| path.strip_suffix(".lua")));
            Problem::new(format!("no module \"{name}\": {} has no file {stem}.lua", self.program.package(package).id()))
                .help(help)
        })
    }

    /// Pushes what a file returns, running it if it has not run. `spelling` is what the file gets as `...`.
    pub fn run_module(&self, lua: &mut Lua, (package, path): (PackageId, &str), spelling: &str) -> Result<(), Problem> {
        let name: Rc<str> = format!("{}/{path}", self.program.package(package).id()).into();
        let guest = self.modules.borrow().guest.filter(|_| is_guest_path(path));
        let (results, key) = (guest.map_or(self.known.roots, |[.., results]| results), format!("module {name}"));
        let known = results.table(lua).field(lua, &key);
        if !known.is_nil() {
            lua.push(known);
            return Ok(());
        }
        if self.phase.get() != Phase::Loading && guest.is_none() {
            let help = "require it at the top of a file of the game".to_string();
            let unloaded = || Problem::new(format!("{name} was not loaded with the game")).help(help);
            (self.phase.get() == Phase::Playing && package != STD).then_some(()).ok_or_else(unloaded)?;
        }
        let running = self.modules.borrow().running.clone();
        if running.contains(&name) || running.len() > MAX_NESTED_REQUIRES {
            let help = "require one of them inside the function that uses it".to_string();
            return Err(
                Problem::new(format!("these files each require the next: {} → {name}", running.join(" → "))).help(help)
            );
        }
        let main = self.load_file(lua, package, path)?;
        let _running = Running::enter(self, name);
        lua.push(main.get(lua));
        lua.push(lua.str(spelling));
        lua.call(1, Some(1));
        let result = lua.top().or_else(|| true.into());
        results.table(lua).set(lua, lua.str(&key), result);
        lua.truncate(lua.height() - 1);
        lua.push(result);
        Ok(())
    }
}

/// A file whose top level is running. While loading, it has a random stream of its own.
struct Running<'a>(&'a Host, Option<Random>);

impl<'a> Running<'a> {
    fn enter(host: &'a Host, name: Rc<str>) -> Self {
        let outer = (host.phase.get() == Phase::Loading)
            .then(|| host.side_random.replace(Random::new(xxh3_64(name.as_bytes()))));
        host.modules.borrow_mut().running.push(name);
        Self(host, outer)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.modules.borrow_mut().running.pop();
        self.1.map(|outer| self.0.side_random.replace(outer));
    }
}

pub(crate) fn require(lua: &mut Lua, host: &Host) -> Outcome {
    let name = lua.named(1, "the module's name").text()?.into_owned();
    let from = lua.frames().into_iter().find_map(|frame| host.file_of(frame.tag));
    let (from, file) = from.unwrap_or_else(|| (host.owner.get(), "main.lua".into()));
    let (package, path) = host.find_module(&name, (from, &file))?;
    host.run_module(lua, (package, &path), &name)?;
    if host.phase.get() != Phase::Watching {
        return Ok(1);
    }
    // A bot's `require` must know whether the module is the bot's own.
    lua.push(is_guest_path(&path));
    Ok(2)
}

/// Sets a global. Code caches the built-ins when it loads, so a package that shadows one must stop using that cache.
pub(crate) fn set_global<'l>(
    lua: &'l Lua,
    globals: Table<'l>,
    name: Value<'l>,
    value: Value<'l>,
) -> Result<(), Problem> {
    // Loops are compiled on the promise that these are the engine's.
    if let Some(name) = name.str().filter(|name| ["ipairs", EACH, ANY_NEXT].map(str::as_bytes).contains(&name.bytes()))
    {
        return Err(Problem::new(format!("the global {} cannot be replaced; make it a local", name.text())));
    }
    globals.set(lua, name, value);
    if !lua.globals().get(name).is_nil() {
        globals.trust_builtins(false);
    }
    Ok(())
}

/// A table of globals that falls back on the built-ins.
pub(crate) fn new_globals<'l>(lua: &'l Lua, host: &Host) -> Table<'l> {
    let globals = lua.table(0, 0);
    globals.set(lua, lua.str("_G"), globals);
    globals.set_metatable(lua, host.internal(lua, "globals").table());
    globals.trust_builtins(true);
    globals
}
