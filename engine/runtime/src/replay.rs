//! Replays: which packages, how the run began, every input, and hashes to check it by.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Origin, Package, Problem};
use reprise_script::{Choices, Finish, Program, Tick, Version};
use serde::{Deserialize, Serialize};

use crate::container::{self, Stored};
use crate::inputs::Inputs;
use crate::{Game, Library, Setup, Start};

/// What a replay of the run so far needs besides its inputs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recording {
    pub start: Start,
    /// Where the game and each mod came from.
    origins: Vec<(String, Origin)>,
    choices: Choices,
    /// Empty until the game has started.
    versions: Vec<Version>,
    /// Mods switched off for what a replay would not meet, each with the last tick that it played.
    pub stops: Vec<(Tick, String)>,
    hashes: Vec<(Tick, u64)>,
    /// One for each tick from the start on, or none.
    pulses: Vec<u16>,
}

impl Recording {
    pub fn new(start: Start, program: &Program) -> Self {
        let origins =
            program.packages()[1..].iter().map(|package| (package.id().into(), package.origin.clone())).collect();
        let versions =
            if let Start::From(snapshot) = &start { snapshot.blueprint.versions.clone() } else { Vec::new() };
        let (stops, hashes, pulses) = Default::default();
        Self { start, origins, choices: program.choices.clone(), versions, stops, hashes, pulses }
    }

    pub fn first_tick(&self) -> Tick {
        if let Start::From(snapshot) = &self.start { snapshot.tick } else { 0 }
    }

    pub fn note_versions(&mut self, versions: &[Version]) {
        if self.versions.is_empty() {
            self.versions = versions.into();
        }
    }

    pub fn note_hash(&mut self, tick: Tick, hash: u64) {
        self.hashes.truncate(self.hashes.partition_point(|(earlier, _)| *earlier < tick));
        self.hashes.push((tick, hash));
    }

    pub fn note_pulse(&mut self, tick: Tick, pulse: u16) {
        let place = tick.saturating_sub(self.first_tick() + 1) as usize;
        self.pulses.truncate(place);
        self.pulses.extend((self.pulses.len() == place).then_some(pulse));
    }
}

/// A run that can be played again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    pub(crate) recording: Recording,
    pub(crate) inputs: Inputs,
    /// How the run had ended by its last tick.
    pub finish: Option<Finish>,
    /// Who played it and when, in seconds since 1970, if it is from a leaderboard.
    pub(crate) signature: Option<(String, u64)>,
}

impl Stored for Replay {
    const SORT: u8 = b'r';
    const VERSION: u32 = 1;
}

impl Game {
    /// A replay from the start of the run, or from the last change that came from outside it, to the present tick.
    pub fn replay(&mut self) -> Option<Replay> {
        let hash = self.hash().ok()?;
        // After an error, the replay goes on into the tick that failed.
        let mut replay = self.replay_until(self.now() + Tick::from(self.fault.is_some()))?;
        replay.recording.note_hash(self.now(), hash);
        Some(Replay { finish: self.vm()?.finish(), ..replay })
    }

    pub(crate) fn replay_until(&self, tick: Tick) -> Option<Replay> {
        let (mut recording, mut inputs) = (self.recording.clone(), self.history.inputs.clone());
        if !(inputs.start()..=tick).contains(&recording.first_tick()) {
            let keyframe = self.history.unbroken_since(tick)?;
            recording = Recording::new(Start::From(keyframe.snapshot()), &keyframe.program);
        }
        inputs.truncate(tick);
        inputs.forget_until(recording.first_tick());
        recording.hashes.retain(|(at, _)| *at <= tick);
        Some(Replay { recording, inputs, finish: None, signature: None })
    }
}

/// In words, how the packages now differ from those that something was made with.
pub(crate) fn changes(then: &[Version], now: &[Version]) -> Vec<String> {
    let change = |old: &Version| match now.iter().find(|new| new.id == old.id) {
        None => Some(format!("{} is missing", old.id)),
        Some(new) if new.version != old.version => {
            Some(format!("{} was {} and is now {}", old.id, old.version, new.version))
        }
        Some(new) => (new.hash != old.hash).then(|| format!("the files of {} have changed", old.id)),
    };
    then.iter().filter_map(change).collect()
}

