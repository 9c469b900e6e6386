//! The data folder: what is in it outlasts failures, other runs and other processes.

use std::path::Path;

use reprise_vm::Store;

use super::*;
use crate::{Home, Leaderboard, Preferences, Replay, Save, Stores};

const GAME: &str = "local gold = 0 on('tick', function() gold += math.random(9) end)";

fn home() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::new(Disk, folder.path());
    (folder, home)
}

fn store(package: &str, key: &str, value: f64) -> Store {
    [(package.into(), [(key.into(), Plain::Number(value))].into())].into()
}

fn names_in(folder: &Path, ending: &str) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(ending)).collect()
}

fn with_seed(seed: u64) -> Played {
    let start = Start::Fresh { seed, value: Plain::Nil, store: Store::new() };
    Played::of(Game::new(program(GAME, &[]), start, Setup::default()))
}

#[test]
fn a_restart_after_a_failed_start_still_has_the_store() {
    let game = "on('start', function() print(store.get('best')); error('no') end)";
    let mut game = Game::with_stores(program(game, &[]), fresh(), Setup::default(), store("g", "best", 7.0));
    game.restart(2);
    assert_eq!(Played::of(game).edit("on('start', function() end)").value("store.get('best')"), "7");
}

#[test]
fn many_writers_lose_none_of_each_others_keys() {
    let (_folder, home) = home();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let home = &home;
            scope.spawn(move || {
                let mut stores = Stores::default();
                stores.read(home, "g");
                for turn in 0..10 {
                    stores.note("g", store("g", &format!("{writer} {turn}"), 1.0));
                    assert_eq!(stores.write(home), []);
                }
            });
        }
    });
    assert_eq!(Stores::default().read(&home, "g").0["g"].len(), 40);
    assert_eq!(names_in(&home.path("stores"), ""), ["g.store"]);
}

#[test]
fn a_store_that_cannot_be_written_is_written_at_the_next_try() {
    let ((_folder, home), mut stores) = (home(), Stores::default());
    std::fs::write(home.path("stores"), "a file in the folder's place").unwrap();
    stores.note("g", store("g", "trophy", 1.0));
    assert!(stores.write(&home)[0].message.contains("cannot write"));
    std::fs::remove_file(home.path("stores")).unwrap();
    assert_eq!(stores.write(&home), []);
    assert_eq!(Stores::default().read(&home, "g").0, store("g", "trophy", 1.0));
}

#[test]
fn two_processes_keep_each_others_settings_and_scores() {
    let (_folder, home) = home();
    let [mut first, mut second] = [(); 2].map(|()| Preferences::read(&home).0);
    let mut boards = [(); 2].map(|()| Leaderboard::read(&home, "g").0);
    (first.name, first.mods, second.mods) = ("Ada".into(), ["a".to_string()].into(), ["b".to_string()].into());
    first.write(&home).unwrap();
    second.write(&home).unwrap();
    let both = Preferences::read(&home).0;
    assert_eq!((both.name.as_str(), Vec::from_iter(both.mods)), ("Ada", vec!["a".into(), "b".into()]));

    for (score, board) in boards.iter_mut().enumerate() {
        let mut played = Played::new(&format!("on('tick', function() world.finish {{ score = {score} }} end)"));
        board.enter(played.run(1 + score as u32).game.replay().unwrap(), "Ada", 0).unwrap();
    }
    assert_eq!(Leaderboard::read(&home, "g").0.entries().len(), 2);
}

#[test]
fn a_save_is_copied_unless_the_new_one_is_the_same_run_later_and_copies_are_bounded() {
    let ((_folder, home), mut played) = (home(), with_seed(0));
    assert_eq!([5, 5].map(|ticks| home.keep_save(&mut played.run(ticks).game)), [Ok(None), Ok(None)]);
    let resumed = |game: &str| {
        Played::of(Save::read(&Disk, &home.save("g"), "g").unwrap().resume(program(game, &[]), Setup::default(), None))
    };
    assert_eq!(home.keep_save(&mut resumed(GAME).run(5).game), Ok(None));
    let copy = home.keep_save(&mut resumed("an_update = 'without gold'").run(5).game).unwrap().unwrap();
    assert_eq!(Save::read(&Disk, &copy, "g").unwrap().snapshot.tick, 15);

    for seed in 1..30 {
        std::fs::write(home.path(format!("saves/.g.save.stray{}", seed % 10)), "left by a kill").unwrap();
        assert!(home.keep_save(&mut with_seed(seed).run(3).game).unwrap().is_some());
    }
    assert_eq!(names_in(&home.path("saves"), ".old").len(), 10);
    assert!(names_in(&home.path("saves"), "").len() <= 1 + 10 + 4);
}

#[test]
fn the_end_of_one_run_leaves_the_save_of_another() {
    let ((_folder, home), mut saved) = (home(), with_seed(1));
    home.keep_save(&mut saved.run(5).game).unwrap();
    home.end_save(&mut with_seed(2).run(9).game).unwrap();
    assert!(home.save("g").exists());
    home.end_save(&mut saved.run(5).game).unwrap();
    assert!(!home.save("g").exists());
}

#[test]
fn a_replay_in_the_data_folder_holds_no_path_and_no_store_of_a_mod_that_is_off() {
    let (_folder, home) = home();
    let game = Package::new("g", Origin::Path("/home/ada/private/g".into()), package("g", GAME).files.clone());
    let program = Program::new(bundled_script("std").unwrap(), Arc::new(game.unwrap()), &[], Default::default());
    let mut stores = store("g", "own_key", 1.0);
    stores.extend(store("off", "private_key", 2.0));
    let mut played = Played::of(Game::with_stores(Rc::new(program.unwrap()), fresh(), Setup::default(), stores));
    let replay = played.run(40).game.replay().unwrap();
    home.keep_recent("g", replay.clone()).unwrap();
    home.keep_error("g", replay).unwrap();
    let holds = |replay: &Replay, text: &str| {
        postcard::to_stdvec(replay).unwrap().windows(text.len()).any(|part| part == text.as_bytes())
    };
    let kept = home.recordings("g").into_iter();
    assert_eq!(
        Vec::from_iter(kept.map(|it| ["own_key", "private"].map(|text| holds(&it.replay, text)))),
        [[true, false]; 2]
    );
}
