//! A running game. Reloading, loading a save, rewinding and switching a mod are all one step:
//! load the packages into a fresh VM and restore a snapshot into it. If that fails, the running VM is untouched.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use reprise_packages::Problem;
use reprise_scene::Stage;
use reprise_vm::{Crash, Input, Options, Plain, Program, Snapshot, Store, Tick, Vm};
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::inputs::Inputs;
use crate::replay::{Recording, Replay};

/// With [`Setup::record_closely`], a replay holds a hash of all state this often.
const TICKS_BETWEEN_HASHES: Tick = 60;
/// The VM is told of a keyframe this many ticks ahead.
const KEYFRAME_NOTICE: Tick = 12;
const MAX_PRELOADED: usize = 500;

/// What a script error does. Either way the game first goes back to the end of the last good tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OnError {
    /// A failing mod is switched off and the game goes on; a failing game stops.
    #[default]
    SwitchOff,
    /// The game waits for other code.
    Wait,
}

/// How a run begins.
#[derive(Clone, Serialize, Deserialize)]
pub enum Start {
    /// At tick 0.
    Fresh {
        /// For `math.random`.
        seed: u64,
        /// What "start" handlers get.
        value: Plain,
        /// What `store` holds.
        store: Store,
    },
    /// From a snapshot of this code or other.
    From(Snapshot),
}

/// How a game runs.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// For each of its VMs.
    pub options: Options,
    /// What an error does.
    pub on_error: OnError,
    /// Whether its replay gets a quick hash of every tick, and so can name the very tick at which it strays.
    pub record_closely: bool,
}

/// Something that a game has to tell.
pub enum Report {
    /// A line from `print`.
    Print(String),
    /// Something that stops nothing.
    Warning(Problem),
    /// A script error, with a replay that leads up to it if it happened in play.
    Error(Problem, Option<Box<Replay>>),
    /// A mod was switched off.
    ModOff(String),
    /// New code is running.
    Reloaded,
    /// `store.set` has changed these keys, some perhaps to `nil`.
    StoreChanged(Store),
    /// The shell asks for something.
    Request(Plain),
    /// A new run has begun.
    Restarted,
}

impl Report {
    /// The line for standard error, if it is a diagnostic.
    pub fn notice(&self) -> Option<String> {
        match self {
            Self::Warning(problem) => Some(format!("warning: {problem}")),
            Self::Error(problem, _) => Some(format!("error: {problem}")),
            Self::ModOff(id) => Some(format!("note: the mod {id} is switched off")),
            Self::Reloaded => Some("note: reloaded".into()),
            _ => None,
        }
    }
}

/// One game, with its past.
pub struct Game {
    /// The newest code that has loaded. While the past is on show, the VM may be of older code.
    pub(crate) program: Rc<Program>,
    /// `None` until the game has started.
    pub(crate) vm: Option<Vm>,
    pub(crate) setup: Setup,
    pub(crate) history: History,
    pub(crate) recording: Recording,
    pub(crate) fault: Option<Problem>,
    pub(crate) reports: Vec<Report>,
    /// The hashes of the saves that it has gone on from or made.
    pub(crate) saves: Vec<u64>,
    /// The last that is known of each package's store. A VM gets only those of the packages that are on.
    stores: Store,
    stage: Rc<RefCell<Stage>>,
}

impl Game {
    /// Loads and starts a game. If that fails it has a [`Self::fault`], and [`Self::reload`] tries again.
    pub fn new(program: Rc<Program>, start: Start, setup: Setup) -> Self {
        Self::with_stores(program, start, setup, Store::new())
    }

    /// As [`Self::new`], for a player who has stores. Each package gets its own when it starts, then or later.
    pub fn with_stores(program: Rc<Program>, start: Start, setup: Setup, stores: Store) -> Self {
        let is_start_given = matches!(&start, Start::Fresh { value, .. } if *value != Plain::Nil);
        let recording = Recording { is_start_given, ..Recording::new(start, &program) };
        let (history, reports, saves, stage) = Default::default();
        let mut game =
            Self { program, vm: None, setup, history, recording, fault: None, reports, saves, stores, stage };
        game.begin();
        game
    }

    pub(crate) fn load(&self, program: &Rc<Program>, options: Options) -> Result<Vm, Crash> {
        Vm::load(program, &self.stage, options)
    }

