//! The replays in the data folder that are on no leaderboard: recent runs, errors, and those that others have sent.

use std::path::PathBuf;
use std::time::SystemTime;

use reprise_packages::Problem;
use xxhash_rust::xxh3::xxh3_64;

use crate::container::pack;
use crate::{Home, Replay};

/// How many recent runs of each game are kept.
const RECENT: usize = 12;
/// A run of fewer ticks is not worth a place.
const SHORTEST: usize = 30;
/// How many files of each folder are offered.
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
        let files = self.path(folder).read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> =
            files.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
        files.retain(|(_, path)| path.extension().is_some_and(|ending| ending == "replay"));
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    /// Keeps a run among its game's recent ones, in place of an earlier part of the same run.
    pub fn keep_recent(&self, game: &str, replay: &Replay) -> Result<(), Problem> {
        if replay.span().count() < SHORTEST {
            return Ok(());
        }
        replay.write(&self.path(format!("recent/{game}/{:016x}.replay", xxh3_64(&pack(replay.start())))))?;
        // One that stays behind only takes up room.
        let old = self.replays_in(&format!("recent/{game}")).into_iter().skip(RECENT);
        old.for_each(|(_, path)| _ = std::fs::remove_file(path));
        Ok(())
    }

    /// Those of one game that can be read.
    pub fn recordings(&self, game: &str) -> Vec<Recorded> {
        let folders = [("recent", &*format!("recent/{game}")), ("exchange", "exchange"), ("errors", "errors")]
            .map(|(sort, folder)| (sort, self.replays_in(folder)));
        let read = |sort, (time, path): (SystemTime, PathBuf)| {
            let replay = Replay::read(&path).ok().filter(|replay| replay.packages().next() == Some(game))?;
            let when = crate::scores::local(time.try_into().ok()?).strftime("%F %R").to_string();
            Some(Recorded { path, sort, when, replay })
        };
        let listed = |(sort, files): (_, Vec<_>)| files.into_iter().filter_map(move |it| read(sort, it)).take(LISTED);
        folders.into_iter().flat_map(listed).collect()
    }
}
