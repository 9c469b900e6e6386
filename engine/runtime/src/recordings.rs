//! The replays in the data folder that are on no leaderboard: recent runs, errors, and those that others have sent.

use std::path::PathBuf;
use std::time::SystemTime;

use reprise_packages::Problem;
use xxhash_rust::xxh3::xxh3_64;

use crate::container::{self, pack};
use crate::{Home, Replay, copies};

/// How many recent runs of each game are kept.
const RECENT: usize = 12;
/// A run of fewer ticks is not worth a place.
const SHORTEST: usize = 30;
/// How many files of each folder are offered, and how many that lead to errors are kept.
const LISTED: usize = 40;

/// A replay that can be watched.
pub struct Recorded {
    /// Its file.
    pub path: PathBuf,
    /// `"recent"`, `"errors"` or `"exchange"`.
    pub sort: &'static str,
    /// When it was written, as `2027-01-31 18:05`.
    pub when: String,
    /// The run.
    pub replay: Replay,
}

impl Home {
    /// The replays in one of its folders, the newest first.
    fn replays_in(&self, folder: &str) -> Vec<(SystemTime, PathBuf)> {
        copies::newest_first(self.storage(), &self.path(folder), |name| name.ends_with(".replay"))
    }

    /// Deletes all but that many of a folder's replays, the oldest first.
    fn keep_newest(&self, folder: &str, count: usize) {
        copies::discard(self.storage(), self.replays_in(folder).into_iter().skip(count).map(|(_, path)| path));
    }

    /// Writes a replay as `NAME-N.replay`: in place of an earlier part of the same run, or else under a free number.
    fn add_replay(&self, name: &str, replay: &Replay) -> Result<PathBuf, Problem> {
        let mut paths = (1..).map(|number| self.path(format!("{name}-{number}.replay")));
        let is_free = |path: &PathBuf| {
            !self.storage().exists(path)
                || Replay::read(self.storage(), path).is_ok_and(|other| replay.continues(&other))
        };
        let path = paths.find(is_free).unwrap_or_default();
        container::write(self.storage(), &path, replay)?;
        Ok(path)
    }

    /// Keeps a run among its game's recent ones.
    pub fn keep_recent(&self, game: &str, replay: Replay) -> Result<(), Problem> {
        if replay.span().count() < SHORTEST {
            return Ok(());
        }
        let (replay, _lock) = (replay.anonymised(), self.lock()?);
        self.add_replay(&format!("recent/{game}/{:016x}", xxh3_64(&pack(replay.start()))), &replay)?;
        self.keep_newest(&format!("recent/{game}"), RECENT);
        Ok(())
    }

    /// Keeps a run that leads to a script error. Returns its file.
    pub fn keep_error(&self, game: &str, replay: Replay) -> Result<PathBuf, Problem> {
        let (replay, _lock) = (replay.anonymised(), self.lock()?);
        let path = self.add_replay(&format!("errors/{game}-{:08x}", xxh3_64(&pack(&replay)) as u32), &replay)?;
        self.keep_newest("errors", LISTED);
        Ok(path)
    }

    /// Those of one game that can be read.
    pub fn recordings(&self, game: &str) -> Vec<Recorded> {
        let folders = [("recent", &*format!("recent/{game}")), ("exchange", "exchange"), ("errors", "errors")]
            .map(|(sort, folder)| (sort, self.replays_in(folder)));
        let read = |sort, (time, path): (SystemTime, PathBuf)| {
            let replay =
                Replay::read(self.storage(), &path).ok().filter(|replay| replay.packages().next() == Some(game))?;
            let when = crate::scores::local(time.try_into().ok()?).strftime("%F %R").to_string();
            Some(Recorded { path, sort, when, replay })
        };
        let listed = |(sort, files): (_, Vec<_>)| files.into_iter().filter_map(move |it| read(sort, it)).take(LISTED);
        folders.into_iter().flat_map(listed).collect()
    }
}
