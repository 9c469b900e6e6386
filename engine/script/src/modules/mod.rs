//! Lua files in the VM: loading them, each package's globals, and `require`.
//!
//! What a module returns and what globals hold are under the roots, and so in every snapshot. The code is not: a
//! snapshot names a closure's file and literal, and a restore finds those among the files that it has loaded.

mod places;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use places::{Author, Place};
use reprise_luau::{ANY_NEXT, Chunk, EACH, Lua, Pinned, Script, Table, Value};
use reprise_packages::{Problem, did_you_mean, join_path};
use reprise_program::{Cache, GAME, PackageId, STD};
use reprise_sim::Random;
use reprise_snapshot::Version;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::context::{Context, Phase};
use crate::random::RandomStreams;
use crate::values::Checked;

/// A function's tag holds its file's number, from 1, above its package's.
const FILE_SHIFT: u32 = PackageId::BITS;
const MAX_NESTED_REQUIRES: usize = 64;

thread_local!(static ENGINE_CHUNKS: Cache<Chunk> = Cache::default());

/// Whose globals a file runs with.
#[derive(Clone, Copy, PartialEq)]
enum Realm {
    /// Its package's. Only functions of this realm can be part of the game's state.
    Game,
    /// The engine's own Lua, which tracebacks leave out.
    Engine,
    /// A bot's, a test's or the console's.
    Guest,
}

/// A file that has been loaded.
pub(crate) struct Source {
    pub package: PackageId,
    pub path: Rc<str>,
    /// `package/path`.
    pub name: Rc<str>,
    /// What its functions tell of it.
    pub tag: usize,
    realm: Realm,
    chunk: Rc<Chunk>,
    pub script: Script,
}

/// The tables of a bot or a test.
#[derive(Clone, Copy)]
struct Guest {
    globals: Pinned,
    builtins: Pinned,
    /// What the files that it has required have returned.
    results: Pinned,
}

/// The Lua files of one VM.
pub struct Modules {
    context: Rc<Context>,
    random: Rc<RandomStreams>,
    sources: RefCell<Vec<Rc<Source>>>,
    by_name: RefCell<FxHashMap<Rc<str>, Rc<Source>>>,
    /// By package.
    globals: RefCell<Vec<Pinned>>,
    /// The files whose top level is running, the outermost first.
    running: RefCell<Vec<Rc<Source>>>,
    guest: Cell<Option<Guest>>,
    functions: Cell<usize>,
    /// How many of the sources are machine code.
    compiled: Cell<usize>,
}

/// Whether a file is a bot's or a test's, and so no part of the game.
pub fn is_guest_path(path: &str) -> bool {
    path.starts_with("bots/") || path.starts_with("tests/")
}

/// Sets a global. Code caches the built-ins when it loads, so a package that shadows one must stop using that cache.
pub fn set_global<'l>(lua: &'l Lua, globals: Table<'l>, name: Value<'l>, value: Value<'l>) -> Checked<()> {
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

impl Modules {
    pub(crate) fn new(context: Rc<Context>, random: Rc<RandomStreams>) -> Self {
        Self {
            context,
            random,
            sources: RefCell::default(),
            by_name: RefCell::default(),
            globals: RefCell::default(),
            running: RefCell::default(),
            guest: Cell::default(),
            functions: Cell::default(),
            compiled: Cell::default(),
        }
    }

    /// Sets up this thread's cache of the engine's own Lua, which a first load would otherwise do.
    pub fn prepare_thread() {
        ENGINE_CHUNKS.with(|_| {});
    }

    fn source_at(&self, index: usize) -> Option<Rc<Source>> {
        self.sources.borrow().get(index).cloned()
    }

    pub(crate) fn named(&self, name: &str) -> Option<Rc<Source>> {
        self.by_name.borrow().get(name).cloned()
    }

    fn name_of(&self, package: PackageId, path: &str) -> String {
        format!("{}/{path}", self.context.program.id(package))
    }

    /// What has been compiled of every file that has been loaded.
    pub fn chunks(&self) -> Vec<Rc<Chunk>> {
        self.sources.borrow().iter().map(|source| source.chunk.clone()).collect()
    }

