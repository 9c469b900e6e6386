//! Whose fault it is when the game's own code fails.

use super::*;

const GAME: &str = r#"
    kind "foe" { speed = 2, label = "foe", update = function(self) self.went = self.speed * world.tick end }
    on("start", function() spawn("foe") end)
    on("tick", function() if world.tick > 2 then for _, foe in world.all("foe") do total = foe.speed + 1 end end end)
    on("draw", function() for _, foe in world.all("foe") do draw.text(foe.label:upper(), vec(0, 0)) end end)"#;

#[test]
fn the_mod_without_which_the_game_plays_is_named_and_switched_off() {
    let innocent = "on('tick', function() count = world.count() end)";
    for guilty in [
        "patch('g:foe', function(foe) foe.speed = {} end)",
        "patch('g:foe', function(foe) foe.label = 5 end)",
        "kind 'boss' { is = { 'g:foe' }, speed = false, update = function() end } on('start', function() spawn('boss') end)",
    ] {
        let mut played = Played::modded(GAME, &[("a", innocent), ("b", guilty), ("c", innocent)]);
        played.run(5).game.draw();
        assert!(played.run(1).error().contains("the game fails at g/main.lua:"), "{}", played.error());
        let on: Vec<_> = played.game.program().mods().iter().map(|it| it.id()).collect();
        assert_eq!((played.errors[0].package.as_str(), on, played.game.now()), ("b", vec!["a", "c"], 6), "{guilty}");
    }
}

#[test]
fn a_game_that_fails_without_its_mods_too_is_blamed_itself() {
    let mut played = Played::modded(&GAME.replace("foe.speed + 1", "foe.lost + 1"), &[("a", "")]);
    assert!(played.run(5).error().starts_with("g/main.lua:4"));
    assert_eq!((played.game.program().mods().len(), played.game.now()), (1, 2));
}