    /// `store` with what is known of each package that is on and has none there, and without those that are off.
    fn store_for(&self, program: &Program, mut store: Store) -> Store {
        for (id, own) in &self.stores {
            if program.has(id) {
                store.entry(id.clone()).or_insert_with(|| own.clone());
            } else {
                store.remove(id);
            }
        }
        store
    }

    fn begin(&mut self) {
        let begun = self.switching_off_failures(self.program.clone(), |game, vm| match &game.recording.start {
            Start::Fresh { seed, value, store } => {
                vm.begin(*seed, value.clone(), game.store_for(vm.program(), store.clone()))
            }
            Start::From(snapshot) => vm.restore(snapshot),
        });
        let Some((vm, snapshot)) = begun else { return };
        log::info!("{} begins at tick {}", vm.program().game().id(), snapshot.tick);
        self.history = History::new(Inputs::starting_after(snapshot.tick));
        let start = match self.recording.start.clone() {
            Start::From(_) => Start::From(snapshot.clone()),
            Start::Fresh { seed, value, store } => {
                Start::Fresh { seed, value, store: self.store_for(vm.program(), store) }
            }
        };
        let (is_start_given, settings) = (self.recording.is_start_given, vm.chosen_settings());
        self.recording = Recording { is_start_given, settings, ..Recording::new(start, vm.program()) };
        self.recording.note_versions(&snapshot.blueprint.versions);
        self.recording.note_hash(snapshot.tick, snapshot.hash());
        self.adopt(vm, &snapshot);
    }

    /// Makes a VM the running one, after something from outside has changed the game.
    pub(crate) fn adopt(&mut self, vm: Vm, snapshot: &Snapshot) {
        self.history.add_break(snapshot, vm.program());
        (self.program, self.vm, self.fault) = (vm.program().clone(), Some(vm), None);
        self.collect_output();
    }

    /// As [`Self::adopt`], for a change that no replay could repeat. Replays start from here on.
    fn adopt_as_new_start(&mut self, vm: Vm, snapshot: Snapshot) {
        self.adopt(vm, &snapshot);
        self.recording = Recording::new(Start::From(snapshot), &self.program);
    }

    fn collect_output(&mut self) -> Option<Plain> {
        let output = self.vm.as_ref()?.take_output();
        self.reports.extend(output.prints.into_iter().map(Report::Print));
        self.reports.extend(output.warnings.into_iter().map(Report::Warning));
        self.reports.extend(output.requests.into_iter().map(Report::Request));
        if !output.store_changes.is_empty() {
            crate::stores::apply(&output.store_changes, &mut self.stores);
            self.reports.push(Report::StoreChanged(output.store_changes));
        }
        output.restart
    }

    /// Goes on under other code, with all state merged into it.
    pub fn reload(&mut self, program: Rc<Program>) {
        let Some(vm) = &mut self.vm else {
            self.program = program;
            return self.begin();
        };
        log::info!("reloading {} at tick {}", program.game().id(), vm.now());
        let is_out_of_step = self.stores.keys().any(|id| program.has(id) != vm.store().contains_key(id));
        let mut before = match vm.snapshot() {
            Ok(snapshot) => snapshot,
            Err(crash) => return self.recover_unsavable(crash),
        };
        let fit = |store: &mut Store| {
            *store = self.store_for(&program, std::mem::take(store));
            true
        };
        if is_out_of_step && let Err(problem) = before.edit_store(fit) {
            return self.halt(problem);
        }
        if let Some((vm, snapshot)) = self.switching_off_failures(program, |_, vm| vm.restore(&before)) {
            self.reports.push(Report::Reloaded);
            self.adopt_as_new_start(vm, snapshot);
        }
    }

    /// Stops the game for a problem found outside it, such as a broken manifest.
    pub fn halt(&mut self, problem: Problem) {
        self.reports.push(Report::Error(problem.clone(), None));
        self.fault = Some(problem);
    }

    /// Gives this run up, and begins another of the same code, with the same store.
    pub fn restart(&mut self, seed: u64) {
        self.saves.clear();
        self.begin_again(seed, Plain::Nil);
    }

