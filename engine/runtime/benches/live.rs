//! Times what live state promises: reloads, scrubs, snapshots, memory over an hour, and fifty mods.

use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reprise_packages::{File, Origin, Package};
use reprise_runtime::{Game, Home, Library, LiveFiles, Setup, Start};
use reprise_system::{Disk, Threads};
use reprise_vm::{Plain, Program};

const TICKS_PER_MINUTE: u32 = 3600;

/// Each entity has a table of its own, a timer and an `update`, and a tenth of them are replaced each second.
const CROWD: &str = r#"
    kind "walker" {
        shape = circle(4), state = { seen = {} },
        spawned = function(self) self.lifetime = 5 + math.random() * 10; self:every(1, "note") end,
        note = function(self) self.seen[1] = self.pos end,
        update = function(self, dt) self.vel = self.vel * 0.999 end,
        removed = function() spawn("walker", { pos = vec(math.random(1280), math.random(720)), vel = vec(9, 9) }) end,
    }
    on("start", function(count) spawner.scatter("walker", { count = count, radius = 600, speed = { 10, 90 } }) end)"#;

fn package(id: &str, more: &str, main: &str) -> Arc<Package> {
    let manifest = format!("id = '{id}'\ntitle = 'T'\nversion = '1.0.0'\n{more}");
    let files = [("package.toml", manifest), ("main.lua", main.into())];
    let files = files.map(|(path, text)| (path.into(), File::new(text.into_bytes())));
    Arc::new(Package::new(id, Origin::Bundled, files.into()).unwrap())
}

fn home() -> Home {
    Home::new(Disk, reprise_system::data_folder(None))
}

fn program(game: Arc<Package>, mods: &[Arc<Package>]) -> Rc<Program> {
    Library::new(home(), None).program(game, mods, Default::default()).unwrap()
}

fn start(program: Rc<Program>, value: Plain) -> Game {
    let game = Game::new(program, Start::Fresh { seed: 0, value, store: Default::default() }, Setup::default());
    assert_eq!(game.fault(), None);
    game
}

fn play(game: &mut Game, bot: Option<&str>, ticks: u32) {
    for _ in 0..ticks {
        let input = bot.map(|bot| game.ask_bot(bot, 0).unwrap()).unwrap_or_default();
        game.step(input);
        game.take_reports();
    }
    assert_eq!(game.fault(), None);
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn spread(times: impl Iterator<Item = Duration>) -> String {
    let mut times: Vec<_> = times.collect();
    times.sort();
    format!("median {:.1?}, worst {:.1?}", times[times.len() / 2], times[times.len() - 1])
}

/// A bundled game as files, ten minutes into its bot's run or at the end of it.
fn edit_and_scrub(folder: &Path) {
    let copy = tempfile::tempdir().unwrap();
    for (path, file) in &Package::open(&Disk, folder).unwrap().files {
        fs::create_dir_all(copy.path().join(path).parent().unwrap()).unwrap();
        fs::write(copy.path().join(path), file).unwrap();
    }
    let program = program(Arc::new(Package::open(&Disk, copy.path()).unwrap()), &[]);
    let (mut files, mut game) = (LiveFiles::new(&home(), &program).unwrap(), start(program.clone(), Plain::Nil));
    while game.now() < 10 * TICKS_PER_MINUTE && game.vm().unwrap().finish().is_none() {
        play(&mut game, Some("play"), 1);
    }
    let end = game.now();
    let scrub = |turn: u32| {
        timed(|| {
            game.seek(turn * 7919 % end);
            game.draw();
        })
    };
    println!("{}: a scrub to one of {end} ticks: {}", program.game().id(), spread((1..=200).map(scrub)));
    let main = fs::read_to_string(copy.path().join("main.lua")).unwrap();
    let began = Instant::now();
    let edit = |turn: u32| {
        game.seek(end / 21 * turn);
        timed(|| {
            fs::write(copy.path().join("main.lua"), format!("{main}\nEDITED = {turn}\n")).unwrap();
            while !files.poll(began.elapsed(), &mut game) {
                std::thread::sleep(Duration::from_millis(1));
            }
            play(&mut game, None, 1);
            game.draw();
        })
    };
    println!("{}: from a save to its draw list: {}", program.game().id(), spread((1..=20).rev().map(edit)));
}

fn crowd(count: u32) -> Game {
    start(program(package("crowd", "", CROWD), &[]), Plain::Number(count.into()))
}

fn resident_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? / 1024)
}

fn main() {
    Threads::install();
    let mut game = crowd(1000);
    for minutes in (10..=60).step_by(10) {
        play(&mut game, None, 10 * TICKS_PER_MINUTE);
        let (lua, history) = (game.vm().unwrap().memory() >> 10, game.history_bytes() >> 10);
        println!(
            "after {minutes} minutes: Lua {lua} KiB, history {history} KiB, resident {:?} MiB",
            resident_megabytes()
        );
    }
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content/games");
    for entry in games.read_dir().unwrap() {
        edit_and_scrub(&entry.unwrap().path());
    }
    for count in [1000, 10_000, 100_000] {
        let mut game = crowd(count);
        play(&mut game, None, 120);
        let kibibytes = game.snapshot().unwrap().bytes.len() >> 10;
        let times = spread((0..9).map(|_| timed(|| drop(game.snapshot()))));
        println!("a snapshot of {count} entities: {kibibytes} KiB, {times}");
    }
    let source = |number: u32| {
        let kinds = (0..20)
            .map(|kind| format!("kind 'k{kind}' {{ is = {{ 'walker' }}, worth = function() return {number} end }}\n"));
        kinds.collect::<String>()
            + &format!(
                "patch('crowd:walker', function(it) it.mark{number} = true end)\non('start', function() spawn('k0') end)"
            )
    };
    let mods: Vec<_> =
        (0..50).map(|number| package(&format!("m{number}"), "game = 'crowd'", &source(number))).collect();
    let load = |_| timed(|| drop(start(program(package("crowd", "", CROWD), &mods), Plain::Number(100.0))));
    println!("fifty mods of 20 kinds each, compiled, loaded and started: {}", spread((0..9).map(load)));
}
