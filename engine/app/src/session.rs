//! A game in the window: what it keeps in the user's data, its ghost, and what becomes of its reports.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;

use reprise_packages::Problem;
use reprise_runtime::{
    Entry, Game, Leaderboard, Library, LiveFiles, OnError, Playback, Preferences, Replay, Report, Save, Setup, Start,
};
use reprise_script::Input;

use crate::Launch;
use crate::notices::{Notices, Tone};

/// A ghost that has to catch up does so at this many ticks a tick.
const GHOST_PACE: u32 = 200;

enum Run {
    Played(Box<Game>, Launch),
    Watched(Box<Playback>),
}

pub(crate) struct Session {
    run: Run,
    pub files: Option<LiveFiles>,
    ghost: Option<Playback>,
    /// Whether this run has been dealt with as a finished one.
    is_finished: bool,
    /// The leaderboard entry of the last run.
    pub entered: Option<Entry>,
    /// What has gone wrong with each mod that was switched off for it.
    pub mod_errors: Vec<Problem>,
    is_store_unsaved: bool,
    drawings: u8,
    /// How fast a replay plays.
    pub pace: f32,
}

pub(crate) fn new_seed() -> u64 {
    RandomState::new().hash_one(0) >> 11
}

impl Session {
    fn new(run: Run, files: Option<LiveFiles>) -> Self {
        Self {
            run,
            files,
            ghost: None,
            is_finished: false,
            entered: None,
            mod_errors: Vec::new(),
            is_store_unsaved: false,
            drawings: 0,
            pace: 1.0,
        }
    }

    /// Starts a game, or goes on from a save.
    pub fn play(library: &Library, launch: Launch, save: Option<Save>, notices: &mut Notices) -> Result<Self, Problem> {
        let (program, files) =
            (launch.program.clone(), launch.is_dev.then(|| LiveFiles::new(&launch.program)).transpose()?);
        let setup =
            Setup { on_error: if launch.is_dev { OnError::Wait } else { OnError::SwitchOff }, ..Setup::default() };
        let (store, problem) = library.home.read_store(program.game().id());
        problem.inspect(|problem| notices.warn(problem));
        let game = match save {
            Some(save) => save.resume(program, setup, Some(store)),
            None => Game::new(
                program,
                Start::Fresh {
                    seed: launch.seed.unwrap_or_else(new_seed),
                    value: launch.start.clone().unwrap_or_default(),
                    store,
                },
                setup,
            ),
        };
        Ok(Self::new(Run::Played(Box::new(game), launch), files))
    }