    fn begin_again(&mut self, seed: u64, value: Plain) {
        let store = self.vm.take().map(|vm| vm.store().clone()).unwrap_or_default();
        self.collect_keyframe(true);
        self.recording = Recording::new(Start::Fresh { seed, value, store }, &self.program);
        self.stage.borrow_mut().begin_tick(0);
        self.reports.push(Report::Restarted);
        self.begin();
    }

    /// What a bot would press in the next tick. If the bot fails, the game stops.
    pub fn ask_bot(&mut self, name: &str, seed: u64) -> Option<Input> {
        let asked = self.vm.as_mut().filter(|_| self.fault.is_none())?.ask_bot(name, seed);
        match asked {
            Ok(input) => Some(input),
            Err(crash) => {
                self.halt(crash.problem);
                None
            }
        }
    }

    /// Plays a tick, unless there is a fault. While the past is being replayed, its recorded input is used instead.
    pub fn step(&mut self, input: Input) {
        if self.vm.as_ref().is_some_and(|vm| !Rc::ptr_eq(vm.program(), &self.program)) && self.fault.is_none() {
            self.reload(self.program.clone());
        }
        let tick = self.now() + 1;
        if self.fault.is_some() {
            return;
        } else if tick > self.history.inputs.end() {
            self.history.inputs.push(input);
        } else {
            self.history.forget_after(tick - 1, true);
        }
        while let (Some(vm), None) = (&mut self.vm, &self.fault) {
            // After a failure near a cap, the game may have had to go back by more than a tick.
            let next = vm.now() + 1;
            let input = self.history.inputs.get(next).unwrap_or_default();
            match vm.tick(&input) {
                Ok(()) if next < tick => {
                    vm.take_output();
                }
                Ok(()) => return self.finish_tick(tick),
                Err(crash) => self.recover(crash, &input),
            }
        }
    }

    fn collect_keyframe(&mut self, wait: bool) {
        if let Some((tick, hash)) = self.history.collect(wait) {
            self.recording.note_hash(tick, hash);
        }
    }

    fn finish_tick(&mut self, tick: Tick) {
        let (restart, due, is_close) = (self.collect_output(), self.history.next_due(tick), self.setup.record_closely);
        let is_keyframe = tick >= due;
        self.collect_keyframe(is_keyframe);
        let Some((blueprint, vm)) = self.vm.as_mut().and_then(|vm| Some((vm.blueprint()?, vm))) else { return };
        if tick + KEYFRAME_NOTICE == due {
            vm.prepare_draft();
        }
        if is_close {
            self.recording.note_pulse(tick, vm.pulse());
        }
        if is_keyframe || restart.is_some() || (is_close && tick.is_multiple_of(TICKS_BETWEEN_HASHES)) {
            let draft = match vm.draft() {
                Ok(draft) => draft,
                Err(crash) => return self.recover_unsavable(crash),
            };
            let hash = if is_keyframe && restart.is_none() {
                self.history.add(draft, blueprint, vm.program().clone(), is_close)
            } else {
                Some(draft.write(std::io::sink()))
            };
            if let Some(hash) = hash {
                self.recording.note_hash(tick, hash);
            }
            if let Some((seed, value)) = hash.zip(restart) {
                self.begin_again(seed, value);
            }
        }
    }

    /// Starts to decode its pictures ahead of need.
    pub fn preload(&self) {
        let files = self.program.packages().iter().flat_map(|package| &package.files);
        let pictures = files.filter(|(path, _)| path.ends_with(".svg") || path.ends_with(".png")).take(MAX_PRELOADED);
        self.stage.borrow_mut().preload(pictures.map(|(path, file)| (path.clone(), file.hash, file.clone())).collect());
    }

    /// Fills the stage's draw list.
    pub fn draw(&mut self) {
        let Some(vm) = &mut self.vm else { return };
        let drawn = vm.draw();
        let faults = std::mem::take(&mut self.stage.borrow_mut().faults).into_iter().map(|(name, cause)| {
            let (package, path) = name.split_once(':').unwrap_or_default();
            Report::Warning(Problem::new(cause).in_file(package, path))
        });
        self.reports.extend(faults);
        self.collect_output();
        if let Some(crash) = drawn.err().filter(|_| self.fault.is_none()) {
            let crash = self.explain_drawing(crash);
            self.deal_with(crash, None, true);
        }
    }

