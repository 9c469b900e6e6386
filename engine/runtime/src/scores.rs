//! Leaderboards. Each entry has its replay in a file beside the list, written first, so a kill leaves no entry without one.

use std::path::{Path, PathBuf};

use reprise_packages::{Manifest, Problem};
use reprise_vm::Tick;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::container::{self, Stored, pack};
use crate::copies::{self, read_or_set_aside};
use crate::migrations::Entry1;
use crate::{Home, Library, Playback, Replay, Report, Setup, Start};

/// How many entries are kept for each set of mods and settings.
const PLACES: usize = 50;
const MAX_NAME: usize = 20;
/// No imported run is longer: six hours.
const MAX_TICKS: Tick = 6 * 216_000;

/// One finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Who played.
    pub name: String,
    /// What `world.finish` was given.
    pub score: f64,
    /// When, in seconds since 1970.
    pub date: u64,
    /// The mods that were on. Runs rank only against those with the same.
    pub mods: Vec<String>,
    /// The settings that were not at their defaults, as `package.name=value`. These too must be the same.
    pub settings: Vec<String>,
    /// A hash of the run, which names its replay.
    pub key: u64,
}

impl Stored for Vec<Entry> {
    const SORT: u8 = b'l';
    const VERSION: u32 = 2;

    fn migrate(version: u32, packed: &[u8]) -> Option<Self> {
        let entries = container::unpack::<Vec<Entry1>>(packed).filter(|_| version == 1)?;
        Some(entries.into_iter().map(Entry::from).collect())
    }
}

impl Entry {
    /// Its mods and then its settings, which together name its board.
    pub fn board(&self) -> Vec<&str> {
        self.mods.iter().chain(&self.settings).map(String::as_str).collect()
    }

    /// Its date here, as `2027-01-31`.
    pub fn day(&self) -> String {
        local(jiff::Timestamp::from_second(self.date as i64).unwrap_or_default()).date().to_string()
    }
}

pub(crate) fn local(moment: jiff::Timestamp) -> jiff::Zoned {
    moment.to_zoned(jiff::tz::TimeZone::system())
}

/// One game's entries: those with no mod or setting first, and the best first within each board.
pub struct Leaderboard {
    home: Home,
    folder: PathBuf,
    entries: Vec<Entry>,
}

fn tidy(name: &str) -> String {
    let name: String = name.chars().filter(|c| !c.is_control()).take(MAX_NAME).collect();
    if name.trim().is_empty() { "Player".into() } else { name.trim().into() }
}

impl Leaderboard {
    /// Reads it. A list that cannot be read is set aside and reported, and made again from the replays.
    pub fn read(home: &Home, game: &str) -> (Self, Option<Problem>) {
        let mut board = Self { home: home.clone(), folder: home.path(format!("scores/{game}")), entries: Vec::new() };
        let problem = board.refresh();
        (board, problem)
    }

    fn list(&self) -> PathBuf {
        self.folder.join("list.scores")
    }

    /// Reads the list as it is now.
    fn refresh(&mut self) -> Option<Problem> {
        let problem;
        (self.entries, problem) = read_or_set_aside(self.home.storage(), &self.list(), container::read);
        if problem.is_some() {
            let entry_in = |(_, path): (_, PathBuf)| {
                let key = u64::from_str_radix(path.file_stem()?.to_str()?, 16).ok()?;
                Some(Entry { key, ..entry_of(&Replay::read(self.home.storage(), &path).ok()?).ok()? })
            };
            let files = copies::newest_first(self.home.storage(), &self.folder, |name| name.ends_with(".replay"));
            self.entries = files.into_iter().filter_map(entry_in).collect();
            self.sort();
        }
        problem
    }

    /// All of them.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// An entry's place on its board, from 1.
    pub fn rank(&self, entry: &Entry) -> usize {
        1 + self
            .entries
            .iter()
            .filter(|other| other.mods == entry.mods && other.settings == entry.settings)
            .take_while(|other| other.key != entry.key)
            .count()
    }

    fn file(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.replay"))
    }

    /// An entry's replay, which carries its name and date.
    pub fn replay(&self, entry: &Entry) -> Result<Replay, Problem> {
        Replay::read(self.home.storage(), &self.file(entry.key)).map(Replay::anonymised)
    }

    fn sort(&mut self) {
        let by_board = |a: &Entry, b: &Entry| (&a.mods, &a.settings).cmp(&(&b.mods, &b.settings));
        self.entries.sort_by(|a, b| by_board(a, b).then(b.score.total_cmp(&a.score)).then(a.date.cmp(&b.date)));
    }

    /// Enters a whole run, with its date in seconds since 1970. Returns the entry if it is good enough to stay.
    pub fn enter(&mut self, replay: Replay, name: &str, date: u64) -> Result<Option<Entry>, Problem> {
        self.put(replay.anonymised(), name, date, None)
    }