impl Replay {
    /// Reads one.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        container::read(path)
    }

    /// Writes it.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        container::write(path, self)
    }

    /// The ids of its game and then its mods.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.recording.origins.iter().map(|(id, _)| id.as_str())
    }

    /// The ticks that it spans.
    pub fn span(&self) -> std::ops::RangeInclusive<Tick> {
        self.recording.first_tick()..=self.inputs.end()
    }

    /// How it begins.
    pub fn start(&self) -> &Start {
        &self.recording.start
    }

    /// Finds each of its packages: among `given`, where it was, or by its id. One that is unchanged is preferred.
    /// A mod that is nowhere to be found is left out.
    pub fn program(&self, library: &Library, given: &[Arc<Package>]) -> Result<Rc<Program>, Problem> {
        let find = |(id, origin): &(String, Origin)| {
            let where_it_was =
                if let Origin::Path(path) = origin { Package::open(path).ok().map(Arc::new) } else { None };
            let mut found: Vec<_> =
                where_it_was.into_iter().chain(library.by_id(id).ok()).filter(|it| it.id() == id).collect();
            found.sort_by_key(|package| !self.recording.versions.iter().any(|version| version.hash == package.hash));
            given.iter().find(|package| package.id() == id).or(found.first()).cloned()
        };
        let (game, mods) =
            self.recording.origins.split_first().ok_or_else(|| Problem::new("the replay names no game"))?;
        let lost = || {
            Problem::new(format!("the replay's game, {}, cannot be found", game.0))
                .help("name its folder with --package".to_string())
        };
        let mods: Vec<_> = mods.iter().filter_map(find).collect();
        library.program(find(game).ok_or_else(lost)?, &mods, self.recording.choices.clone())
    }
}

/// How a replay stands against its hashes.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Every hash so far is right.
    Faithful,
    /// It first differs in one of these ticks.
    Strayed(std::ops::RangeInclusive<Tick>),
}

/// A replay being played.
pub struct Playback {
    /// The game that plays it.
    pub game: Game,
    /// How its packages differ from those that it was made with.
    pub changes: Vec<String>,
    /// How it stands so far.
    pub verdict: Verdict,
    replay: Replay,
    last_checked: Tick,
    is_over: bool,
}

impl Playback {
    /// Starts it.
    pub fn new(replay: Replay, program: Rc<Program>, setup: Setup) -> Self {
        let mut game = Game::new(program, replay.recording.start.clone(), setup);
        let blueprint = game.vm().and_then(|vm| vm.blueprint());
        let changes = blueprint.map(|now| changes(&replay.recording.versions, &now.versions)).unwrap_or_default();
        let mut playback =
            Self { last_checked: game.now(), game, changes, verdict: Verdict::Faithful, replay, is_over: false };
        playback.check();
        playback
    }

    /// Whether there is nothing left to play.
    pub fn is_over(&self) -> bool {
        self.is_over || self.game.fault().is_some() || self.game.now() >= self.replay.inputs.end()
    }

    /// The ticks that it spans.
    pub fn span(&self) -> std::ops::RangeInclusive<Tick> {
        self.replay.span()
    }

    /// Goes to another tick, back through its history or on through its inputs.
    pub fn seek(&mut self, tick: Tick) {
        self.is_over = false;
        self.game.seek(tick.min(self.game.now()));
        while self.game.now() < tick && !self.is_over() {
            self.step();
        }
        self.game.take_reports();
    }

    /// Plays its next tick.
    pub fn step(&mut self) {
        let now = self.game.now();
        if let Some(input) = self.replay.inputs.get(now + 1).filter(|_| !self.is_over()) {
            self.game.step(input);
        }
        // Changed code may begin a new run, to which the inputs do not belong.
        self.is_over |= self.game.now() <= now;
        self.check();
    }

    fn check(&mut self) {
        let (recording, now) = (&self.replay.recording, self.game.now());
        let pulse = now.checked_sub(recording.first_tick() + 1).and_then(|place| recording.pulses.get(place as usize));
        let pulse_differs = pulse.is_some_and(|pulse| self.game.vm().is_some_and(|vm| vm.pulse() != *pulse));
        let hash =
            recording.hashes.binary_search_by_key(&now, |(tick, _)| *tick).ok().map(|place| recording.hashes[place].1);
        let holds = |game: &mut Game| hash.is_none_or(|hash| game.hash() == Ok(hash));
        let mut agrees = self.verdict != Verdict::Faithful || holds(&mut self.game);
        for (_, id) in recording.stops.iter().filter(|(tick, _)| *tick == now) {
            self.game.go_on_with(Rc::new(self.game.program().without(id)));
            // A hash of this tick may be from before the stop or after it.
            agrees = agrees || holds(&mut self.game);
        }
        if self.verdict == Verdict::Faithful && (pulse_differs || !agrees) {
            self.verdict = Verdict::Strayed(if pulse_differs { now } else { (self.last_checked + 1).min(now) }..=now);
        }
        self.last_checked = if hash.is_some() { now } else { self.last_checked };
    }
}
