//! History: going back, replaying under new code, and taking over.

use glam::Vec2;

use super::*;

const WALKER: &str = r#"
    local STRIDE = 1
    walked, dice = 0, 0
    on("tick", function()
        walked += input.axis("move").x * STRIDE
        dice += math.random(6)
        print(world.tick)
    end)"#;

/// Plays on, moving right in every third tick. Returns the hash after each tick.
fn walk(played: &mut Played, ticks: u32) -> Vec<u64> {
    let stride = |_| {
        let mut input = Input::default();
        if played.game.now() % 3 == 2 {
            input.hold("move", Vec2::X);
        }
        played.game.step(input);
        played.hash()
    };
    (0..ticks).map(stride).collect()
}

#[test]
fn any_past_tick_comes_back_exactly_and_prints_nothing() {
    let mut played = Played::new(WALKER);
    let hashes = walk(&mut played, 1500);
    for tick in [1, 1499, 240, 239, 700, 701, 1500, 600] {
        played.game.seek(tick);
        assert_eq!((played.game.now(), played.hash()), (tick, hashes[tick as usize - 1]));
    }
    assert_eq!(played.run(0).prints.len(), 1500);
    assert_eq!(played.run(900).hash(), hashes[1499], "stepping on replays the recorded inputs");
}

#[test]
fn the_same_inputs_play_out_under_new_code_whether_the_edit_or_the_rewind_comes_first() {
    let faster = WALKER.replace("STRIDE = 1", "STRIDE = 10");
    let mut results = Vec::new();
    for edit_first in [true, false] {
        let mut played = Played::new(WALKER);
        let past = walk(&mut played, 900)[599];
        if edit_first {
            played.edit(&faster);
        }
        played.game.seek(600);
        assert_eq!(played.hash(), past);
        if !edit_first {
            played.edit(&faster);
        }
        results.push((played.run(300).hash(), played.value("walked")));
    }
    assert_eq!((&results[0], results[0].1.as_str()), (&results[1], "1200"));
}

#[test]
fn taking_over_forgets_the_recorded_future() {
    let mut played = Played::new(WALKER);
    walk(&mut played, 1300);
    played.game.seek(300);
    played.game.take_over();
    assert_eq!((played.run(1000).value("walked").as_str(), played.game.timeline()), ("100", 0..=1300));
}

#[test]
fn a_console_edit_is_part_of_history_and_a_failed_one_changes_nothing() {
    let mut played = Played::new(WALKER);
    played.run(100).value("walked = 500");
    let before = played.run(100).hash();
    assert!(played.game.intervene(|vm| vm.evaluate("walked = 1; error('no')")).is_err());
    assert_eq!(played.hash(), before);
    for (tick, walked) in [(150, "500"), (50, "0")] {
        played.game.seek(tick);
        assert_eq!(played.value("walked"), walked);
    }
}

#[test]
fn history_spans_at_least_ten_minutes_and_stops_growing() {
    let mut played = Played::new("count = 0; on('tick', function() count += 1 end)");
    let early = played.run(60_000).game.history_bytes();
    let (late, timeline) = (played.run(156_000).game.history_bytes(), played.game.timeline());
    assert!(timeline.end() - timeline.start() >= 36_000 && late < early * 2, "{timeline:?}: {early} then {late}");
    played.game.seek(216_000 - 36_000);
    assert_eq!(played.value("count"), "180000");
}

#[test]
fn restart_begins_a_new_run_that_keeps_only_the_store() {
    let game = "local n = 0\non('start', function(value) print(value and value.level, store.get('runs'), n) end)
        on('tick', function() n += 1; if n == 3 then store.set('runs', 1); world.restart { level = 2 } end end)";
    let mut played = Played::new(game);
    assert_eq!((played.run(4).prints.join("|").as_str(), played.game.now()), ("nil nil 0|2 1 0", 1));
}

#[test]
fn a_world_whose_keyframes_another_thread_packs_comes_back_exactly() {
    let game = "kind 'mote' { shape = point(), lifetime = 3 }
        on('tick', function()
            spawner.ring('mote', { count = 250, speed = math.random(99) })
            spawn('mote', { shape = circle(math.random(9)), mark = world.tick })
        end)";
    let mut played = Played::new(game);
    let hashes = [240, 245, 500].map(|tick| {
        let ticks = tick - played.game.now();
        (tick, played.run(ticks).hash())
    });
    for (tick, hash) in hashes {
        played.game.seek(tick);
        assert_eq!(played.hash(), hash, "at {tick}");
    }
}
