//! `reprise replay`.

use reprise_packages::Problem;
use reprise_runtime::{Library, Playback, Replay, Setup, Verdict};

use crate::arguments;
use crate::outcome::{Outcome, Transcript};

pub fn replay(library: Library, arguments: &arguments::Replay) -> Outcome {
    let (replay, given) =
        (Replay::read(library.storage(), &arguments.file)?, arguments.packages.iter().map(|name| library.find(name)));
    let program =
        replay.program(&library, &given.collect::<Result<Vec<_>, _>>()?, &arguments.file.with_file_name(""))?;
    let mut playback =
        Playback::new(replay, program, Setup { options: arguments.engine.options(), ..Setup::default() });
    for change in &playback.changes {
        eprintln!("warning: since this replay was made, {change}; its inputs play on under the code as it is now");
    }
    if let Some(change) = &playback.change_of_rules {
        eprintln!("note: {change}");
    }
    if arguments.show {
        return crate::play::show(library, playback);
    }
    let mut transcript = Transcript::new(Some((playback.span().end() - playback.span().start()).into()), true);
    while !playback.is_over() {
        playback.step();
        transcript.relay(&mut playback.game);
    }
    if let Verdict::Strayed(ticks) = &playback.verdict {
        let since = if ticks.start() == ticks.end() {
            String::new()
        } else {
            format!(" (it last agreed in full at tick {})", ticks.start() - 1)
        };
        let problem =
            Problem::new(format!("the replay first differs from its recording at tick {}{since}", ticks.end()));
        if playback.changes.is_empty() && playback.change_of_rules.is_none() {
            transcript.error(problem)
        } else {
            eprintln!("warning: {problem}")
        }
    }
    Ok(transcript.close(&mut playback.game, None))
}
