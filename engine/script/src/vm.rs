//! One game's VM, as the runtime drives it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use reprise_packages::Problem;
use reprise_scene::{Music, Stage};
use reprise_sim::{MAX_ENTITIES, Tick};

use crate::api::effects::SOUNDS;
use crate::arguments::Checked;
use crate::bot::Bot;
use crate::data::Patched;
use crate::host::{Host, Phase, Play};
use crate::luau::{Lua, MAX_MEMORY, Machine, Pinned};
use crate::modules::Realm;
use crate::program::GAME;
use crate::state::Base;
use crate::{
    Blueprint, Conflict, Draft, Failure, Finish, Input, Output, Plain, Program, Setting, Settings, Snapshot, Store,
};

pub(crate) const TICK_SECONDS: u32 = 1;
/// For loading, and for "start", which may build a whole level.
const SETUP_SECONDS: u32 = 3;
/// Under [`Native::Auto`], a game that has had this many slow ticks gets native code.
const HOT: u32 = 6;
/// A tick is slow if it takes the first, or the second for each function: a small program is quick to compile.
const SLOW: [Duration; 2] = [Duration::from_micros(400), Duration::from_micros(2)];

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

/// A loaded game. After any [`Failure`] it is good for nothing but its output.
pub struct Vm {
    machine: Machine,
    base: Option<Base>,
    bot: Option<Bot>,
    tests: Option<Pinned>,
    slow_ticks: u32,
    /// How many files are machine code.
    compiled: usize,
}

/// Does the parts of a first load that glibc would hold up while another thread loads a library: to start a thread,
/// and to register a thread-local's destructor.
pub fn make_ready() {
    crate::luau::start_watchdog();
    crate::api::CHUNKS.with(|_| {});
}

impl Vm {
    /// Loads a program, ready for [`Self::begin`] or [`Self::restore`].
    pub fn load(program: &Rc<Program>, stage: &Rc<RefCell<Stage>>, options: Options) -> Result<Self, Failure> {
        Self::load_with(program, stage, options, None, None)
    }

    /// Loads a program and a test file of one of its packages.
    pub fn load_tests(program: &Rc<Program>, stage: &Rc<RefCell<Stage>>, file: (&str, &str)) -> Result<Self, Failure> {
        Self::load_with(program, stage, Options { careful: true, ..Options::default() }, Some(file), None)
    }

    fn load_with(
        program: &Rc<Program>,
        stage: &Rc<RefCell<Stage>>,
        options: Options,
        tests: Option<(&str, &str)>,
        finals: Option<Patched>,
    ) -> Result<Self, Failure> {
        let mut machine = Machine::new();
        machine.adopt(|lua| Host::new(lua, program.clone(), stage.clone(), options));
        machine.host().sheets.borrow_mut().finals = finals;
        let mut vm = Self { machine, base: None, bot: None, tests: None, slow_ticks: 0, compiled: 0 };
        let ran = vm.enter(Phase::Loading, SETUP_SECONDS, |lua, host| {
            host.install_api(lua).and_then(|()| host.run_packages(lua))
        });
        if vm.host().sheets.borrow().is_stale && !ran.as_ref().is_err_and(|failure| failure.is_cap) {
            return Self::load_with(program, stage, options, tests, Some(vm.host().sheets.take().masters));
        }
        ran?;
        (vm.tests, vm.base) = vm.enter(Phase::Loading, SETUP_SECONDS, |lua, host| {
            let tests = tests
                .map(|(package, path)| host.load_tests(lua, program.find(package).unwrap_or(GAME), path))
                .transpose()?;
            host.finish_loading(lua)?;
            Ok((tests, tests.is_none().then(|| Base::new(lua, host)).transpose()?))
        })?;
        while options.native == Native::On && vm.compile_one_file() {}
        Ok(vm)
    }

    pub(crate) fn host(&self) -> &Host {
        self.machine.host()
    }

    /// Runs `body` in a phase, under the caps.
    pub(crate) fn enter<T>(
        &mut self,
        phase: Phase,
        seconds: u32,
        body: impl FnOnce(&mut Lua, &Host) -> Checked<T>,
    ) -> Result<T, Failure> {
        let (lua, host) = self.machine.parts();
        host.phase.set(phase);
        host.owner.set(GAME);
        lua.limit_time(Some(seconds));
        let result =
            lua.protect(|lua| body(lua, host).inspect(|_| host.orders.borrow_mut().forget_traversals(lua, host)));
        lua.limit_time(None);
        result.map_err(|trouble| host.explain(trouble))?.map_err(|problem| host.blame(problem))
    }

