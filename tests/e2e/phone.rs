//! What can be checked of a phone here: OpenGL ES, and hot reload through a stand-in for adb.

use std::os::unix::fs::PermissionsExt;

use crate::screen::{GAME, Screen};
use crate::{Desk, Ran, Running, names_in};

/// The phone's /data/local/tmp is `tmp`, and the app's files are `home`.
const ADB: &str = r#"#!/bin/sh
mkdir -p tmp app home && ln -sfn ../home app/files
case $1 in
push) cp "$2" "tmp/${3#/data/local/tmp/}" ;;
shell)
    line=$(echo "$2" | sed "s|/data/local/tmp|$PWD/tmp|g")
    case $line in
    "am start "*) echo started >started ;;
    "run-as org.reprise.runtime "*) cd app && eval "${line#run-as * }" ;;
    *) eval "$line" ;;
    esac ;;
esac"#;

#[test]
fn each_save_is_pushed_and_the_app_reloads_it_with_its_state() {
    let screen = Screen::new();
    screen.desk.write("bin/adb", ADB);
    std::fs::set_permissions(screen.desk.path("bin/adb"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", screen.desk.path("bin").display(), std::env::var("PATH").unwrap());
    let mut pusher = Running::start(screen.desk.command("dev g --android").env("PATH", path));
    pusher.wait_for("pushed g");
    screen.until("the app to be started", || screen.desk.path("started").exists());
    let mut app = screen.open("");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    screen.desk.write("g/main.lua", GAME.replace("STRIDE = 1", "STRIDE = 10"));
    app.wait_for("reloaded");
    screen.xdotool("key Down");
    app.wait_for("presses 11");
}

#[test]
fn a_missing_tool_is_named_with_how_to_get_it() {
    let desk = Desk::new();
    Ran::of(desk.command("dev kalindis --android").env("PATH", "")).fails(2, "platform-tools");
    let mut build = std::process::Command::new(crate::repository("android/make-apk"));
    build.env("ANDROID_HOME", desk.path("sdk")).env_remove("ANDROID_NDK_HOME");
    Ran::of(&mut build).fails(2, "sdkmanager 'platforms;android-36'").fails(2, "the NDK");
}

#[test]
fn every_game_looks_the_same_under_opengl_es() {
    let screen = Screen::new();
    for game in names_in("content/games") {
        let [vulkan, gles] = ["vulkan", "gl"].map(|backend| {
            let mut command = screen.desk.command(&format!("run {game} --bot play --ticks 900 --screenshot shot.png"));
            let ran = Ran::of(command.env("WGPU_BACKEND", backend)).ok();
            assert!(!ran.err.contains("graphics device"), "{ran:?}");
            image::open(screen.desk.path("shot.png")).unwrap().into_rgb8()
        });
        let apart = vulkan.iter().zip(gles.iter()).filter(|(a, b)| a.abs_diff(**b) > 12).count();
        let colours: std::collections::HashSet<_> = gles.pixels().collect();
        assert!(apart * 100 < gles.len() && colours.len() > 500, "{game}: {apart} apart, {} colours", colours.len());
        Ran::of(screen.command(&format!("play {game} --frames 2")).env("WGPU_BACKEND", "gl")).ok();
    }
}