    /// A VM at a past tick, under the code that ran then.
    pub(crate) fn rebuild(&self, tick: Tick, options: Options) -> Result<Vm, Crash> {
        let keyframe = self.history.before(tick).ok_or_else(|| Problem::new("the game has not started"))?;
        let mut vm = self.load(&keyframe.program, options)?;
        vm.restore(&keyframe.snapshot())?;
        self.run_silently(&mut vm, tick)?;
        Ok(vm)
    }

    fn run_silently(&self, vm: &mut Vm, until: Tick) -> Result<(), Crash> {
        while let Some(input) = self.history.inputs.get(vm.now() + 1).filter(|_| vm.now() < until) {
            vm.tick(&input)?;
            vm.take_output();
        }
        vm.take_output();
        self.stage.borrow_mut().cues.clear();
        Ok(())
    }

    /// The ticks that [`Self::seek`] can reach.
    pub fn timeline(&self) -> RangeInclusive<Tick> {
        self.history.first_tick()..=self.history.inputs.end().max(self.now())
    }

    /// Shows another tick, exactly as it was. Later steps replay the recorded inputs under the newest code.
    pub fn seek(&mut self, tick: Tick) {
        let tick = tick.clamp(*self.timeline().start(), *self.timeline().end());
        let is_on_the_way =
            self.history.before(tick).is_some_and(|keyframe| (keyframe.tick..=tick).contains(&self.now()));
        let reached = match self.vm.take_if(|_| is_on_the_way) {
            Some(mut vm) => self.run_silently(&mut vm, tick).map(|()| vm),
            None => self.rebuild(tick, self.setup.options),
        };
        match reached {
            Ok(vm) => (self.vm, self.fault) = (Some(vm), None),
            Err(crash) => self.go_back_before_failure(crash, tick),
        }
    }

    /// Forgets the recorded future, so that the next step takes its own input.
    pub fn take_over(&mut self) {
        self.history.inputs.truncate(self.now());
        self.history.forget_after(self.now(), false);
    }

    /// Whether the next step would replay a recorded input.
    pub fn is_replaying(&self) -> bool {
        self.now() < self.history.inputs.end()
    }

    /// Changes the game from outside, between ticks. If the change fails, the game is as it was.
    pub fn intervene<T>(&mut self, change: impl FnOnce(&mut Vm) -> Result<T, Crash>) -> Result<T, Problem> {
        let before = self.snapshot()?;
        let attempt = || {
            let mut vm = self.load(&self.program, self.setup.options)?;
            vm.restore(&before)?;
            vm.take_output();
            Ok::<_, Crash>((change(&mut vm)?, vm.snapshot()?, vm))
        };
        let (result, after, vm) = attempt().map_err(|crash| crash.problem)?;
        if after.hash() == before.hash() {
            self.reports.extend(vm.take_output().prints.into_iter().map(Report::Print));
        } else {
            self.adopt_as_new_start(vm, after);
        }
        Ok(result)
    }

    fn started(&mut self) -> Result<&mut Vm, Problem> {
        self.vm.as_mut().ok_or_else(|| self.fault.clone().unwrap_or_default())
    }

    /// All of its state.
    pub fn snapshot(&mut self) -> Result<Snapshot, Problem> {
        self.started()?.snapshot().map_err(|crash| crash.problem)
    }

    /// The hash of all of its state.
    pub fn hash(&mut self) -> Result<u64, Problem> {
        self.collect_keyframe(true);
        Ok(self.started()?.draft().map_err(|crash| crash.problem)?.write(std::io::sink()))
    }

    /// The running VM, to look at. `None` if the game never started.
    pub fn vm(&mut self) -> Option<&mut Vm> {
        self.vm.as_mut()
    }

    /// The last tick played.
    pub fn now(&self) -> Tick {
        self.vm.as_ref().map_or(0, Vm::now)
    }

    /// The newest code that has loaded.
    pub fn program(&self) -> &Rc<Program> {
        &self.program
    }

    /// What it shows and sounds.
    pub fn stage(&self) -> &Rc<RefCell<Stage>> {
        &self.stage
    }

    /// Why it has stopped.
    pub fn fault(&self) -> Option<&Problem> {
        self.fault.as_ref()
    }

    /// The memory that its history takes.
    pub fn history_bytes(&self) -> usize {
        self.history.bytes()
    }

    /// Takes what it has to tell, oldest first.
    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }
}