    /// Runs something that may change the game, and checks that what it leaves can be saved.
    pub(crate) fn change<T>(
        &mut self,
        seconds: u32,
        body: impl FnOnce(&mut Lua, &Host) -> Checked<T>,
    ) -> Result<T, Failure> {
        let base = self.base.take();
        let result = self.enter(Phase::Playing, seconds, |lua, host| {
            let result = body(lua, host)?;
            let unfinished = host.fleeting.borrow_mut().unfinished(lua, host);
            base.as_ref()
                .filter(|_| !unfinished.is_empty())
                .map(|base| base.capture(lua, host, &unfinished))
                .transpose()
                .map(|_| result)
        });
        self.base = base;
        result
    }

    fn with_base<T>(&mut self, body: impl FnOnce(&Base, &Lua, &Host) -> Checked<T>) -> Result<T, Failure> {
        let base = self.base.take().ok_or_else(|| Problem::new("a test's game has no snapshots"))?;
        let result = self.enter(Phase::Playing, u16::MAX.into(), |lua, host| body(&base, lua, host));
        self.base = Some(base);
        result
    }

    /// Starts a new game: tick 0.
    pub fn begin(&mut self, seed: u64, start_value: Plain, store: Store) -> Result<(), Failure> {
        self.host().play.replace(Play::new(seed, start_value, store));
        self.change(SETUP_SECONDS, |lua, host| host.start(lua))
    }

    /// Takes over the state of a snapshot, from this code or other. If a package has changed, it then fires
    /// "migrate" for each whose version differs, "start" for each that is new, and "reloaded".
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Failure> {
        self.with_base(|base, lua, host| base.restore(lua, host, snapshot))?;
        let (old, Some(new)) = (&snapshot.blueprint.versions, self.blueprint()) else { return Ok(()) };
        if *old == new.versions {
            return Ok(());
        }
        self.change(SETUP_SECONDS, |lua, host| {
            for (id, now) in (0..).zip(&new.versions) {
                if let Some(was) = old.iter().find(|was| was.id == now.id && was.version != now.version) {
                    lua.push(lua.str(&was.version));
                    host.emit(lua, b"migrate", 1, |package| package == id);
                }
            }
            host.start(lua)?;
            host.emit(lua, b"reloaded", 0, |_| true);
            host.settle_between_ticks(lua)
        })
    }

    /// All of its state.
    pub fn snapshot(&mut self) -> Result<Snapshot, Failure> {
        self.with_base(|base, lua, host| Ok(base.capture(lua, host, &[])?.finish(base.blueprint.clone())))
    }

    /// Gets memory ready for a [`Self::draft`] in a few ticks' time.
    pub fn expect_draft(&self) {
        self.base.as_ref().inspect(|base| base.prepare(self.host()));
    }

    /// All of its state, with the rest of the work left for later.
    pub fn draft(&mut self) -> Result<Draft, Failure> {
        self.with_base(|base, lua, host| base.capture(lua, host, &[]))
    }

    /// Plays one tick.
    pub fn tick(&mut self, input: &Input) -> Result<(), Failure> {
        let start = Instant::now();
        self.change(TICK_SECONDS, |lua, host| host.tick(lua, input))?;
        let functions = self.host().modules.borrow().sources.iter().map(|source| source.code.len() as u32).sum();
        self.slow_ticks += u32::from(start.elapsed() > SLOW[0].min(SLOW[1] * functions));
        if self.slow_ticks >= HOT && self.host().options.native == Native::Auto && !cfg!(target_os = "android") {
            self.compile_one_file();
        }
        Ok(())
    }

    /// Returns whether there was one left.
    fn compile_one_file(&mut self) -> bool {
        let next = self.host().modules.borrow().sources.get(self.compiled).map(|source| (source.main, source.realm));
        let Some((main, realm)) = next else { return false };
        self.compiled += 1;
        let compile = |lua: &mut Lua, _: &Host| {
            Ok(main.get(lua).function().filter(|_| realm != Realm::Guest).map(|main| lua.compile_native(main)))
        };
        self.enter(Phase::Drawing, u16::MAX.into(), compile).is_ok()
    }

    /// Fills the stage's draw list. Drawing changes no state, so the VM outlives a failure here,
    /// and the list holds what was drawn up to it.
    pub fn draw(&mut self) -> Result<(), Failure> {
        let drawn = self.enter(Phase::Drawing, SETUP_SECONDS, |lua, host| {
            host.draw(lua);
            Ok(())
        });
        drawn.inspect_err(|_| self.host().stage.borrow_mut().finish_drawing(self.now()))
    }

    /// Adds its player, faintly, to another game's picture.
    pub fn draw_ghost(&self, onto: &mut Stage) {
        let (host, world) = (self.host(), &mut *self.host().world.borrow_mut());
        let Some(kind) = self.settings().ghost.as_ref().and_then(|name| host.find_kind(name, GAME)) else { return };
        for handle in world.all(world.kinds().family(kind)) {
            let seen = world.drawable(handle);
            if world.is_3d() {
                host.looks.borrow().draw_in_3d(&seen, 0.35, world, onto);
            } else {
                host.looks.borrow().draw_ghost(&seen, world.tick() - world.born(handle), onto);
            }
        }
        onto.list.finish();
    }

