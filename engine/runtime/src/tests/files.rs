//! Saves and replays, whole and damaged.

use std::path::PathBuf;

use proptest::prelude::*;
use reprise_vm::Snapshot;

use super::*;
use crate::{Playback, Replay, Save, Verdict};

const GAME: &str = r#"
    kind "mote" { shape = circle(6), gravity = vec(0, 30), lifetime = 2, touch = { mote = function(self) self.met = true end } }
    sum = 0
    on("tick", function()
        sum += math.random(9)
        local mote = spawn("mote", { pos = vec(math.random(60), 0) })
        mote:after(1, function() sum += mote.id end)
    end)"#;

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    (folder, path)
}

fn record(game: &str, mods: &[(&str, &str)], ticks: u32) -> (Played, Replay) {
    let mut played =
        Played::of(Game::new(program(game, mods), fresh(), Setup { record_closely: true, ..Setup::default() }));
    let replay = played.run(ticks).game.replay().unwrap();
    (played, replay)
}

fn play_back(replay: Replay, program: Rc<Program>) -> (Verdict, Vec<String>, Played) {
    let mut playback = Playback::new(replay, program, Setup::default());
    while !playback.is_over() {
        playback.step();
    }
    (playback.verdict, playback.changes, Played::of(playback.game))
}

#[test]
fn a_saved_and_loaded_game_goes_on_as_if_unbroken_and_can_still_be_replayed_from_its_start() {
    let (_folder, path) = scratch();
    Save::of(&mut Played::new(GAME).run(130).game).unwrap().write(&Disk, &path).unwrap();
    let mut resumed =
        Played::of(Save::read(&Disk, &path, "g").unwrap().resume(program(GAME, &[]), Setup::default(), None));
    assert_eq!(resumed.run(170).hash(), Played::new(GAME).run(300).hash());
    let replay = resumed.game.replay().unwrap();
    assert!(
        matches!(replay.start(), Start::Fresh { .. }) && play_back(replay, program(GAME, &[])).0 == Verdict::Faithful
    );
}

#[test]
fn a_file_that_is_cut_short_foreign_or_newer_is_refused_with_the_cause() {
    let (_folder, path) = scratch();
    let (mut played, replay) = record(GAME, &[], 10);
    replay.write(&Disk, &path).unwrap();
    let other_sort = std::fs::read(&path).unwrap();
    std::fs::remove_file(&path).unwrap();
    Save::of(&mut played.game).unwrap().write(&Disk, &path).unwrap();
    assert!(Save::read(&Disk, &path, "other").err().unwrap().message.contains("a save of g, not of other"));
    let whole = std::fs::read(&path).unwrap();
    let changed = |place: usize| [&whole[..place], &[whole[place] ^ 4], &whole[place + 1..]].concat();
    let cases = [
        (&whole[..whole.len() - 1], "cut short"),
        (&whole[..3], "cut short"),
        (b"PK\x03\x04 and more", "not a save"),
        (&changed(8), "newer"),
        (&changed(60), "damaged"),
        (&other_sort, "is a replay"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&path, bytes).unwrap();
        assert!(Save::read(&Disk, &path, "g").err().unwrap().message.contains(cause), "{cause}");
    }
}

#[test]
fn a_save_is_set_aside_before_one_that_lacks_its_mod_replaces_it() {
    let (_folder, path) = scratch();
    assert_eq!(Save::of(&mut Played::modded(GAME, &[("m", "")]).run(5).game).unwrap().write(&Disk, &path), Ok(None));
    let mut resumed =
        Played::of(Save::read(&Disk, &path, "g").unwrap().resume(program(GAME, &[]), Setup::default(), None));
    assert!(resumed.warnings[0].contains("the mod m is off"));
    let aside = Save::of(&mut resumed.game).unwrap().write(&Disk, &path).unwrap().unwrap();
    assert_eq!(Save::read(&Disk, &aside, "g").unwrap().packages().collect::<Vec<_>>(), ["g", "m"]);
}

#[test]
fn a_replay_under_changed_code_says_what_changed_and_where_it_first_differs() {
    let (mut played, replay) = record(GAME, &[], 200);
    let (verdict, changes, mut again) = play_back(replay.clone(), program(GAME, &[]));
    assert_eq!((verdict, changes.len(), again.hash()), (Verdict::Faithful, 0, played.hash()));
    let (verdict, changes, again) =
        play_back(replay, program(&GAME.replace("math.random(60)", "math.random(60) + world.tick // 77"), &[]));
    assert_eq!(
        (verdict, changes, again.game.now()),
        (Verdict::Strayed(77..=77), vec!["the files of g have changed".into()], 200)
    );
}

#[test]
fn a_replay_repeats_the_failure_of_a_game_and_the_stop_of_a_mod() {
    let failing = format!("{GAME}\non('tick', function() assert(world.tick < 50) end)");
    let (played, replay) = record(&failing, &[], 60);
    assert_eq!(play_back(replay, program(&failing, &[])).2.error(), played.error());
    let mods = [
        ("a", "on('tick', function() assert(world.tick < 20) end)"),
        ("b", "on('tick', function() math.random(); while world.tick == 61 do end end)"),
    ];
    let (mut played, replay) = record(GAME, &mods, 130);
    let (verdict, _, mut again) = play_back(replay, program(GAME, &mods));
    assert_eq!((verdict, again.hash(), played.errors.len()), (Verdict::Faithful, played.hash(), 2));
}

#[test]
fn a_snapshot_in_which_an_entity_hangs_on_itself_is_refused() {
    let game = "kind 'k' {} on('start', function()
        for _ = 1, 3 do spawn('k') end
        world.get(2):attach(world.get(1), vec(7, 0)); world.get(3):attach(world.get(2), vec(9, 0))
    end)";
    let mut snapshot = Played::new(game).game.snapshot().unwrap();
    let link = [&[2, 1][..], &7f32.to_le_bytes()].concat();
    let place = snapshot.bytes.windows(link.len()).position(|bytes| bytes == link).unwrap();
    snapshot.bytes[place + 1] = 3;
    let played = Played::of(Game::new(program(game, &[]), Start::From(snapshot), Setup::default()));
    assert!(played.error().contains("damaged"));
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The checksum stops accidents. This is for a file that someone has made to pass it.
    #[test]
    fn a_tampered_snapshot_is_refused_or_plays_but_never_crashes(flips in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = postcard::to_stdvec(&Played::new(GAME).run(6).game.snapshot().unwrap()).unwrap();
        for (place, byte) in flips {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(snapshot) = postcard::from_bytes::<Snapshot>(&bytes) {
            let mut played = Played::of(Game::new(program(&format!("{GAME} "), &[]), Start::From(snapshot), Setup::default()));
            let is_stopped = played.run(3).game.fault().is_some();
            prop_assert!(is_stopped != played.errors.is_empty());
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_package_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    std::fs::create_dir(&root).unwrap();
    std::fs::write(root.join("package.toml"), "id = 'g'\ntitle = 'G'\nversion = '1.0.0'").unwrap();
    std::fs::write(folder.path().join("outside.txt"), "not the package's").unwrap();
    assert!(Package::open(&Disk, &root).is_ok());
    std::os::unix::fs::symlink("../outside.txt", root.join("link.txt")).unwrap();
    assert_eq!(Package::open(&Disk, &root).unwrap_err().file, "link.txt");
}
