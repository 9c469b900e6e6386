//! What is handed to others: exported games, licences and completions.

use std::fs::read_to_string;

use crate::{Desk, repository};

const GAME: &str = "kind 'hero' { lives = 3 } on('start', function() print('lives', spawn('hero').lives) end)";

#[test]
fn an_exported_game_stands_alone_and_takes_mods() {
    let desk = Desk::new();
    desk.package("g", "", GAME).package("easy", "game = 'g'", "patch('g:hero', function(it) it.lives = 9 end)");
    desk.package("hard", "game = 'g'", "patch('g:hero', function(it) it.lives = 1 end)");
    desk.run("export g --mod easy --output out/game").ok();
    for id in ["g", "easy"] {
        std::fs::remove_dir_all(desk.path(id)).unwrap();
    }
    desk.run("./out/game mods install hard").ok();
    for (options, lives) in [("", 3), ("--mod easy", 9), ("--mod hard", 1)] {
        assert!(
            desk.run(&format!("./out/game run g --ticks 0 {options}")).ok().out.starts_with(&format!("lives\t{lives}"))
        );
    }
    desk.run("./out/game run kalindis").fails(2, "no game or mod named");
    assert_eq!(desk.run("./out/game licences").ok().out, read_to_string(desk.path("out/g-licences.txt")).unwrap());
    desk.run("./out/game export g --mod easy --output out/again").ok();
    assert!(std::fs::read(desk.path("out/again")).unwrap() == std::fs::read(desk.path("out/game")).unwrap());
}

#[test]
fn export_refuses_what_would_not_play() {
    let desk = Desk::new();
    desk.package("g", "", "local local").package("fine", "", "").write("other", [0; 64]);
    desk.run("export g").fails(1, "g/main.lua:1");
    desk.run("export moth_light").fails(2, "is a mod");
    desk.run("export fine --mod moth_light").fails(2, "moth_light");
    desk.run("export fine --runtime other").fails(2, "not a Reprise program");
    desk.run("export fine --android --id 9lives").fails(2, "no application id");
    desk.run("export fine --android --runtime other").fails(2, "not an APK");
    desk.run("export fine --android --output g").fails(2, "not empty");
}

#[test]
fn an_android_project_has_the_games_own_id_name_and_icon() {
    let desk = Desk::new();
    let icon = "<svg xmlns='http://www.w3.org/2000/svg' width='30' height='10'><rect x='10' width='10' height='10' fill='#00f'/></svg>";
    desk.package("g", "", GAME).write("g/cover.svg", icon).run("export g --android --id com.example.g").ok();
    let text = |path: &str| read_to_string(desk.path(&format!("g-android/{path}"))).unwrap();
    assert_eq!(text("gradle.properties"), "app.id=com.example.g\napp.version=1.0.0\napp.code=1000000\n");
    assert!(
        text("app/src/main/res/values/strings.xml").contains(">\"g\"<") && text("app/build.gradle").contains("app.id")
    );
    let icon = image::open(desk.path("g-android/app/src/main/res/mipmap-xxxhdpi/icon.png")).unwrap().into_rgba8();
    assert!(icon.dimensions() == (192, 192) && icon.pixels().all(|pixel| pixel.0 == [0, 0, 255, 255]));
    assert!(desk.path("g-android/app/src/main/assets/game.reprise").exists());
}

#[test]
fn the_licences_name_each_crate_at_its_locked_version() {
    let licences = Desk::new().run("licences").ok().out;
    let lock = read_to_string(repository("Cargo.lock")).unwrap();
    let listed: Vec<_> = licences.lines().skip(3).take_while(|line| !line.is_empty()).collect();
    for (name, version) in listed.iter().map(|line| line.split_once(": ").unwrap().0.split_once(' ').unwrap()) {
        assert!(lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\"")), "run tools/licences.py: {name}");
    }
    let manifest = read_to_string(repository("Cargo.toml")).unwrap();
    let direct = manifest.split("[workspace.dependencies]").nth(1).unwrap().split("\n[").next().unwrap();
    for name in direct.lines().filter_map(|line| line.split_once(" = ")).map(|(name, _)| name) {
        let is_unshipped = name.starts_with("reprise")
            || ["cc", "cpu-time", "diffy", "fastrand", "parry2d", "proptest"].contains(&name);
        assert!(
            is_unshipped || listed.iter().any(|line| line.starts_with(&format!("{name} "))),
            "run tools/licences.py: {name}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_and_options() {
    let desk = Desk::new();
    desk.write("complete.sh", desk.run("completions bash").ok().out);
    let complete = |words: &str| {
        let line = format!(
            ". ./complete.sh; COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _reprise reprise ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        crate::Ran::of(std::process::Command::new("bash").args(["-c", &line]).current_dir(desk.path(""))).ok().out
    };
    assert_eq!([complete("reprise exp"), complete("reprise run --scr")], ["export\n", "--screenshot\n"]);
}