    /// Gives the shell a view of the window's own shape.
    pub fn set_view(&mut self, view: glam::Vec2) -> Result<(), Failure> {
        self.enter(Phase::Playing, TICK_SECONDS, |lua, host| {
            host.settings.borrow_mut().view = view;
            host.known.world.table(lua).set(lua, lua.str("view"), view);
            Ok(())
        })
    }

    /// A quick hash of where everything is and of the random stream, which tells most runs apart the tick they part.
    pub fn pulse(&self) -> u16 {
        (self.host().world.borrow().pulse() ^ { self.host().play.borrow().random }.bits()) as u16
    }

    /// Fires an event from outside, between ticks.
    pub fn tell(&mut self, event: &str, value: &Plain) -> Result<(), Failure> {
        self.change(TICK_SECONDS, |lua, host| {
            lua.push(value.to_lua(lua));
            host.emit(lua, event.as_bytes(), 1, |_| true);
            host.settle_between_ticks(lua)
        })
    }

    /// What the bot of that name would press in the next tick. It is loaded on first use.
    pub fn ask_bot(&mut self, name: &str, seed: u64) -> Result<Input, Failure> {
        let bot = match self.bot {
            Some(bot) => bot,
            None => self.enter(Phase::Watching, SETUP_SECONDS, |lua, host| host.load_bot(lua, name, seed))?,
        };
        self.bot = Some(bot);
        self.enter(Phase::Watching, TICK_SECONDS, |lua, host| host.ask_bot(lua, bot))
    }

    /// The names of the tests that [`Self::load_tests`] found.
    pub fn test_names(&mut self) -> Vec<String> {
        let ((lua, _), tests) = (self.machine.parts(), self.tests);
        let tests = tests.into_iter().flat_map(|tests| tests.table(lua).items());
        tests.filter_map(|test| Some(test.table()?.at(0).str()?.text().into())).collect()
    }

    /// Starts the game and runs one of them.
    pub fn run_test(&mut self, index: usize) -> Result<(), Failure> {
        let tests = self.tests.ok_or_else(|| Problem::new("no tests were loaded"))?;
        self.enter(Phase::Playing, SETUP_SECONDS, |lua, host| host.run_test(lua, tests, index))
    }

    /// What it was loaded from.
    pub fn program(&self) -> &Rc<Program> {
        &self.host().program
    }

    /// What loading made.
    pub fn blueprint(&self) -> Option<Rc<Blueprint>> {
        self.base.as_ref().map(|base| base.blueprint.clone())
    }

    /// The last tick played.
    pub fn now(&self) -> Tick {
        self.host().world.borrow().tick()
    }

    /// How many entities are alive.
    pub fn population(&self) -> usize {
        self.host().world.borrow().population()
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
        self.host().play.borrow().finish.clone()
    }

    /// What `game { … }` set.
    pub fn settings(&self) -> std::cell::Ref<'_, Settings> {
        self.host().settings.borrow()
    }

    /// What packages let the player choose.
    pub fn choices(&self) -> Vec<Setting> {
        self.host().loading.borrow().settings.clone()
    }

    /// Each setting that is not at its default, as `package.name=value`, in order.
    pub fn chosen_settings(&self) -> Vec<String> {
        let loading = self.host().loading.borrow();
        let chosen = loading.settings.iter().filter(|setting| setting.value != setting.default);
        let shown = chosen.map(|setting| format!("{}.{}={}", setting.package, setting.name, setting.value));
        BTreeSet::from_iter(shown.map(|text| text.replace(char::is_control, " "))).into_iter().collect()
    }

    /// Whether its run, though it has ended, is still to be saved.
    pub fn is_resumable(&mut self) -> bool {
        let (lua, host) = self.machine.parts();
        host.known.roots.table(lua).get_str(host.known.resumable.str(lua)).is_true()
    }

    /// What two mods both change.
    pub fn conflicts(&self) -> Vec<Conflict> {
        self.host().loading.borrow().conflicts.clone()
    }

    /// The packages' lasting data.
    pub fn store(&self) -> std::cell::Ref<'_, Store> {
        std::cell::Ref::map(self.host().play.borrow(), |play| &play.store)
    }

    /// What should be looping now.
    pub fn music(&self) -> Music {
        let (name, volume, fade) = self.host().play.borrow().music.clone();
        Music { sound: name.and_then(|name| self.host().asset(&name, GAME, SOUNDS).ok()), volume, fade }
    }

    /// Drops what it has printed.
    pub fn discard_prints(&self) {
        self.host().output.borrow_mut().prints.clear();
    }

    /// Takes what it has to tell.
    pub fn take_output(&self) -> Output {
        let (mut output, play) = (self.host().output.take(), self.host().play.borrow());
        for (package, changes) in &mut output.store_changes {
            for (key, value) in changes {
                *value = play.store.get(package).and_then(|own| own.get(key)).cloned().unwrap_or_default();
            }
        }
        output
    }
}
