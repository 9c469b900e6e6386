//! Files with parts changed, added or cut. Each is refused or works, and none crashes or hangs.

use std::sync::Arc;

use fastrand::Rng;
use glam::UVec2;
use reprise_packages::Package;
use reprise_pictures::Picture;
use reprise_runtime::{Cartridge, Game, Home, Leaderboard, Playback, Replay, Save, Setup, Start, Stores};
use reprise_system::Disk;
use reprise_vm::{Plain, Snapshot};
use xxhash_rust::xxh3::xxh3_64;

use crate::case::{Case, Finding, failed, within};
use crate::games::{Run, play_on};
use crate::packages::{game_files, program};

/// Uses every file of its package.
const READER: &str = r#"
local level = require("@std/level")
game { dimensions = DIMENSIONS }
for _, name in { "zone", "marker", "chest", "spikes" } do kind(name, {}) end
kind "walker" { shape = box(20, 20), body = "character", gravity = vec(0, 900), sprite = "art.svg", model = "quad.gltf" }
on("start", function()
	rows, more = data("rows.csv"), data("more.toml")
	pcall(level.load, "cave.tmx")
	pcall(level.load, "endless.tmx")
	spawn("walker", { pos = vec(100, 60), vel = vec(3000, 3000) })
	store.set("rows", { #rows, { more.size } })
	world.finish { score = 3 }
end)"#;

/// What tends to matter to a reader of text.
const TOKENS: [&str; 24] = [
    "\"", "'", ";", ",", "\t", "|", "\n", "\r\n", "=", "[", "]", "<", "/>", " ", ".", "-", "\u{feff}", "sep=;\n", "# ",
    "\0", "1,250", "<g>", "&amp;", "é",
];
const NUMBERS: [&str; 12] =
    ["0", "-1", "1", "255", "8193", "65536", "2147483647", "-2147483648", "4294967295", "1e30", "1e-30", "NaN"];
/// `REPRISE`, the sort and the version come before the checksum.
const CHECKSUM: std::ops::Range<usize> = 12..20;

fn damage(random: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..random.u32(1..=3) {
        let place = random.usize(..=bytes.len());
        let end = (place + random.usize(..30)).min(bytes.len());
        let digits = (place..bytes.len())
            .find(|at| bytes[*at].is_ascii_digit())
            .map(|first| first..first + bytes[first..].iter().take_while(|byte| byte.is_ascii_digit()).count());
        let one = place..(place + 1).min(bytes.len());
        let (range, new) = match (random.u32(..12), digits) {
            (0, _) => (place..end, Vec::new()),
            (1, _) => (place..place, bytes[place..end].repeat(random.usize(1..50))),
            (2 | 3, _) => (place..place, TOKENS[random.usize(..TOKENS.len())].into()),
            (4..8, Some(digits)) if bytes.is_ascii() || std::str::from_utf8(bytes).is_ok() => {
                (digits, NUMBERS[random.usize(..NUMBERS.len())].into())
            }
            (4..8, _) => (one, vec![random.u8(..12)]),
            (8, _) => (one, vec![0xff, 0xff, 0xff, 0xff, random.u8(..16)]),
            _ => (one, vec![random.u8(..)]),
        };
        bytes.splice(range, new);
    }
}

fn reader(case: &mut Case) -> String {
    READER.replace("DIMENSIONS", if case.random.bool() { "2" } else { "3" })
}

fn fresh() -> Start {
    Start::Fresh { seed: 1, value: Plain::Nil, store: Default::default() }
}

/// Whether it can be decoded and drawn. A panic that is caught here is the library's way to refuse it.
fn is_drawn(path: &str, bytes: &[u8]) -> bool {
    Picture::of_file(path, 0, bytes).is_ok_and(|picture| {
        picture.rasterise(UVec2::splat(64));
        picture.take_fault().is_none()
    })
}

/// Tables, maps, pictures, models, manifests and Lua, loose or in a zip.
pub fn package_files(case: &mut Case) -> Result<&'static str, Finding> {
    let mut files = game_files(&reader(case));
    let paths = files.keys().copied().chain(["rows.csv", "rows.csv", "cave.tmx", "art.svg"]).collect::<Vec<_>>();
    let path = paths[case.random.usize(..paths.len())];
    damage(&mut case.random, files.get_mut(path).expect("it is listed"));
    let mut package = case.package("game", files.clone());
    if (path.ends_with(".svg") || path.ends_with(".png")) && !within(3, path, || is_drawn(path, &files[path]))? {
        return Ok("refused");
    }
    if let (Ok(whole), 0) = (&package, case.random.u32(..8)) {
        let (mut zip, file) = (whole.to_zip().map_err(failed("zipping"))?, tempfile::NamedTempFile::new());
        damage(&mut case.random, &mut zip);
        let file =
            file.and_then(|file| std::fs::write(&file, zip).map(|()| file)).map_err(|error| error.to_string())?;
        package = Package::open(&Disk, file.path()).map(Arc::new);
    }
    let Ok(program) = package.and_then(|game| program(game, &[])) else { return Ok("refused") };
    let mut game = within(6, path, || Game::new(program, fresh(), Setup::default()))?;
    within(12, path, || play_on(&mut game, 2))??;
    Ok(if game.fault().is_some() { "refused" } else { "read" })
}

/// The state of a generated game or, less often, the outline of its code.
pub fn snapshot(case: &mut Case) -> Result<&'static str, Finding> {
    let main = case.generate("game");
    let program = case.program("game", &main);
    let Some((whole, _)) = Run::of(&program)?.ticks.pop() else { return Ok("no game to save") };
    let mut ending = "all refused";
    for _ in 0..12 {
        let mut snapshot = whole.clone();
        if case.random.u32(..4) == 0 {
            let mut bytes = postcard::to_stdvec(&whole).map_err(|error| error.to_string())?;
            damage(&mut case.random, &mut bytes);
            let Ok(read) = postcard::from_bytes::<Snapshot>(&bytes) else { continue };
            snapshot = read;
        } else {
            damage(&mut case.random, &mut snapshot.bytes);
        }
        let mut game = within(6, "a restore", || Game::new(program.clone(), Start::From(snapshot), Setup::default()))?;
        if game.fault().is_none() {
            ending = "some read";
        }
        play_on(&mut game, 2)?;
    }
    Ok(ending)
}

