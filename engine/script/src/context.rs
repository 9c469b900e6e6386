//! What every part needs: the program, what is running and for whom, the roots of Lua's state, and the way out for
//! what the game has to tell.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use reprise_luau::{Lua, Pinned, Table, Value};
use reprise_packages::Problem;
use reprise_program::{GAME, PackageId, Plain, Program, STD};
use reprise_scene::Stage;
use reprise_sim::KindId;

use crate::profile::Profiler;
use crate::store::Store;
use crate::values::Checked;

const MAX_WARNINGS: usize = 200;
const MAX_PRINTED: usize = 64 << 20;

/// What is running, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// The top level of files, which only defines.
    Loading,
    /// A tick, or something else that may change the game.
    Playing,
    /// `draw` handlers.
    Drawing,
    /// A bot.
    Watching,
}

/// When Lua is compiled to machine code. The results are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Native {
    /// Once ticks take long enough to repay it, one file a tick. Never on Android, where it is known to crash.
    #[default]
    Auto,
    /// From the start.
    On,
    /// Never.
    Off,
}

/// How a VM runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// When to use machine code.
    pub native: Native,
    /// Checks each write to an entity as it is made, which is slower but places errors exactly.
    pub careful: bool,
    /// Gives scripts `host`, which games never get.
    pub is_shell: bool,
}

/// What a game has to tell the outside since it was last asked.
#[derive(Default)]
pub struct Output {
    /// What `print` wrote.
    pub prints: Vec<String>,
    /// What the shell has asked for.
    pub requests: Vec<Plain>,
    /// What is wrong but stops nothing.
    pub warnings: Vec<Problem>,
    /// Each key of a store that has changed, with its value, which may be `nil`.
    pub store_changes: Store,
    /// What `world.restart` was given, if it was called.
    pub restart: Option<Plain>,
}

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

/// Strings that are needed too often to look up. Each is its own name.
#[expect(missing_docs)]
pub struct Keys {
    pub pos: Pinned,
    pub vel: Pinned,
    pub angle: Pinned,
    pub spin: Pinned,
    pub normal: Pinned,
    pub time: Pinned,
    pub tick: Pinned,
    pub entity: Pinned,
}

/// What the parts of one VM share.
pub struct Context {
    /// What it was loaded from.
    pub program: Rc<Program>,
    /// How it runs.
    pub options: Options,
    /// What it shows and sounds.
    pub stage: Rc<RefCell<Stage>>,
    /// Some strings.
    pub keys: Keys,
    pub(crate) profiler: Profiler,
    roots: Pinned,
    internals: Pinned,
    phase: Cell<Phase>,
    owner: Cell<PackageId>,
    output: RefCell<Output>,
    printed_bytes: Cell<usize>,
    conflicts: RefCell<Vec<Conflict>>,
}

impl Context {
    pub(crate) fn new(lua: &Lua, program: Rc<Program>, stage: Rc<RefCell<Stage>>, options: Options) -> Self {
        let [pos, vel, angle, spin, normal, time, tick, entity] =
            ["pos", "vel", "angle", "spin", "normal", "time", "tick", "entity"].map(|it| Pinned::new(lua, lua.str(it)));
        Self {
            program,
            options,
            stage,
            keys: Keys { pos, vel, angle, spin, normal, time, tick, entity },
            profiler: Profiler::default(),
            roots: Pinned::new(lua, lua.table(0, 0)),
            internals: Pinned::new(lua, lua.table(0, 0)),
            phase: Phase::Loading.into(),
            owner: GAME.into(),
            output: RefCell::default(),
            printed_bytes: Cell::default(),
            conflicts: RefCell::default(),
        }
    }

