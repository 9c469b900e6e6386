//! A game in the window: what it keeps in the user's data, its ghost, and what becomes of its reports.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::rc::Rc;
use std::time::Duration;

use reprise_packages::Problem;
use reprise_runtime::{
    Entry, Game, Home, Leaderboard, Library, LiveFiles, OnError, Playback, Preferences, Replay, Report, Save, Setup,
    Start, Stores, Verdict,
};
use reprise_vm::{Input, Store};

use crate::host::Clock;
use crate::launch::Launch;
use crate::notices::{Notices, Tone};

/// A ghost that has to catch up does so at this many ticks a tick.
const GHOST_PACE: u32 = 200;
/// A kill or a power cut costs no more play than this.
const SAVE_PERIOD: Duration = Duration::from_secs(30);

enum Run {
    Played(Box<Game>, Launch),
    Watched(Box<Playback>),
}

pub(crate) struct Session {
    run: Run,
    clock: Rc<dyn Clock>,
    pub files: Option<LiveFiles>,
    ghost: Option<Playback>,
    /// Whether this run has been dealt with as a finished one.
    is_finished: bool,
    /// The leaderboard entry of the last run.
    pub entered: Option<Entry>,
    /// What has gone wrong with each mod that was switched off for it.
    pub mod_errors: Vec<Problem>,
    /// When the first tick since the last save was played.
    unsaved_since: Option<Duration>,
    drawings: u8,
    /// How fast a replay plays.
    pub pace: f32,
}

pub(crate) fn new_seed() -> u64 {
    RandomState::new().hash_one(0) >> 11
}

impl Session {
    fn new(run: Run, files: Option<LiveFiles>, clock: Rc<dyn Clock>) -> Self {
        Self {
            run,
            clock,
            files,
            ghost: None,
            is_finished: false,
            entered: None,
            mod_errors: Vec::new(),
            unsaved_since: None,
            drawings: 0,
            pace: 1.0,
        }
    }

    /// Starts a game, or goes on from a save. `stores` are those of the game and of all its mods.
    pub fn play(
        launch: Launch,
        save: Option<Save>,
        stores: Store,
        home: &Home,
        clock: Rc<dyn Clock>,
    ) -> Result<Self, Problem> {
        let program = launch.program.clone();
        let files = if launch.is_dev { Some(LiveFiles::new(home, &program)?) } else { None };
        let setup =
            Setup { on_error: if launch.is_dev { OnError::Wait } else { OnError::SwitchOff }, ..Setup::default() };
        let Some(save) = save else {
            let (seed, value) = (launch.seed.unwrap_or_else(new_seed), launch.start.clone().unwrap_or_default());
            let game = Game::with_stores(program, Start::Fresh { seed, value, store: Store::new() }, setup, stores);
            return Ok(Self::new(Run::Played(Box::new(game), launch), files, clock));
        };
        let mut session =
            Self::new(Run::Played(Box::new(save.resume(program, setup, Some(stores))), launch), files, clock);
        // Such a run was ranked before it was saved.
        session.is_finished = session.is_resumable();
        Ok(session)
    }

    pub fn watch(playback: Box<Playback>, clock: Rc<dyn Clock>) -> Self {
        Self::new(Run::Watched(playback), None, clock)
    }

    pub fn game(&mut self) -> &mut Game {
        match &mut self.run {
            Run::Played(game, _) => game,
            Run::Watched(playback) => &mut playback.game,
        }
    }

    /// `None` for a replay.
    pub fn launch(&self) -> Option<&Launch> {
        if let Run::Played(_, launch) = &self.run { Some(launch) } else { None }
    }

    pub fn id(&mut self) -> String {
        self.game().program().game().id().into()
    }

    pub fn is_normal_play(&self) -> bool {
        self.launch().is_some_and(|launch| launch.is_normal_play())
    }

    pub fn is_replay_over(&self) -> bool {
        matches!(&self.run, Run::Watched(playback) if playback.is_over())
    }