    pub fn watch(playback: Box<Playback>) -> Self {
        Self::new(Run::Watched(playback), None)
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

    pub fn is_in_earnest(&self) -> bool {
        self.launch().is_some_and(|launch| launch.is_in_earnest())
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
        files.poll(game)
    }

    /// Takes the best run on the leaderboard, with these mods and unchanged code, as the ghost.
    pub fn summon_ghost(&mut self, library: &Library, preferences: &Preferences) {
        let is_wanted = preferences.ghost
            && self.is_in_earnest()
            && self.game().vm().is_some_and(|vm| vm.settings().ghost.is_some());
        let program = self.game().program().clone();
        let summon = || {
            let (board, _) = Leaderboard::read(&library.home, program.game().id());
            let rivals =
                || board.entries().iter().filter(|entry| entry.mods.iter().eq(program.mods().iter().map(|it| it.id())));
            let best = rivals().find(|entry| entry.name == preferences.name).or_else(|| rivals().next())?;
            Some(Playback::new(board.replay(best).ok()?, program.clone(), Setup::default()))
                .filter(|ghost| ghost.changes.is_empty())
        };
        self.ghost = is_wanted.then(summon).flatten();
    }

    pub fn step(&mut self, input: Input) {
        match &mut self.run {
            Run::Watched(playback) => playback.step(),
            Run::Played(game, launch) => {
                let input = launch.bot.as_ref().map_or(Some(input), |bot| game.ask_bot(bot, launch.seed.unwrap_or(0)));
                if let Some(input) = input {
                    game.step(input);
                }
            }
        }
        let now = self.game().now();
        if let Some(ghost) = &mut self.ghost {
            (ghost.game.now()..now).take(GHOST_PACE as usize).for_each(|_| ghost.step());
            ghost.game.take_reports();
        }
        self.ghost.take_if(|ghost| ghost.is_over());
    }

    pub fn draw(&mut self) {
        self.game().draw();
        self.drawings = self.drawings.saturating_add(1);
        // The first frame needs every core.
        (self.drawings == 2).then(|| self.game().preload());
        let (stage, now) = (self.game().stage().clone(), self.game().now());
        self.ghost
            .as_mut()
            .and_then(|ghost| ghost.game.vm())
            .filter(|vm| vm.now() == now)
            .inspect(|vm| vm.draw_ghost(&mut stage.borrow_mut()));
    }

    /// Acts on what the game has to tell. Returns what it printed.
    pub fn relay(&mut self, library: &Library, preferences: &Preferences, notices: &mut Notices) -> Vec<String> {
        let mut printed = Vec::new();
        for report in self.game().take_reports() {
            report.notice().inspect(|notice| eprintln!("{notice}"));
            match report {
                // A closed pipe is no reason to stop a game.
                Report::Print(line) => printed.extend(writeln!(std::io::stdout(), "{line}").map(|()| line)),
                Report::Warning(problem) => notices.add(Tone::Warning, problem),
                Report::Error(problem, replay) => self.note_error(library, problem, replay, notices),
                Report::ModOff(id) => notices.add(Tone::Error, format!("The mod {id} is switched off.")),
                Report::Reloaded => self.files.iter().for_each(|_| notices.add(Tone::Plain, "Reloaded")),
                Report::StoreChanged => self.is_store_unsaved = true,
                Report::Restarted => {
                    self.is_finished = false;
                    self.summon_ghost(library, preferences);
                }
                Report::Request(_) => {}
            }
        }
        if !self.is_finished && self.game().vm().is_some_and(|vm| vm.finish().is_some()) {
            self.is_finished = true;
            self.finish(library, preferences, notices).unwrap_or_else(|problem| notices.warn(&problem));
        }
        // A game may set its store in every tick, so the file is written once a second at most.
        if self.game().now().is_multiple_of(60) {
            self.write_store(library).unwrap_or_else(|problem| notices.warn(&problem));
        }
        printed
    }

    fn note_error(&mut self, library: &Library, problem: Problem, replay: Option<Box<Replay>>, notices: &mut Notices) {
        if self.game().fault() != Some(&problem) {
            notices.add(Tone::Error, format!("{}: {}", problem.place(), problem.message));
        }
        if let Some(replay) = replay.filter(|_| self.launch().is_some_and(|launch| !launch.is_dev)) {
            let path = library.home.path(format!("errors/{}-{:x}.replay", self.id(), new_seed() as u32));
            let note = replay.write(&path).map_or_else(
                |problem| problem.to_string(),
                |()| format!("a replay that leads to the error is at {}", path.display()),
            );
            eprintln!("note: {note}");
            notices.add(Tone::Warning, note);
        }
        self.mod_errors.push(problem);
    }

    fn finish(&mut self, library: &Library, preferences: &Preferences, notices: &mut Notices) -> Result<(), Problem> {
        if !self.is_in_earnest() {
            return Ok(());
        }
        let (id, hash) = (self.id(), self.game().program().game().hash);
        // There is nothing left to continue, unless the file holds more than this run did.
        let path = library.home.save(&id);
        if Save::read(&path, &id)
            .is_ok_and(|save| save.packages().all(|id| self.game().program().packages().iter().any(|it| it.id() == id)))
        {
            std::fs::remove_file(path).map_err(Problem::new)?;
        }
        let Some(replay) = self.game().replay() else { return Ok(()) };
        library.home.keep_recent(&id, &replay)?;
        if replay.finish.as_ref().is_none_or(|finish| finish.score.is_none()) {
            return Ok(());
        }
        if matches!(replay.start(), Start::From(_)) || library.by_id(&id).is_ok_and(|installed| installed.hash != hash)
        {
            notices.add(Tone::Plain, "This run is not ranked: the game or its mods changed.");
            return Ok(());
        }
        let (mut board, problem) = Leaderboard::read(&library.home, &id);
        problem.inspect(|problem| notices.warn(problem));
        self.entered = board.enter(replay, &preferences.name)?;
        self.entered.as_ref().inspect(|entry| {
            notices.add(
                Tone::Plain,
                format!("Rank {} for {}. The leaderboard is in the pause menu.", board.rank(entry), entry.name),
            )
        });
        Ok(())
    }

    fn write_store(&mut self, library: &Library) -> Result<(), Problem> {
        let (id, is_due) = (self.id(), std::mem::take(&mut self.is_store_unsaved) && self.launch().is_some());
        self.game().vm().filter(|_| is_due).map_or(Ok(()), |vm| library.home.write_store(&id, &vm.store()))
    }

    /// Writes the store and, if the run is under way, its replay and the save that "Continue" loads.
    pub fn keep(&mut self, library: &Library) -> Result<(), Problem> {
        self.write_store(library)?;
        if self.is_in_earnest() && !self.is_finished && self.game().now() > 0 {
            let aside = Save::of(self.game())?.write(&library.home.save(&self.id()))?;
            aside.inspect(|copy| {
                eprintln!("note: the last save held something that this one does not; it is kept as {}", copy.display())
            });
            self.game().replay().map(|replay| library.home.keep_recent(&self.id(), &replay)).transpose()?;
        }
        Ok(())
    }
}
