//! One game's VM, as the runtime drives it.

use std::cell::{Ref, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::Vec2;
use reprise_luau::{Lua, MAX_MEMORY, Machine};
use reprise_packages::Problem;
use reprise_program::{GAME, Input, Plain, Program};
use reprise_scene::{Music, Stage};
use reprise_script::{
    Checked, Conflict, Crash, Draft, Finish, Host, Modules, Native, Options, Output, Phase, SOUNDS, Setting, Settings,
    Snapshot, Snapshots, Store, from_plain,
};
use reprise_sim::{MAX_ENTITIES, Tick};
use reprise_snapshot::Blueprint;

use crate::bot::Bot;
use crate::testing::Tests;

pub(crate) const TICK_SECONDS: u32 = 1;
/// For loading, and for "start", which may build a whole level.
const SETUP_SECONDS: u32 = 3;
/// For the engine's own work, in which no script runs.
pub(crate) const NO_HURRY: u32 = u16::MAX as u32;
/// Under [`Native::Auto`], a game that has had this many slow ticks gets native code.
const HOT: u32 = 6;
/// A tick is slow if it takes this long.
const SLOW: Duration = Duration::from_micros(400);
/// Or this long for each function, since a small program is quick to compile.
const SLOW_PER_FUNCTION: Duration = Duration::from_micros(2);

/// A loaded game. After any [`Crash`] it is good for nothing but its output.
pub struct Vm {
    machine: Machine<Host>,
    /// `None` in a test's game.
    snapshots: Option<Snapshots>,
    bot: Option<Bot>,
    tests: Option<Tests>,
    slow_ticks: u32,
}

/// Does the parts of a first load that glibc would hold up while another thread loads a library: to start a thread,
/// and to register a thread-local's destructor.
pub fn make_ready() {
    reprise_luau::start_watchdog();
    Modules::prepare_thread();
}

/// Runs `body` in a phase, under the caps.
fn enter<T>(
    machine: &mut Machine<Host>,
    phase: Phase,
    seconds: u32,
    body: impl FnOnce(&mut Lua, &Host) -> Checked<T>,
) -> Result<T, Crash> {
    let outcome = machine.enter(seconds, |lua, host| {
        host.context.set_phase(phase);
        host.context.set_owner(GAME);
        let result = body(lua, host)?;
        host.loops.forget_traversals(lua);
        Ok(result)
    });
    machine.embedder().explain(outcome)
}

/// A machine in which every package's `main.lua` has run.
fn run_packages(program: &Rc<Program>, stage: &Rc<RefCell<Stage>>, options: Options) -> Result<Machine<Host>, Crash> {
    let make = || Machine::new(|lua| Host::new(lua, program.clone(), stage.clone(), options));
    let run = |machine: &mut Machine<Host>| {
        enter(machine, Phase::Loading, SETUP_SECONDS, |lua, host| {
            reprise_api::install(lua, host)?;
            host.modules.run_packages(lua)
        })
    };
    let mut first = make();
    let ran = run(&mut first);
    if !first.embedder().data.is_stale() || ran.as_ref().is_err_and(|crash| crash.is_cap) {
        return ran.and(Ok(first));
    }
    log::debug!("a table was patched after it was read, so the packages load again");
    let mut second = make();
    second.embedder().data.follow(&first.embedder().data);
    drop(first);
    run(&mut second)?;
    Ok(second)
}

impl Vm {
    /// Loads a program, ready for [`Self::begin`] or [`Self::restore`].
    pub fn load(program: &Rc<Program>, stage: &Rc<RefCell<Stage>>, options: Options) -> Result<Self, Crash> {
        let mut machine = run_packages(program, stage, options)?;
        let snapshots = enter(&mut machine, Phase::Loading, SETUP_SECONDS, |lua, host| {
            host.finish_loading(lua)?;
            Snapshots::new(lua, host)
        })?;
        let mut vm = Self { machine, snapshots: Some(snapshots), bot: None, tests: None, slow_ticks: 0 };
        while options.native == Native::On && vm.host().modules.has_interpreted_files() {
            vm.compile_one_file();
        }
        Ok(vm)
    }

    /// Loads a program and a test file, which is given by its package and its path.
    pub fn load_tests(program: &Rc<Program>, stage: &Rc<RefCell<Stage>>, file: (&str, &str)) -> Result<Self, Crash> {
        let mut machine = run_packages(program, stage, Options { careful: true, ..Options::default() })?;
        let (package, path) = file;
        let tests = enter(&mut machine, Phase::Loading, SETUP_SECONDS, |lua, host| {
            let tests = Tests::load(lua, host, program.find(package).unwrap_or(GAME), path)?;
            host.finish_loading(lua)?;
            Ok(tests)
        })?;
        Ok(Self { machine, snapshots: None, bot: None, tests: Some(tests), slow_ticks: 0 })
    }

    pub(crate) fn host(&self) -> &Host {
        self.machine.embedder()
    }

    /// Runs something that changes no state.
    pub(crate) fn look<T>(
        &mut self,
        seconds: u32,
        body: impl FnOnce(&mut Lua, &Host) -> Checked<T>,
    ) -> Result<T, Crash> {
        enter(&mut self.machine, Phase::Drawing, seconds, body)
    }

    /// Runs something that may change the game, and checks that what it leaves can be saved.
    pub(crate) fn change<T>(
        &mut self,
        seconds: u32,
        body: impl FnOnce(&mut Lua, &Host) -> Checked<T>,
    ) -> Result<T, Crash> {
        enter(&mut self.machine, Phase::Playing, seconds, |lua, host| {
            let result = body(lua, host)?;
            if let Some(snapshots) = &self.snapshots {
                snapshots.check_coroutines(lua, host)?;
            }
            Ok(result)
        })
    }

    fn with_snapshots<T>(&mut self, body: impl FnOnce(&Snapshots, &Lua, &Host) -> Checked<T>) -> Result<T, Crash> {
        let snapshots = self.snapshots.as_ref().ok_or_else(|| Problem::new("a test's game has no snapshots"))?;
        enter(&mut self.machine, Phase::Playing, NO_HURRY, |lua, host| body(snapshots, lua, host))
    }

    /// Starts a new game: tick 0.
    pub fn begin(&mut self, seed: u64, start_value: Plain, store: Store) -> Result<(), Crash> {
        self.change(SETUP_SECONDS, |lua, host| host.begin(lua, seed, start_value, store))
    }

    /// Takes over the state of a snapshot, from this code or other. If a package has changed, it then fires
    /// "migrate" for each whose version differs, "start" for each that is new, and "reloaded".
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Crash> {
        self.with_snapshots(|snapshots, lua, host| snapshots.restore(lua, host, snapshot))?;
        let old = &snapshot.blueprint.versions;
        let Some(new) = self.blueprint().filter(|new| new.versions != *old) else { return Ok(()) };
        self.change(SETUP_SECONDS, |lua, host| {
            for (id, now) in (0..).zip(&new.versions) {
                if let Some(was) = old.iter().find(|was| was.id == now.id && was.version != now.version) {
                    lua.push(lua.str(&was.version));
                    host.events.emit_to(lua, b"migrate", 1, |package| package == id);
                }
            }
            host.start_packages(lua)?;
            host.events.emit(lua, b"reloaded", 0);
            host.settle_between_ticks(lua)
        })
    }

    /// All of its state.
    pub fn snapshot(&mut self) -> Result<Snapshot, Crash> {
        self.with_snapshots(|snapshots, lua, host| {
            Ok(snapshots.capture(lua, host)?.finish(snapshots.blueprint().clone()))
        })
    }

    /// Gets memory ready for a [`Self::draft`] in a few ticks' time.
    pub fn prepare_draft(&self) {
        if let Some(snapshots) = &self.snapshots {
            snapshots.prepare(self.host());
        }
    }

    /// All of its state, with the rest of the work left for later.
    pub fn draft(&mut self) -> Result<Draft, Crash> {
        self.with_snapshots(Snapshots::capture)
    }

    /// Plays one tick.
    pub fn tick(&mut self, input: &Input) -> Result<(), Crash> {
        let start = Instant::now();
        self.change(TICK_SECONDS, |lua, host| host.tick(lua, input))?;
        let modules = &self.host().modules;
        let may_compile = self.host().context.options.native == Native::Auto && !cfg!(target_os = "android");
        if may_compile && modules.has_interpreted_files() {
            let slow = SLOW.min(SLOW_PER_FUNCTION * modules.function_count() as u32);
            self.slow_ticks += u32::from(start.elapsed() > slow);
            if self.slow_ticks >= HOT {
                self.compile_one_file();
            }
        }
        Ok(())
    }

    fn compile_one_file(&mut self) {
        let compiled = self.look(NO_HURRY, |lua, host| {
            host.modules.compile_one_file(lua);
            Ok(())
        });
        if let Err(crash) = compiled {
            log::warn!("a file stays interpreted: {}", crash.problem);
        }
    }

    /// Fills the stage's draw list. Drawing changes no state, so the VM outlives a crash here,
    /// and the list holds what was drawn up to it.
    pub fn draw(&mut self) -> Result<(), Crash> {
        let drawn = self.look(SETUP_SECONDS, |lua, host| {
            host.draw(lua);
            Ok(())
        });
        if drawn.is_err() {
            self.host().context.stage.borrow_mut().finish_drawing(self.now());
        }
        drawn
    }

    /// Adds its player, faintly, to another game's picture.
    pub fn draw_ghost(&self, onto: &mut Stage) {
        if let Some(kind) = self.settings().ghost.as_ref().and_then(|name| self.host().kinds.find(name, GAME)) {
            self.host().entities.draw_ghosts(kind, onto);
            onto.list.finish();
        }
    }

    /// Gives the shell a view of the window's own shape.
    pub fn set_view(&mut self, view: Vec2) -> Result<(), Crash> {
        self.look(TICK_SECONDS, |lua, host| {
            host.config.set_view(lua, view);
            Ok(())
        })
    }

    /// A quick hash of where everything is and of the random stream, which tells most runs apart the tick they part.
    pub fn pulse(&self) -> u16 {
        let mut random = self.host().random.capture();
        (self.host().entities.world().pulse() ^ random.bits()) as u16
    }

    /// Fires an event from outside, between ticks.
    pub fn tell(&mut self, event: &str, value: &Plain) -> Result<(), Crash> {
        self.change(TICK_SECONDS, |lua, host| {
            lua.push(from_plain(lua, value));
            host.events.emit(lua, event.as_bytes(), 1);
            host.settle_between_ticks(lua)
        })
    }

    /// What the bot of that name would press in the next tick. It is loaded on first use.
    pub fn ask_bot(&mut self, name: &str, seed: u64) -> Result<Input, Crash> {
        let machine = &mut self.machine;
        let bot = match self.bot {
            Some(bot) => bot,
            None => enter(machine, Phase::Watching, SETUP_SECONDS, |lua, host| Bot::load(lua, host, name, seed))?,
        };
        self.bot = Some(bot);
        enter(machine, Phase::Watching, TICK_SECONDS, |lua, host| bot.ask(lua, host))
    }

    /// The names of the tests that [`Self::load_tests`] found.
    pub fn test_names(&self) -> Vec<String> {
        self.tests.iter().flat_map(|tests| tests.names.clone()).collect()
    }

    /// Starts the game and runs one of them.
    pub fn run_test(&mut self, index: usize) -> Result<(), Crash> {
        let tests = self.tests.as_ref().ok_or_else(|| Problem::new("no tests were loaded"))?;
        enter(&mut self.machine, Phase::Playing, SETUP_SECONDS, |lua, host| tests.run(lua, host, index))
    }

    /// What it was loaded from.
    pub fn program(&self) -> &Rc<Program> {
        &self.host().context.program
    }

    /// What loading made.
    pub fn blueprint(&self) -> Option<Rc<Blueprint>> {
        self.snapshots.as_ref().map(|snapshots| snapshots.blueprint().clone())
    }

    /// The last tick played.
    pub fn now(&self) -> Tick {
        self.host().entities.world().tick()
    }

    /// How many entities are alive.
    pub fn population(&self) -> usize {
        self.host().entities.world().population()
    }

    /// The bytes that Lua holds.
    pub fn memory(&self) -> usize {
        self.machine.memory()
    }

    /// How near it is to the cap on memory or on entities, from 0 to 1.
    pub fn fullness(&self) -> f64 {
        (self.memory() as f64 / MAX_MEMORY as f64).max(self.population() as f64 / f64::from(MAX_ENTITIES))
    }

    /// How the run ended, if it has.
    pub fn finish(&self) -> Option<Finish> {
        self.host().progress.finish()
    }

    /// What `game { … }` set.
    pub fn settings(&self) -> Ref<'_, Settings> {
        self.host().config.settings()
    }

    /// What packages let the player choose.
    pub fn choices(&self) -> Vec<Setting> {
        self.host().config.player_settings()
    }

    /// Each setting that is not at its default, as `package.name=value`, in order.
    pub fn chosen_settings(&self) -> Vec<String> {
        let chosen = self.choices().into_iter().filter(|setting| setting.value != setting.default);
        let shown = chosen.map(|setting| format!("{}.{}={}", setting.package, setting.name, setting.value));
        BTreeSet::from_iter(shown.map(|text| text.replace(char::is_control, " "))).into_iter().collect()
    }

    /// Whether its run, though it has ended, is still to be saved.
    pub fn is_resumable(&mut self) -> bool {
        self.look(NO_HURRY, |lua, host| Ok(host.progress.is_resumable(lua))).unwrap_or(false)
    }

    /// What two mods both change.
    pub fn conflicts(&self) -> Vec<Conflict> {
        self.host().context.conflicts()
    }

    /// The packages' lasting data.
    pub fn store(&self) -> Ref<'_, Store> {
        self.host().stores.all()
    }

    /// What should be looping now.
    pub fn music(&self) -> Music {
        let choice = self.host().progress.music();
        let sound = choice.file.and_then(|name| self.host().files.asset(&name, GAME, SOUNDS).ok());
        Music { sound, volume: choice.volume, fade: choice.fade }
    }

    /// Drops what it has printed.
    pub fn discard_prints(&self) {
        self.host().context.discard_prints();
    }

    /// Takes what it has to tell.
    pub fn take_output(&self) -> Output {
        Output { store_changes: self.host().stores.take_changes(), ..self.host().context.take_output() }
    }
}
