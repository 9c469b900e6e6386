//! Every bundled game and mod, and the standard library.

use crate::{Desk, names_in};

#[test]
fn every_bundled_package_passes_its_check_and_its_tests() {
    let desk = Desk::new();
    let bundled = ["content/games", "content/mods"].into_iter().flat_map(names_in);
    let for_tests = ["std", "space", "tumble"].map(|name| format!("@tests/{name}"));
    for id in bundled.chain(for_tests) {
        assert_eq!(desk.run(&format!("check {id}")).ok().out, "0 errors, 0 warnings\n");
        let tests = desk.run(&format!("test {id}")).ok();
        assert!(tests.out.starts_with("ok"), "{id} has no tests");
    }
}

#[test]
fn each_games_bot_gives_one_hash_with_native_code_on_or_off_and_under_verify_state() {
    let desk = Desk::new();
    for game in names_in("content/games") {
        let run = |more: &str| desk.run(&format!("run {game} --bot play --ticks 60000 {more}")).ok().summary();
        let first = run("--native on");
        assert!(first["outcome"] == "won" || (game == "kalindis" && first["score"].as_u64() >= Some(30)), "{first}");
        assert_eq!([run("--native off"), run("--verify-state=97")], [first.clone(), first]);
    }
}

#[test]
fn the_number_of_cores_changes_no_hash() {
    let desk = Desk::new();
    // Large enough for each pass to be shared.
    let main = "kind 'dot' { shape = circle(2), touch = { dot = function(self) self.vel = -self.vel end } }
        kind 'fly' { update = function(self, dt) self.pos += self.vel * dt end }
        kind 'shot' { shape = point(), touch = { dot = function(self) self:remove() end } }
        on('start', function()
            for name, count in { dot = 26000, fly = 90000, shot = 510000 } do spawner.scatter(name, { count = count, radius = 9000, speed = 90 }) end
        end)";
    desk.package("g", "", main);
    let [one, three] = ["1", "3"]
        .map(|cores| crate::Ran::of(desk.command("run g --ticks 5").env("RAYON_NUM_THREADS", cores)).ok().summary());
    assert!(one == three && one["entities"].as_u64() < Some(626_000), "{one} {three}");
}

#[test]
fn a_save_and_a_load_change_nothing_in_any_game() {
    let desk = Desk::new();
    for game in names_in("content/games") {
        desk.run(&format!("run {game} --bot play --seed 3 --ticks 701 --save {game}.save")).ok();
        let resumed =
            desk.run(&format!("run {game} --bot play --seed 3 --ticks 499 --load {game}.save")).ok().summary();
        assert_eq!(resumed, desk.run(&format!("run {game} --bot play --seed 3 --ticks 1200")).ok().summary());
    }
}

#[test]
fn every_recorded_replay_still_plays_to_its_end() {
    let (desk, replays) = (Desk::new(), names_in("tests/replays"));
    assert!(names_in("content/games").iter().all(|game| replays.contains(&format!("{game}.play.replay"))));
    for name in replays {
        let played = desk.run(&format!("replay @tests/replays/{name}")).ok();
        assert_eq!(played.err, "", "if {name} is meant to change, run `make replays`");
        let expected = if name.starts_with("kalindis") {
            "stung"
        } else if name.contains("tempted") {
            "lost"
        } else {
            "won"
        };
        assert_eq!(played.summary()["outcome"], expected, "{name}");
    }
}

#[test]
fn each_bundled_mod_plays_with_its_game() {
    let desk = Desk::new();
    for id in names_in("content/mods") {
        let played = desk.run(&format!("run {id} --bot play --ticks 60000 --verify-state=499")).ok();
        assert!(played.summary()["outcome"].is_string() && played.err.is_empty(), "{id}: {played:?}");
    }
}

#[test]
fn the_kalindis_bot_scores_thirty_on_nine_seeds_in_ten() {
    let desk = Desk::new();
    let score = |seed: u32| {
        desk.run(&format!("run kalindis --bot play --seed {seed} --ticks 60000")).ok().summary()["score"].as_u64()
    };
    assert!((100..110).filter(|seed| score(*seed) >= Some(30)).count() >= 9);
}

#[test]
fn rigid_bodies_are_state_like_any_other_in_mid_tumble() {
    let desk = Desk::new();
    for package in ["@tests/space", "@tests/tumble"] {
        let run = |more: &str| desk.run(&format!("run {package} --start heap {more}")).ok().summary();
        let whole = run("--ticks 400 --verify-state");
        run("--ticks 233 --save heap.save");
        assert_eq!(run("--ticks 167 --load heap.save"), whole);
    }
}
