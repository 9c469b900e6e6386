use std::collections::HashSet;

use crate::case::Case;
use crate::games::Run;
use crate::grammar::RULES;
use crate::packages::{game_files, program};

#[test]
fn the_grammar_names_every_function_that_a_script_can_call() {
    let libraries = "bit32, buffer, camera, cell, coroutine, debug, draw, input, math, particles, sound, spawner, \
        store, string, table, trajectory, utf8, vector, world";
    let main = format!(
        "on('start', function() for _, library in {{ {libraries} }} do for name, value in pairs(library) do
            if type(value) == 'function' then print(name) end end end end)"
    );
    let case = Case { random: fastrand::Rng::with_seed(0), shown_in: None };
    let game = case.package("game", game_files(&main)).unwrap();
    let found = Run::of(&program(game, &[]).unwrap()).unwrap().ticks.swap_remove(0).1;
    assert!(found.len() > 150, "{found:?}");

    let declared = crate::declared::functions();
    assert!(
        ["spawn", "world.ray", "e1:attach"].iter().all(|name| declared.iter().any(|it| it == name)),
        "{declared:?}"
    );
    let texts = RULES.into_iter().chain(declared.iter().map(String::as_str));
    let words: HashSet<&str> =
        texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    assert_eq!(found.iter().filter(|name| !words.contains(name.as_str())).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn most_generated_games_play_to_the_end() {
    let endings = (1..=40).map(|seed| crate::case::run(seed, None).unwrap());
    assert!(endings.filter(|ending| ending == "game: played to the end").count() > 20);
}