    /// The root of all that loading makes: globals, modules, kinds, handlers and data, by name. Whatever it reaches
    /// is in every snapshot.
    pub(crate) fn roots<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.roots.table(lua)
    }

    /// The engine's own functions and tables that are no globals. Saves know them by their names here.
    pub fn internals<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.internals.table(lua)
    }

    /// One of [`Self::internals`].
    pub fn internal<'l>(&self, lua: &'l Lua, name: &str) -> Value<'l> {
        self.internals(lua).field(lua, name)
    }

    /// What is running.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    /// Returns the phase that it was in.
    pub fn set_phase(&self, phase: Phase) -> Phase {
        self.phase.replace(phase)
    }

    /// Whose file, timer or handler is running.
    #[inline]
    pub(crate) fn owner(&self) -> PackageId {
        self.owner.get()
    }

    /// Says whose code is about to run.
    pub fn set_owner(&self, owner: PackageId) {
        self.owner.set(owner);
    }

    /// The package that bare names belong to here: that of the innermost running code that is not `@std`.
    #[inline]
    pub fn author(&self, lua: &Lua) -> PackageId {
        match lua.caller(PackageId::MAX.into()) as PackageId {
            STD => self.owner(),
            package => package,
        }
    }

    /// Runs one handler or timer on behalf of a package. After an error, that is still the owner, and so gets the blame.
    #[inline]
    pub(crate) fn on_behalf(&self, owner: PackageId, kind: Option<KindId>, run: impl FnOnce()) {
        let outer = self.owner.replace(owner);
        self.profiler.time_script(owner, kind, run);
        self.owner.set(outer);
    }

    /// Refuses a look at the world while files load.
    #[inline]
    pub fn may_look(&self, what: &str) -> Checked<()> {
        if self.phase() != Phase::Loading {
            return Ok(());
        }
        let help = "loading only defines; move this into on(\"start\", function() … end)".to_string();
        Err(Problem::new(format!("{what} cannot be used while files load")).help(help))
    }

    /// Refuses a change to the game from anything but play.
    #[inline]
    pub fn may_change(&self, what: &str) -> Checked<()> {
        match self.phase() {
            Phase::Playing => Ok(()),
            Phase::Loading => self.may_look(what),
            Phase::Drawing => Err(Problem::new(format!("{what} cannot be used while drawing, which changes no state"))),
            Phase::Watching => Err(Problem::new(format!("{what} cannot be used by a bot, which can change nothing"))),
        }
    }

    /// Refuses a definition once loading has ended.
    pub fn may_define(&self, what: &str) -> Checked<()> {
        if self.phase() == Phase::Loading {
            return Ok(());
        }
        Err(Problem::new(format!("{what} can only be used while files load, outside any handler")))
    }

    /// Tells of something wrong, once.
    pub fn warn(&self, problem: Problem) {
        let warnings = &mut self.output.borrow_mut().warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&problem) {
            warnings.push(problem);
        }
    }

    /// Refuses a printed line of that many bytes if there is no room for it.
    pub fn may_print(&self, bytes: usize) -> Checked<()> {
        if self.printed_bytes.get() + bytes + size_of::<String>() > MAX_PRINTED {
            return Err(Problem::new("one tick printed more than 64 MiB"));
        }
        Ok(())
    }

    /// Prints a line.
    pub fn print(&self, line: String) -> Checked<()> {
        self.may_print(line.len())?;
        self.printed_bytes.update(|bytes| bytes + line.len() + size_of::<String>());
        self.output.borrow_mut().prints.push(line);
        Ok(())
    }

    /// Drops what has been printed.
    pub fn discard_prints(&self) {
        self.output.borrow_mut().prints.clear();
    }

    /// Passes on what the shell asks for.
    pub fn request(&self, request: Plain) {
        self.output.borrow_mut().requests.push(request);
    }

    /// Asks for a new run, with that start value, once this tick is over.
    pub fn request_restart(&self, value: Plain) {
        self.output.borrow_mut().restart = Some(value);
    }

    /// Takes what there is to tell, but for the changes that [`crate::Stores`] has.
    pub fn take_output(&self) -> Output {
        self.printed_bytes.set(0);
        self.output.take()
    }

    /// Notes that one package has changed what another had, if that was another mod.
    pub(crate) fn note_conflict(&self, what: String, earlier: PackageId, later: PackageId) {
        if earlier != later && earlier > GAME {
            let [loser, winner] = [earlier, later].map(|id| self.program.id(id).to_string());
            self.conflicts.borrow_mut().push(Conflict { what, loser, winner });
        }
    }

    /// What two mods both change.
    pub fn conflicts(&self) -> Vec<Conflict> {
        self.conflicts.borrow().clone()
    }
}
