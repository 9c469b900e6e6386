//! `reprise run`.

use std::path::Path;
use std::time::{Duration, Instant};

use reprise_packages::Problem;
use reprise_runtime::{Game, Home, Library, LiveFiles, OnError, Save, Setup, Start, TICK, Twin, make_way};
use reprise_vm::Plain;

use crate::arguments::{Run, plain};
use crate::interrupt::catch_interrupt;
use crate::outcome::{Outcome, Transcript, note_copy};

/// Under `--watch`, how often a waiting game looks for a save.
const POLL: Duration = Duration::from_millis(2);

pub fn run(library: &Library, arguments: &Run) -> Outcome {
    let (program, _) = arguments.packages.program(library, &[], Default::default())?;
    if let Some(bot) = &arguments.bot {
        program.find_bot(bot)?;
    }
    let mut files = if arguments.watch { Some(LiveFiles::new(&library.home, &program)?) } else { None };
    let on_error = if arguments.watch { OnError::Wait } else { OnError::SwitchOff };
    let setup = Setup { options: arguments.engine.options(), on_error, record_closely: arguments.record.is_some() };
    let mut game = match &arguments.load {
        Some(path) => Save::read(library.storage(), path, program.game().id())?.resume(program, setup, None),
        None => {
            let value = arguments.start.as_deref().map_or(Plain::Nil, plain);
            Game::new(program, Start::Fresh { seed: arguments.seed, value, store: Default::default() }, setup)
        }
    };
    if arguments.timings {
        // As in a window, which shows tick 0 and has time to spare between ticks.
        game.draw();
        game.preload();
        game.stage().borrow_mut().take_preloaded(true);
    }
    let (mut transcript, mut times) = (Transcript::new(arguments.ticks, !arguments.watch), Vec::new());
    if let Err(problem) = play(&mut game, arguments, files.as_mut(), &mut transcript, &mut times) {
        transcript.error(problem);
    }
    let written = write_files(&mut game, arguments, &library.home);
    let status = transcript.close(&mut game, arguments.timings.then_some(&mut times));
    written.map(|()| status)
}

/// An error is that of a failed `--verify-state`; the game's own go to the transcript.
fn play(
    game: &mut Game,
    arguments: &Run,
    mut files: Option<&mut LiveFiles>,
    transcript: &mut Transcript,
    times: &mut Vec<Duration>,
) -> Result<(), Problem> {
    let (mut twin, mut played, mut due) = (Twin::default(), 0, Instant::now());
    let began = due;
    let is_interrupted = catch_interrupt()?;
    loop {
        transcript.relay(game);
        if let Some(stride) = arguments.verify_state.filter(|_| game.fault().is_none()) {
            twin.follow(game, played % u64::from(stride) == 0 || arguments.ticks == Some(played))?;
        }
        let is_over = game.fault().is_none()
            && (arguments.ticks == Some(played) || game.vm().is_some_and(|vm| vm.finish().is_some()));
        if is_over || is_interrupted() || (game.fault().is_some() && files.is_none()) {
            return Ok(());
        }
        if let Some(files) = &mut files {
            due = (due + TICK).max(Instant::now() - 4 * TICK);
            files.poll(began.elapsed(), game);
            while Instant::now() < due || (game.fault().is_some() && !is_interrupted()) {
                transcript.relay(game);
                std::thread::sleep(POLL);
                files.poll(began.elapsed(), game);
            }
        }
        let Some(input) =
            arguments.bot.as_deref().map_or(Some(Default::default()), |bot| game.ask_bot(bot, arguments.seed))
        else {
            continue;
        };
        let start = Instant::now();
        game.step(input);
        played += u64::from(game.fault().is_none());
        if arguments.timings || arguments.watch {
            game.draw();
        }
        if arguments.timings {
            times.push(start.elapsed());
        }
    }
}

/// Tries each, whatever has become of the others.
fn write_files(game: &mut Game, arguments: &Run, home: &Home) -> Result<(), Problem> {
    if game.vm().is_none() {
        return Ok(());
    }
    let saved = arguments.save.as_ref().map_or(Ok(()), |path| write_save(game, home, path));
    let recorded = arguments.record.as_ref().map_or(Ok(()), |path| write_replay(game, home, path));
    let shot = arguments.screenshot.as_ref().map_or(Ok(()), |path| write_screenshot(game, home, path));
    saved.and(recorded).and(shot)
}

fn write_save(game: &mut Game, home: &Home, path: &Path) -> Result<(), Problem> {
    note_copy(path, Save::of(game)?.write(home.storage(), path)?);
    Ok(())
}

fn write_replay(game: &mut Game, home: &Home, path: &Path) -> Result<(), Problem> {
    if let Some(replay) = game.replay() {
        note_copy(path, replay.without_paths_in(home).write(home.storage(), path)?);
    }
    Ok(())
}

fn write_screenshot(game: &mut Game, home: &Home, path: &Path) -> Result<(), Problem> {
    game.draw();
    note_copy(path, make_way(home.storage(), path, b"\x89PNG")?);
    crate::play::screenshot(&game.stage().borrow().list, path)
}
