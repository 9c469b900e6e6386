//! Replays: which packages, how the run began, every input, and hashes to check it by.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Manifest, Origin, Package, Problem, Storage};
use reprise_vm::{Choices, Finish, Program, Store, Tick, Version};
use serde::{Deserialize, Serialize};

use crate::container::{self, Stored, pack};
use crate::inputs::Inputs;
use crate::migrations::Replay1;
use crate::{Game, Home, Library, Setup, Start, copies};

/// What each version of the rules of play, from 2 on, has changed in what the same inputs do.
const CHANGES_OF_RULES: [&str; 1] = [
    "loops over a table that changes on the way, cells of a CSV such as 007, and calls that fail within pcall now act otherwise",
];
const RULES: u32 = CHANGES_OF_RULES.len() as u32 + 1;

/// What a replay of the run so far needs besides its inputs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recording {
    pub start: Start,
    /// Where the game and each mod came from.
    pub origins: Vec<(String, Origin)>,
    pub choices: Choices,
    /// Empty until the game has started.
    pub versions: Vec<Version>,
    /// Mods switched off for what a replay would not meet, each with the last tick that it played.
    pub stops: Vec<(Tick, String)>,
    pub hashes: Vec<(Tick, u64)>,
    /// One for each tick from the start on, or none.
    pub pulses: Vec<u16>,
    /// The version of the rules of play, from 1.
    pub rules: u32,
    /// Whether its start value came from outside, and not from `world.restart`.
    pub is_start_given: bool,
    /// Each setting that is not at its default, as `package.name=value`.
    pub settings: Vec<String>,
}

impl Recording {
    pub fn new(start: Start, program: &Program) -> Self {
        let origins =
            program.packages()[1..].iter().map(|package| (package.id().into(), package.origin.clone())).collect();
        let versions =
            if let Start::From(snapshot) = &start { snapshot.blueprint.versions.clone() } else { Vec::new() };
        let (choices, (stops, hashes, pulses, settings)) = (program.choices.clone(), Default::default());
        Self { start, origins, choices, versions, stops, hashes, pulses, rules: RULES, is_start_given: false, settings }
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
        if self.pulses.len() == place {
            self.pulses.push(pulse);
        }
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
    const VERSION: u32 = 2;

    fn migrate(version: u32, packed: &[u8]) -> Option<Self> {
        container::unpack::<Replay1>(packed).filter(|_| version == 1).map(Self::from)
    }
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
    pub fn read(storage: &dyn Storage, path: &Path) -> Result<Self, Problem> {
        container::read(storage, path)
    }

    /// Writes it. A file in the way that is not an earlier part of the same run is set aside, and its new name is returned.
    pub fn write(&self, storage: &dyn Storage, path: &Path) -> Result<Option<PathBuf>, Problem> {
        let copy =
            copies::spare(storage, path, || Self::read(storage, path).is_ok_and(|earlier| self.continues(&earlier)))?;
        container::write(storage, path, self)?;
        Ok(copy)
    }

    /// Whether it plays all that another does, and perhaps more.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        let [own, other] = [self, earlier].map(|it| &it.recording);
        own.versions == other.versions
            && own.settings == other.settings
            && pack(&own.start) == pack(&other.start)
            && self.inputs.starts_with(&earlier.inputs)
    }

    /// It with nothing of the player's that it does not need: no path, and no store or setting of a package that is off.
    pub fn anonymised(mut self) -> Self {
        let Recording { start, origins, choices, hashes, .. } = &mut self.recording;
        for (_, origin) in origins.iter_mut() {
            *origin = Origin::Bundled;
        }
        let is_on = |id: &String| id == "std" || origins.iter().any(|(own, _)| own == id);
        choices.retain(|id, _| is_on(id));
        let strip = |store: &mut Store| store.extract_if(.., |id, _| !is_on(id)).count() > 0;
        let is_stripped = match start {
            Start::Fresh { store, .. } => strip(store),
            // A snapshot that cannot be read holds nothing that can.
            Start::From(snapshot) => snapshot.edit_store(strip).unwrap_or(false),
        };
        // They cover the store too.
        if is_stripped {
            hashes.clear();
        }
        self
    }

    /// It with its installed packages named by id alone, and so with no path but those that were typed.
    pub fn without_paths_in(mut self, home: &Home) -> Self {
        for (_, origin) in &mut self.recording.origins {
            let is_installed = |path: &Path| ["games", "mods"].iter().any(|shelf| path.starts_with(home.path(shelf)));
            if matches!(origin, Origin::Path(path) if is_installed(path)) {
                *origin = Origin::Bundled;
            }
        }
        self
    }

    /// If it was made under other rules of play, why it may stray.
    pub fn change_of_rules(&self) -> Option<String> {
        match CHANGES_OF_RULES.get(self.recording.rules.saturating_sub(1) as usize..) {
            Some([]) => None,
            Some(changes) => {
                Some(format!("this replay is from an older Reprise, and may stray: {}", changes.join("; ")))
            }
            None => Some("this replay is from a newer Reprise, whose rules of play differ, and may stray".into()),
        }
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

    /// Finds each of its packages: among `given`, where it was, or by its id. A relative path, or a folder named for
    /// the id, is looked for from here and from `folder`. One that is unchanged is preferred. A mod that is nowhere
    /// to be found is left out.
    pub fn program(&self, library: &Library, given: &[Arc<Package>], folder: &Path) -> Result<Rc<Program>, Problem> {
        let find = |(id, origin): &(String, Origin)| {
            if let Some(given) = given.iter().find(|package| package.id() == id) {
                return Some(given.clone());
            }
            let open = |path: &Path| [path.into(), folder.join(path)].map(|path: PathBuf| library.open(&path).ok());
            let where_it_was = if let Origin::Path(path) = origin { open(path) } else { [None, None] };
            let mut found: Vec<_> = where_it_was.into_iter().flatten().chain(library.by_id(id).ok()).collect();
            let is_unchanged =
                |package: &Arc<Package>| self.recording.versions.iter().any(|it| it.hash == package.hash);
            if !found.iter().any(is_unchanged) && Manifest::is_valid_id(id) {
                found.extend([id, "."].into_iter().flat_map(|name| open(Path::new(name))).flatten());
            }
            found.retain(|package| package.id() == id);
            found.iter().find(|package| is_unchanged(package)).or(found.first()).cloned()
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
    /// What [`Replay::change_of_rules`] says.
    pub change_of_rules: Option<String>,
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
        let mut playback = Self {
            last_checked: game.now(),
            game,
            changes,
            change_of_rules: replay.change_of_rules(),
            verdict: Verdict::Faithful,
            replay,
            is_over: false,
        };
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
        if hash.is_some() {
            self.last_checked = now;
        }
    }
}