    /// Gives an entry another name.
    pub fn rename(&mut self, entry: &Entry, name: &str) -> Result<(), Problem> {
        self.put(self.replay(entry)?, name, entry.date, Some(entry.key))?;
        Ok(())
    }

    fn put(&mut self, mut replay: Replay, name: &str, date: u64, key: Option<u64>) -> Result<Option<Entry>, Problem> {
        replay.signature = Some((tidy(name), date));
        let mut entry = entry_of(&replay)?;
        entry.key = key.unwrap_or(entry.key);
        let _lock = self.home.lock()?;
        let is_whole = self.refresh().is_none();
        copies::spare(self.home.storage(), &self.list(), || is_whole)?;
        self.entries.retain(|other| other.key != entry.key);
        self.entries.push(entry.clone());
        self.sort();
        let beaten: Vec<u64> =
            self.entries.iter().filter(|other| self.rank(other) > PLACES).map(|other| other.key).collect();
        self.entries.retain(|other| !beaten.contains(&other.key));
        container::write(self.home.storage(), &self.file(entry.key), &replay)?;
        container::write(self.home.storage(), &self.list(), &self.entries)?;
        copies::discard(self.home.storage(), beaten.iter().map(|key| self.file(*key)));
        Ok(Some(entry).filter(|entry| !beaten.contains(&entry.key)))
    }

    /// Plays a replay with the packages that are installed here, and enters it if it gives the score that it claims.
    /// One with no date gets `today`. Calls `on_tick` as it goes, and returns what came of it, in words.
    pub fn import(library: &Library, replay: &Replay, today: u64, on_tick: impl Fn()) -> Result<String, Problem> {
        let (entry, packages) =
            (entry_of(replay)?, replay.packages().map(|id| library.by_id(id)).collect::<Result<Vec<_>, _>>()?);
        let game = replay
            .packages()
            .next()
            .filter(|id| Manifest::is_valid_id(id))
            .ok_or_else(|| Problem::new("the replay names no game"))?;
        let mut playback =
            Playback::new(replay.clone(), replay.program(library, &packages, Path::new(""))?, Setup::default());
        let is_error = |report: &Report| matches!(report, Report::Error(..));
        while !playback.is_over()
            && playback.game.vm().is_some_and(|vm| vm.finish().is_none())
            && !playback.game.take_reports().iter().any(is_error)
        {
            playback.step();
            on_tick();
        }
        let score = playback.game.vm().and_then(|vm| vm.finish()?.score);
        if score != Some(entry.score) {
            let gives = score.map_or("none".into(), |score| score.to_string());
            let help = (!playback.changes.is_empty())
                .then(|| format!("since it was made, {}", playback.changes.join(", and ")))
                .or(playback.change_of_rules);
            return Err(Problem::new(format!(
                "the replay claims a score of {}, but playing it gives {gives}",
                entry.score
            ))
            .help(help));
        }
        let (mut board, damage) = Self::read(&library.home, game);
        let damage = damage.map(|problem| format!("\nwarning: {problem}")).unwrap_or_default();
        // What it says of its settings is not taken on trust either.
        let mut replay = replay.clone();
        replay.recording.settings = playback.game.recording.settings;
        let date = if replay.signature.is_some() { entry.date } else { today };
        let outcome = match board.enter(replay, &entry.name, date)? {
            Some(entry) => format!("{} scored {} in {game}: rank {}", entry.name, entry.score, board.rank(&entry)),
            None => format!("{} scored {} in {game}, which is not among the best {PLACES}", entry.name, entry.score),
        };
        Ok(outcome + &damage)
    }
}

fn entry_of(replay: &Replay) -> Result<Entry, Problem> {
    let is_whole = matches!(replay.start(), Start::Fresh { .. }) && replay.inputs.end() <= MAX_TICKS;
    let score = replay.finish.as_ref().and_then(|finish| finish.score).filter(|score| is_whole && score.is_finite());
    let score = score
        .ok_or_else(|| Problem::new("only a run of at most six hours, from its start to a score, can be ranked"))?;
    if replay.recording.is_start_given {
        return Err(Problem::new("a run that was begun with --start cannot be ranked"));
    }
    let (name, date) = replay.signature.clone().unwrap_or_default();
    let printable = |text: &str| text.replace(char::is_control, "");
    let mods = replay.packages().skip(1).map(printable).collect();
    let settings = replay.recording.settings.iter().map(|setting| printable(setting)).collect::<Vec<_>>();
    let terms: Vec<&str> = replay.packages().chain(settings.iter().map(String::as_str)).collect();
    let key = xxh3_64(&pack(&(replay.start(), &replay.inputs, terms)));
    Ok(Entry { name: tidy(&name), score, date, mods, settings, key })
}