    /// The replay, if it is one.
    pub fn playback(&mut self) -> Option<&mut Playback> {
        if let Run::Watched(playback) = &mut self.run { Some(playback) } else { None }
    }

    pub fn poll_files(&mut self) -> bool {
        let (Run::Played(game, _), Some(files)) = (&mut self.run, &mut self.files) else { return false };
        files.poll(self.clock.now(), game)
    }

    /// Takes the best run on the leaderboard, with these mods and settings and unchanged code, as the ghost.
    pub fn summon_ghost(&mut self, library: &Library, preferences: &Preferences) {
        let is_wanted = preferences.ghost
            && self.is_normal_play()
            && self.game().vm().is_some_and(|vm| vm.settings().ghost.is_some());
        let program = self.game().program().clone();
        let settings = self.game().vm().map(|vm| vm.chosen_settings()).unwrap_or_default();
        let summon = || {
            let (board, _) = Leaderboard::read(&library.home, program.game().id());
            let has_same_mods = |entry: &Entry| entry.mods.iter().eq(program.mods().iter().map(|it| it.id()));
            let rivals = || board.entries().iter().filter(|entry| has_same_mods(entry) && entry.settings == settings);
            let best = rivals().find(|entry| entry.name == preferences.name).or_else(|| rivals().next())?;
            Some(Playback::new(board.replay(best).ok()?, program.clone(), Setup::default()))
                .filter(|ghost| ghost.changes.is_empty())
        };
        self.ghost = if is_wanted { summon() } else { None };
    }

    pub fn step(&mut self, input: Input) {
        match &mut self.run {
            Run::Watched(playback) => playback.step(),
            Run::Played(game, launch) => {
                let input = launch.bot.as_ref().map_or(Some(input), |bot| game.ask_bot(bot, launch.seed.unwrap_or(0)));
                if let Some(input) = input {
                    game.step(input);
                    self.unsaved_since.get_or_insert(self.clock.now());
                }
            }
        }
        let now = self.game().now();
        if let Some(ghost) = &mut self.ghost {
            for _ in 0..now.saturating_sub(ghost.game.now()).min(GHOST_PACE) {
                ghost.step();
            }
            ghost.game.take_reports();
        }
        self.ghost.take_if(|ghost| ghost.is_over() || ghost.verdict != Verdict::Faithful);
    }

    pub fn draw(&mut self) {
        self.game().draw();
        self.drawings = self.drawings.saturating_add(1);
        // The first frame needs every core.
        if self.drawings == 2 {
            self.game().preload();
        }
        let (stage, now) = (self.game().stage().clone(), self.game().now());
        if let Some(vm) = self.ghost.as_mut().and_then(|ghost| ghost.game.vm()).filter(|vm| vm.now() == now) {
            vm.draw_ghost(&mut stage.borrow_mut());
        }
    }

    /// Acts on what the game has to tell. Returns what it printed.
    pub fn relay(
        &mut self,
        library: &Library,
        preferences: &Preferences,
        stores: &mut Stores,
        notices: &mut Notices,
    ) -> Vec<String> {
        let mut printed = Vec::new();
        for report in self.game().take_reports() {
            if let Some(notice) = report.notice() {
                eprintln!("{notice}");
            }
            match report {
                Report::Print(line) => {
                    // A closed pipe is no reason to stop a game.
                    writeln!(std::io::stdout(), "{line}").ok();
                    printed.push(line);
                }
                Report::Warning(problem) => notices.add(Tone::Warning, problem),
                Report::Error(problem, replay) => self.note_error(library, problem, replay, notices),
                Report::ModOff(id) => notices.add(Tone::Error, format!("The mod {id} is switched off.")),
                Report::Reloaded if self.files.is_some() => notices.add(Tone::Plain, "Reloaded"),
                Report::StoreChanged(changes) if self.launch().is_some() => stores.note(&self.id(), changes),
                Report::Restarted => {
                    self.is_finished = false;
                    self.summon_ghost(library, preferences);
                }
                Report::Reloaded | Report::StoreChanged(_) | Report::Request(_) => {}
            }
        }
        if !self.is_finished && self.game().vm().is_some_and(|vm| vm.finish().is_some()) {
            self.is_finished = true;
            if let Err(problem) = self.finish(library, preferences, notices) {
                notices.warn(&problem);
            }
        }
        printed
    }

