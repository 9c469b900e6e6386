//! `reprise scores`.

use reprise_packages::Problem;
use reprise_runtime::{Leaderboard, Library, Replay};

use crate::arguments::Scores;
use crate::outcome::{Outcome, Status, note_copy, progress, say};

fn import(library: &Library, replay: &Replay) -> Result<String, Problem> {
    let bar = progress(Some((*replay.span().end()).into()), "ticks");
    let today = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    Leaderboard::import(library, replay, today, || bar.inc(1))
}

pub fn scores(library: &Library, action: &Scores) -> Outcome {
    let board = |game: &str| {
        let (board, problem) = Leaderboard::read(&library.home, library.find(game)?.id());
        problem.map_or(Ok(board), Err)
    };
    match action {
        Scores::List { game } => {
            let board = board(game)?;
            say(format!(
                "{:>3} {:>5} {:>12}  {:<10}  {:<20}  MODS AND SETTINGS",
                "NO", "RANK", "SCORE", "DATE", "NAME"
            ));
            for (number, entry) in (1..).zip(board.entries()) {
                let line = format!(
                    "{number:>3} {:>5} {:>12}  {}  {:<20}  {}",
                    board.rank(entry),
                    entry.score,
                    entry.day(),
                    entry.name,
                    entry.board().join(" ")
                );
                say(line.trim_end());
            }
        }
        Scores::Export { game, number, file } => {
            let board = board(game)?;
            let entry = number.checked_sub(1).and_then(|place| board.entries().get(place));
            let entry = entry.ok_or_else(|| Problem::new(format!("the leaderboard has no entry {number}")))?;
            note_copy(file, board.replay(entry)?.write(library.storage(), file)?);
            say(format!("wrote {}", file.display()));
        }
        Scores::Import { file } => match import(library, &Replay::read(library.storage(), file)?) {
            Ok(outcome) => say(outcome),
            Err(problem) => {
                eprintln!("error: {problem}");
                return Ok(Status::Failure);
            }
        },
    }
    Ok(Status::Success)
}