    /// How many function literals have been loaded.
    pub fn function_count(&self) -> usize {
        self.functions.get()
    }

    /// A package's globals.
    pub fn globals_of<'l>(&self, lua: &'l Lua, package: PackageId) -> Table<'l> {
        self.globals.borrow()[usize::from(package)].table(lua)
    }

    /// Whether a table is the globals of some package.
    pub fn is_globals(&self, lua: &Lua, table: Table) -> bool {
        table.metatable().is_some_and(|metatable| Some(metatable) == self.context.internal(lua, "globals").table())
    }

    /// Loads a chunk without running it. Returns its main function.
    fn load_chunk(
        &self,
        lua: &mut Lua,
        file: (PackageId, &str),
        realm: Realm,
        chunk: Rc<Chunk>,
        globals: Pinned,
    ) -> Rc<Source> {
        let (package, path) = file;
        let name: Rc<str> = self.name_of(package, path).into();
        let tag = (self.sources.borrow().len() + 1) << FILE_SHIFT | usize::from(package);
        let script = Script::load(lua, &name, &chunk, globals, tag);
        self.functions.set(self.functions.get() + script.outline().literals.len());
        let source = Rc::new(Source { package, path: path.into(), name: name.clone(), tag, realm, chunk, script });
        self.by_name.borrow_mut().insert(name, source.clone());
        self.sources.borrow_mut().push(source.clone());
        source
    }

    /// A package's file, loaded on first use.
    pub(crate) fn load_file(&self, lua: &mut Lua, package: PackageId, path: &str) -> Checked<Rc<Source>> {
        if let Some(source) = self.named(&self.name_of(package, path)) {
            return Ok(source);
        }
        let program = &self.context.program;
        let chunk = program.compile(program.package(package), path)?;
        if !is_guest_path(path) {
            let globals = self.globals.borrow()[usize::from(package)];
            return Ok(self.load_chunk(lua, (package, path), Realm::Game, chunk, globals));
        }
        let no_guest = || Problem::new("only bots and tests can require files in bots/ and tests/");
        let guest = self.guest.get().ok_or_else(no_guest)?;
        let own = Pinned::new(lua, lua.globals());
        lua.set_globals(guest.builtins.table(lua));
        let source = self.load_chunk(lua, (package, path), Realm::Guest, chunk, guest.globals);
        lua.set_globals(own.table(lua));
        Ok(source)
    }

    /// Runs some of the engine's own Lua, which gets the internals and that many values from the top of the stack.
    /// Pushes its result.
    pub fn run_engine_lua(&self, lua: &mut Lua, name: &str, text: &'static str, arguments: usize) -> Checked<()> {
        let chunk =
            ENGINE_CHUNKS.with(|chunks| chunks.get_or_make(text.as_ptr().addr() as u64, || Chunk::new(text)))?;
        let (first, globals) = (lua.height() + 1 - arguments, Pinned::new(lua, lua.globals()));
        let source = self.load_chunk(lua, (STD, name), Realm::Engine, chunk, globals);
        lua.push(source.script.main().get(lua));
        lua.push(self.context.internals(lua));
        lua.push_all((first..first + arguments).map(|place| lua.arg(place)));
        lua.call(1 + arguments, Some(1));
        Ok(())
    }

    /// Runs a line of the console with the game's globals, and leaves all its results.
    pub fn run_console(&self, lua: &mut Lua, chunk: Chunk) {
        let globals = self.globals.borrow()[usize::from(GAME)];
        let source = self.load_chunk(lua, (GAME, "[console]"), Realm::Guest, chunk.into(), globals);
        lua.push(source.script.main().get(lua));
        lua.call(0, None);
    }

    /// From now on, files in `bots/` and `tests/` can be loaded, with those globals and those built-ins.
    pub fn set_guest<'l>(&self, lua: &'l Lua, globals: Table<'l>, builtins: Table<'l>) {
        globals.trust_builtins(true);
        builtins.trust_builtins(true);
        let [globals, builtins, results] = [globals, builtins, lua.table(0, 0)].map(|it| Pinned::new(lua, it));
        self.guest.set(Some(Guest { globals, builtins, results }));
    }

    /// The file that code in `from` means by a name given to `require`.
    pub fn find(&self, name: &str, (from, file): (PackageId, &str)) -> Checked<(PackageId, String)> {
        let program = &self.context.program;
        let (package, path) = match name.strip_prefix('@').map(|rest| rest.split_once('/').unwrap_or((rest, "main"))) {
            Some((id, path)) => {
                let help = || did_you_mean(id, program.packages().iter().map(|package| package.id()));
                let unknown = || Problem::new(format!("no package named \"{id}\" is loaded")).help(help());
                (program.find(id).ok_or_else(unknown)?, join_path("", path))
            }
            None if name.starts_with("./") || name.starts_with("../") => (from, join_path(&format!("{file}/.."), name)),
            None => (from, join_path("", &name.strip_suffix(".lua").unwrap_or(name).replace('.', "/"))),
        };
        let path = path.ok_or_else(|| Problem::new(format!("\"{name}\" leads out of the package")))?;
        let (files, stem) = (&program.package(package).files, path.strip_suffix(".lua").unwrap_or(&path));
        let found =
            [format!("{stem}.lua"), format!("{stem}/init.lua")].into_iter().find(|path| files.contains_key(path));
        found.map(|path| (package, path)).ok_or_else(|| {
            let help = did_you_mean(stem, files.keys().filter_map(|path| path.strip_suffix(".lua")));
            Problem::new(format!("no module \"{name}\": {} has no file {stem}.lua", program.id(package))).help(help)
        })
    }

    /// Pushes what the running code means by `require(name)`. Returns the path of its file.
    pub fn require(&self, lua: &mut Lua, name: &str) -> Checked<String> {
        let (package, path) = match lua.frames().into_iter().find_map(|frame| self.file_of(frame.tag)) {
            Some(from) => self.find(name, (from.package, &from.path))?,
            None => self.find(name, (self.context.owner(), "main.lua"))?,
        };
        self.run(lua, (package, &path), name)?;
        Ok(path)
    }

    /// Pushes what a file returns, running it if it has not run. `spelling` is what the file gets as `...`.
    pub fn run(&self, lua: &mut Lua, (package, path): (PackageId, &str), spelling: &str) -> Checked<()> {
        let name = self.name_of(package, path);
        let key = format!("module {name}");
        let guest = self.guest.get().filter(|_| is_guest_path(path));
        let known = self.results(lua, guest).field(lua, &key);
        if !known.is_nil() {
            lua.push(known);
            return Ok(());
        }
        let may_run = match self.context.phase() {
            Phase::Loading => true,
            Phase::Playing => guest.is_some() || package != STD,
            Phase::Drawing | Phase::Watching => guest.is_some(),
        };
        if !may_run {
            let help = "require it at the top of a file of the game".to_string();
            return Err(Problem::new(format!("{name} was not loaded with the game")).help(help));
        }
        self.check_for_circle(&name)?;
        let source = self.load_file(lua, package, path)?;
        lua.push(source.script.main().get(lua));
        lua.push(lua.str(spelling));
        let _running = Running::enter(self, source);
        lua.call(1, Some(1));
        let result = lua.top().or_else(|| true.into());
        self.results(lua, guest).set_field(lua, &key, result);
        lua.truncate(lua.height() - 1);
        lua.push(result);
        Ok(())
    }

    fn results<'l>(&self, lua: &'l Lua, guest: Option<Guest>) -> Table<'l> {
        guest.map_or_else(|| self.context.roots(lua), |guest| guest.results.table(lua))
    }

    fn check_for_circle(&self, name: &str) -> Checked<()> {
        let running = self.running.borrow();
        if running.len() <= MAX_NESTED_REQUIRES && running.iter().all(|source| *source.name != *name) {
            return Ok(());
        }
        let chain = running.iter().map(|source| &*source.name).collect::<Vec<_>>().join(" → ");
        let help = "require one of them inside the function that uses it".to_string();
        Err(Problem::new(format!("these files each require the next: {chain} → {name}")).help(help))
    }

    /// Makes each package's globals, and runs its `main.lua`.
    pub fn run_packages(&self, lua: &mut Lua) -> Checked<()> {
        let program = &self.context.program;
        for package in program.ids() {
            let globals = lua.table(0, 0);
            globals.set_field(lua, "_G", globals);
            globals.set_metatable(lua, self.context.internal(lua, "globals").table());
            globals.trust_builtins(true);
            self.context.roots(lua).set_field(lua, &format!("globals {}", program.id(package)), globals);
            self.globals.borrow_mut().push(Pinned::new(lua, globals));
        }
        for package in program.ids().skip(GAME.into()) {
            self.context.set_owner(package);
            if !program.package(package).files.contains_key("main.lua") {
                return Err(Problem::new("the file is missing").in_file(program.id(package), "main.lua"));
            }
            self.run(lua, (package, "main.lua"), "main")?;
            lua.truncate(0);
        }
        // A file that a function requires by name loads now too, so that its top level takes edits like any other.
        for source in (0..).map_while(|index| self.source_at(index)) {
            for name in &source.chunk.late_requires {
                if let Ok((package, path)) = self.find(name, (source.package, &source.path))
                    && !is_guest_path(&path)
                {
                    self.context.set_owner(package.max(source.package).max(GAME));
                    self.run(lua, (package, &path), name)?;
                    lua.truncate(0);
                }
            }
        }
        Ok(())
    }

    /// Whether any file is yet to be compiled to machine code.
    pub fn has_interpreted_files(&self) -> bool {
        self.compiled.get() < self.sources.borrow().len()
    }

    /// Compiles the next file to machine code.
    pub fn compile_one_file(&self, lua: &Lua) {
        let Some(source) = self.source_at(self.compiled.get()) else { return };
        self.compiled.set(self.compiled.get() + 1);
        if let Some(main) = source.script.main().get(lua).function().filter(|_| source.realm != Realm::Guest) {
            lua.compile_native(main);
        }
    }

    /// The files whose functions a snapshot can hold, in the order of their names, and which packages those are.
    pub(crate) fn capture(&self) -> Checked<(Vec<Rc<Source>>, Vec<Version>)> {
        let program = &self.context.program;
        let mut sources: Vec<_> = self.sources.borrow().iter().filter(|it| it.realm == Realm::Game).cloned().collect();
        sources.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        // A change to a standard module that the game does not use is no change to the game.
        let mut std_hash = Xxh3::new();
        for source in sources.iter().filter(|source| source.package == STD) {
            std_hash.update(&program.package(STD).file(&source.path)?.hash.to_le_bytes());
        }
        let version = |id| {
            let package = program.package(id);
            let hash = if id == STD { std_hash.digest() } else { package.hash };
            Version { id: package.id().into(), version: package.manifest.version.to_string(), hash }
        };
        Ok((sources, program.ids().map(version).collect()))
    }

    /// Does for globals that a restore has filled what [`set_global`] would have.
    pub(crate) fn restore(&self, lua: &Lua) {
        for globals in self.globals.borrow().iter().map(|globals| globals.table(lua)) {
            if globals.hashed().any(|(name, _)| !lua.globals().get(name).is_nil()) {
                globals.trust_builtins(false);
            }
        }
    }
}

/// A file whose top level is running. While loading, it has a random stream of its own.
struct Running<'a> {
    modules: &'a Modules,
    outer_stream: Option<Random>,
}

impl<'a> Running<'a> {
    fn enter(modules: &'a Modules, source: Rc<Source>) -> Self {
        let mut outer_stream = None;
        if modules.context.phase() == Phase::Loading {
            outer_stream = Some(modules.random.replace_side(Random::new(xxh3_64(source.name.as_bytes()))));
        }
        modules.running.borrow_mut().push(source);
        Self { modules, outer_stream }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.modules.running.borrow_mut().pop();
        if let Some(outer) = self.outer_stream {
            self.modules.random.replace_side(outer);
        }
    }
}