    fn note_error(&mut self, library: &Library, problem: Problem, replay: Option<Box<Replay>>, notices: &mut Notices) {
        if self.game().fault() != Some(&problem) {
            notices.add(Tone::Error, format!("{}: {}", problem.place(), problem.message));
        }
        if let Some(replay) = replay.filter(|_| self.launch().is_some_and(|launch| !launch.is_dev)) {
            let note = library.home.keep_error(&self.id(), *replay).map_or_else(
                |problem| problem.to_string(),
                |path| format!("a replay that leads to the error is at {}", path.display()),
            );
            eprintln!("note: {note}");
            notices.add(Tone::Warning, note);
        }
        self.mod_errors.push(problem);
    }

    fn finish(&mut self, library: &Library, preferences: &Preferences, notices: &mut Notices) -> Result<(), Problem> {
        if !self.is_normal_play() {
            return Ok(());
        }
        let (id, hash) = (self.id(), self.game().program().game().hash);
        if self.is_resumable() {
            self.save(library, notices);
        } else if let Err(problem) = library.home.end_save(self.game()) {
            notices.warn(&problem);
        }
        let Some(replay) = self.game().replay() else { return Ok(()) };
        if let Err(problem) = library.home.keep_recent(&id, replay.clone()) {
            notices.warn(&problem);
        }
        if replay.finish.as_ref().is_none_or(|finish| finish.score.is_none()) {
            return Ok(());
        }
        if matches!(replay.start(), Start::From(_)) || library.by_id(&id).is_ok_and(|installed| installed.hash != hash)
        {
            notices.add(Tone::Plain, "This run is not ranked: the game or its mods changed.");
            return Ok(());
        }
        let (mut board, problem) = Leaderboard::read(&library.home, &id);
        if let Some(problem) = problem {
            notices.warn(&problem);
        }
        self.entered = board.enter(replay, &preferences.name, self.clock.date())?;
        if let Some(entry) = &self.entered {
            let note = format!("Rank {} for {}. The leaderboard is in the pause menu.", board.rank(entry), entry.name);
            notices.add(Tone::Plain, note);
        }
        Ok(())
    }

    fn is_resumable(&mut self) -> bool {
        self.game().vm().is_some_and(|vm| vm.is_resumable())
    }

    /// Whether the player has a run that Continue could load.
    fn is_worth_saving(&mut self) -> bool {
        self.is_normal_play() && self.game().now() > 0 && (!self.is_finished || self.is_resumable())
    }

    /// Whether to restart would end a run that could have gone on.
    pub fn is_at_stake(&mut self) -> bool {
        self.is_worth_saving() && self.game().fault().is_none()
    }

    pub fn is_save_due(&self) -> bool {
        self.unsaved_since.is_some_and(|since| self.clock.now() - since >= SAVE_PERIOD)
    }

    fn save(&mut self, library: &Library, notices: &mut Notices) {
        match library.home.keep_save(self.game()) {
            Ok(Some(copy)) => {
                eprintln!(
                    "note: the last save held something that this one does not; it is kept as {}",
                    copy.display()
                );
            }
            Ok(None) => {}
            Err(problem) => {
                notices.warn(&problem);
                self.unsaved_since = Some(self.clock.now());
            }
        }
    }

    /// Writes the save that Continue loads and the replay so far, if a run is under way.
    pub fn keep(&mut self, library: &Library, notices: &mut Notices) {
        self.unsaved_since = None;
        if !self.is_worth_saving() {
            return;
        }
        self.save(library, notices);
        if let Some(replay) = self.game().replay().filter(|_| !self.is_finished)
            && let Err(problem) = library.home.keep_recent(&self.id(), replay)
        {
            notices.warn(&problem);
        }
    }
}
