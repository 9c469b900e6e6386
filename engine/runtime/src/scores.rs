//! Leaderboards. Each entry has its replay in a file beside the list, written first, so a kill leaves no entry without one.

use std::path::PathBuf;

use reprise_packages::{Manifest, Problem};
use reprise_script::Tick;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::container::{self, Stored, pack};
use crate::home::read_or_set_aside;
use crate::{Home, Library, Playback, Replay, Report, Setup, Start};

/// How many entries are kept for each set of mods.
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
    /// A hash of the run, which names its replay.
    pub key: u64,
}

impl Stored for Vec<Entry> {
    const SORT: u8 = b'l';
    const VERSION: u32 = 1;
}

impl Entry {
    /// Its date here, as `2027-01-31`.
    pub fn day(&self) -> String {
        local(jiff::Timestamp::from_second(self.date as i64).unwrap_or_default()).date().to_string()
    }
}

pub(crate) fn local(moment: jiff::Timestamp) -> jiff::Zoned {
    moment.to_zoned(jiff::tz::TimeZone::system())
}

/// One game's entries: the unmodded first, and the best first within each set of mods.
pub struct Leaderboard {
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
        let folder = home.path(format!("scores/{game}"));
        let (entries, problem) = read_or_set_aside(&folder.join("list.scores"), container::read);
        let mut board = Self { folder, entries };
        if problem.is_some() {
            let replays = board
                .folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .filter_map(|file| Replay::read(&file.path()).ok());
            board.entries = replays.filter_map(|replay| entry_of(&replay).ok()).collect();
            board.sort();
        }
        (board, problem)
    }

    /// All of them.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// An entry's place among those with the same mods, from 1.
    pub fn rank(&self, entry: &Entry) -> usize {
        1 + self
            .entries
            .iter()
            .filter(|other| other.mods == entry.mods)
            .take_while(|other| other.key != entry.key)
            .count()
    }

    fn file(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}.replay"))
    }

    /// An entry's replay, which carries its name and date.
    pub fn replay(&self, entry: &Entry) -> Result<Replay, Problem> {
        Replay::read(&self.file(entry.key))
    }

    fn sort(&mut self) {
        self.entries.sort_by(|a, b| a.mods.cmp(&b.mods).then(b.score.total_cmp(&a.score)).then(a.date.cmp(&b.date)));
    }

    /// Enters a whole run, or gives one that is already here a new name. Returns the entry if it is good enough to stay.
    pub fn enter(&mut self, mut replay: Replay, name: &str) -> Result<Option<Entry>, Problem> {
        let date =
            replay.signature.as_ref().map_or_else(|| jiff::Timestamp::now().as_second() as u64, |(_, date)| *date);
        replay.signature = Some((tidy(name), date));
        let entry = entry_of(&replay)?;
        self.entries.retain(|other| other.key != entry.key);
        self.entries.push(entry.clone());
        self.sort();
        let beaten: Vec<u64> =
            self.entries.iter().filter(|other| self.rank(other) > PLACES).map(|other| other.key).collect();
        self.entries.retain(|other| !beaten.contains(&other.key));
        replay.write(&self.file(entry.key))?;
        container::update(&self.folder.join("list.scores"), &self.entries)?;
        // A replay that stays behind only takes up room.
        beaten.iter().for_each(|key| _ = std::fs::remove_file(self.file(*key)));
        Ok(Some(entry).filter(|entry| !beaten.contains(&entry.key)))
    }

    /// Plays a replay with the packages that are installed here, and enters it if it gives the score that it claims.
    /// Calls `on_tick` as it goes, and returns what came of it, in words.
    pub fn import(library: &Library, replay: &Replay, on_tick: impl Fn()) -> Result<String, Problem> {
        let (entry, packages) =
            (entry_of(replay)?, replay.packages().map(|id| library.by_id(id)).collect::<Result<Vec<_>, _>>()?);
        let game = replay
            .packages()
            .next()
            .filter(|id| Manifest::is_valid_id(id))
            .ok_or_else(|| Problem::new("the replay names no game"))?;
        let mut playback = Playback::new(replay.clone(), replay.program(library, &packages)?, Setup::default());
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
                .then(|| format!("since it was made, {}", playback.changes.join(", and ")));
            return Err(Problem::new(format!(
                "the replay claims a score of {}, but playing it gives {gives}",
                entry.score
            ))
            .help(help));
        }
        let (mut board, damage) = Self::read(&library.home, game);
        let damage = damage.map(|problem| format!("\nwarning: {problem}")).unwrap_or_default();
        let outcome = match board.enter(replay.clone(), &entry.name)? {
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
    let (name, date) = replay.signature.clone().unwrap_or_default();
    let mods = replay.packages().skip(1).map(|id| id.replace(char::is_control, "")).collect();
    Ok(Entry {
        name: tidy(&name),
        score,
        date,
        mods,
        key: xxh3_64(&pack(&(replay.start(), &replay.inputs, replay.packages().collect::<Vec<_>>()))),
    })
}
