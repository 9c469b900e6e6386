//! Files with bytes changed, added or cut are refused with a place, or they work. They never crash.

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::{Playback, Replay, Save};

const GAME: &str = r#"
    on("start", function() for _, row in data("rows.csv") do total = tostring(row.speed) .. tostring(data("more.toml").size) end end)
    on("tick", function() count = (count or 0) + math.random() end)
    --- rows.csv
name;speed;text
a;1,5;"two
lines"
b;2;
    --- more.toml
size = 3
[[level]]
name = "x""#;

#[derive(Clone, Debug)]
struct Mutation(Vec<(Index, u8, u8)>);

impl Mutation {
    fn of(&self, bytes: &[u8]) -> Vec<u8> {
        let mut bytes = bytes.to_vec();
        for (place, how, byte) in &self.0 {
            match (place.index(bytes.len().max(1)), how) {
                (place, 0) => bytes.truncate(place),
                (place, 1..4) if !bytes.is_empty() => bytes[place] = *byte,
                (place, 4) if !bytes.is_empty() => {
                    bytes.remove(place);
                }
                (place, _) => bytes.insert(place, *byte),
            }
        }
        bytes
    }
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(b"\"';,\t\n\r=[]0.".as_slice())];
    prop::collection::vec((any::<Index>(), 0..7u8, byte), 1..4).prop_map(Mutation)
}

fn plays_or_names_a_place(opened: Result<Package, Problem>) -> bool {
    let program = opened.and_then(|game| Program::new(bundled_script("std")?, Arc::new(game), &[], Default::default()));
    match program {
        Ok(program) => {
            let mut played = Played::of(Game::new(Rc::new(program), fresh(), Setup::default()));
            played.run(2).game.now() == 2 || !played.errors[0].file.is_empty()
        }
        Err(problem) => !problem.package.is_empty(),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_changed_manifest_or_table(mutation in mutation(), path in prop::sample::select(&["package.toml", "rows.csv", "more.toml"][..])) {
        let mut files = package("g", GAME).files.clone();
        files.insert(path.into(), File::new(mutation.of(files[path].as_ref())));
        prop_assert!(plays_or_names_a_place(Package::new("g", Origin::Bundled, files)));
    }

    #[test]
    fn a_changed_zip(mutation in mutation()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, mutation.of(&package("g", GAME).to_zip().unwrap())).unwrap();
        prop_assert!(plays_or_names_a_place(Package::open(&Disk, file.path())));
    }

    #[test]
    fn a_changed_save_or_replay_fails_its_checksum(mutation in mutation(), is_save: bool) {
        let (folder, mut played) = (tempfile::tempdir().unwrap(), Played::new(GAME));
        let (path, game) = (folder.path().join("file"), &mut played.run(5).game);
        let written = if is_save { Save::of(game).unwrap().write(&Disk, &path) } else { game.replay().unwrap().write(&Disk, &path) };
        written.unwrap();
        let (whole, changed) = std::fs::read(&path).map(|whole| (whole.clone(), mutation.of(&whole))).unwrap();
        std::fs::write(&path, &changed).unwrap();
        let is_read = if is_save { Save::read(&Disk, &path, "g").is_ok() } else { Replay::read(&Disk, &path).is_ok() };
        prop_assert_eq!(is_read, changed == whole);
    }

    /// As if someone had made the checksum fit.
    #[test]
    fn a_tampered_replay_stops_or_plays(mutation in mutation()) {
        let mut played = Played::new(GAME);
        let whole = postcard::to_stdvec(&played.run(5).game.replay().unwrap()).unwrap();
        if let Ok(replay) = postcard::from_bytes::<Replay>(&mutation.of(&whole)) {
            let mut playback = Playback::new(replay, program(GAME, &[]), Setup::default());
            for _ in 0..10 {
                playback.step();
            }
            prop_assert!(playback.is_over() || playback.game.now() == 10);
        }
    }
}