/// Damages the envelope, or what is in it and then makes the checksum fit.
fn tamper(random: &mut Rng, file: &mut Vec<u8>) {
    if random.u32(..4) == 0 {
        return damage(random, file);
    }
    let mut packed = file.split_off(CHECKSUM.end);
    if random.u32(..4) == 0 {
        damage(random, &mut packed);
    } else {
        let mut contents = lz4_flex::decompress_size_prepended(&packed).expect("it is whole");
        damage(random, &mut contents);
        packed = lz4_flex::compress_prepend_size(&contents);
    }
    if random.u32(..8) == 0 {
        file[CHECKSUM.start - 4] = 1;
    }
    file[CHECKSUM].copy_from_slice(&xxh3_64(&packed).to_le_bytes());
    file.extend(packed);
}

/// A save, a replay, a store, a leaderboard and an exported game.
pub fn stored_files(case: &mut Case) -> Result<&'static str, Finding> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let (home, main) = (Home::new(Disk, folder.path()), reader(case));
    let package = case.package("game", game_files(&main)).map_err(failed("the package"))?;
    let program = program(package.clone(), &[]).map_err(failed("the program"))?;
    let mut game = Game::new(program.clone(), fresh(), Setup { record_closely: true, ..Setup::default() });
    play_on(&mut game, 3)?;
    let (replay, mut stores) = (game.replay().ok_or("there is no replay")?, Stores::default());
    stores.note("g", game.vm().ok_or("it has not started")?.store().clone());
    stores.write(&home);
    home.keep_save(&mut game).and_then(|_| replay.write(&Disk, &home.path("g.replay"))).map_err(failed("writing"))?;
    Leaderboard::read(&home, "g").0.enter(replay, "Player", 0).map_err(failed("ranking"))?;
    for name in ["saves/g.save", "g.replay", "stores/g.store", "scores/g/list.scores"] {
        let mut bytes = std::fs::read(home.path(name)).map_err(|error| format!("{name}: {error}"))?;
        tamper(&mut case.random, &mut bytes);
        home.write(name, &bytes).map_err(failed(name))?;
    }

    let (store, _) = stores.read(&home, "g");
    if let Ok(save) = Save::read(&Disk, &home.save("g"), "g") {
        let mut game = save.resume(program.clone(), Setup::default(), Some(store));
        play_on(&mut game, 2)?;
        Save::of(&mut game).ok();
    }
    if let Ok(replay) = Replay::read(&Disk, &home.path("g.replay")) {
        let mut playback = Playback::new(replay, program, Setup::default());
        for _ in 0..5 {
            playback.step();
        }
        play_on(&mut playback.game, 0)?;
    }
    let (board, _) = Leaderboard::read(&home, "g");
    for entry in board.entries() {
        std::hint::black_box((entry.day(), board.rank(entry), board.replay(entry).is_ok()));
    }
    let mut exported = Cartridge { packages: vec![package] }.to_bytes();
    tamper(&mut case.random, &mut exported);
    Cartridge::from_bytes(&exported).ok();
    Ok("read or refused")
}
