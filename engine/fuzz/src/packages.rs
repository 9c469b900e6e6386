//! The packages that cases play: a generated `main.lua` among one file of each other sort.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{File, Origin, Package, Problem};
use reprise_runtime::bundled_script;
use reprise_vm::Program;

use crate::case::Case;
use crate::grammar::Grammar;

/// By path.
pub type Files = BTreeMap<&'static str, Vec<u8>>;

const ART: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" viewBox="0 0 40 30"><defs>
<linearGradient id="g"><stop offset="0" stop-color="red"/><stop offset="1" stop-color="#00f8"/></linearGradient>
<filter id="f" width="2"><feGaussianBlur stdDeviation="2"/><feMorphology radius="1"/><feOffset dx="3"/></filter>
<pattern id="p" width="5" height="5" patternUnits="userSpaceOnUse"><circle id="c" cx="2" cy="2" r="2"/></pattern>
<clipPath id="k"><rect width="30" height="20" rx="4"/></clipPath></defs>
<g transform="scale(1.5) rotate(10)" clip-path="url(#k)" opacity="0.8"><rect width="20" height="9" fill="url(#g)"/>
<path d="M1 1L30 4Q9 9 3 20A5 5 0 0 1 8 8z" stroke="#123" stroke-width="2" stroke-dasharray="3 1"/></g>
<use href="#c" x="9" filter="url(#f)"/><ellipse cx="20" cy="20" rx="9" ry="5" fill="url(#p)"/></svg>"##;

const COMPANIONS: [(&str, &[u8]); 12] = [
    ("package.toml", b"id = 'g'\ntitle = 'G'\nversion = '1.0.0'\n"),
    ("lib.lua", b"local count = 0\nreturn { bump = function() count += 1 return count end }\n"),
    ("rows.csv", "Foes\n\nname;speed;code;text\na;1,5;007;\"two\nlines\"\nb;2;;\"1.10\"\nc;-3e2;TRUE;é\n".as_bytes()),
    ("more.toml", b"size = 3\nwhen = 2020-01-01\n[[level]]\nname = 'x'\nlist = [1, 2.5, { a = true }]\n"),
    ("art.svg", ART.as_bytes()),
    ("cave.tmx", include_bytes!("../../../tests/std/maps/cave.tmx")),
    ("endless.tmx", include_bytes!("../../../tests/std/maps/endless.tmx")),
    ("chest.tx", include_bytes!("../../../tests/std/maps/chest.tx")),
    ("tiles.tsx", include_bytes!("../../../tests/std/maps/tiles.tsx")),
    ("tiles.png", include_bytes!("../../../tests/std/maps/tiles.png")),
    ("sky.png", include_bytes!("../../../tests/std/maps/sky.png")),
    ("quad.gltf", include_bytes!("../../../tests/models/quad.gltf")),
];

/// The files of the game `g`.
pub fn game_files(main: &str) -> Files {
    let files = COMPANIONS.into_iter().chain([("main.lua", main.as_bytes())]);
    files.map(|(path, bytes)| (path, bytes.to_vec())).collect()
}

/// A game and its mods.
pub fn program(game: Arc<Package>, mods: &[Arc<Package>]) -> Result<Rc<Program>, Problem> {
    Program::new(bundled_script("std")?, game, mods, Default::default()).map(Rc::new)
}

impl Case {
    /// Lua by a rule of the grammar.
    pub fn generate(&mut self, rule: &str) -> String {
        Grammar::new(self.random.u64(..)).make(rule)
    }

    /// `name` is its folder when the case is shown.
    pub fn package(&self, name: &str, files: Files) -> Result<Arc<Package>, Problem> {
        if let Some(folder) = self.shown_in.as_ref().map(|folder| folder.join(name)) {
            std::fs::create_dir_all(&folder).expect("a folder to show the case in");
            for (path, bytes) in &files {
                std::fs::write(folder.join(path), bytes).expect("room to show the case");
            }
        }
        let files = files.into_iter().map(|(path, bytes)| (path.into(), File::new(bytes)));
        Package::new(name, Origin::Bundled, files.collect()).map(Arc::new)
    }

    /// A game with that `main.lua`, now and then with a generated mod.
    pub fn program(&mut self, name: &str, main: &str) -> Rc<Program> {
        let mut mods = Vec::new();
        if self.random.u32(..5) == 0 {
            let mut files = game_files(&self.generate("mod"));
            files.insert("package.toml", b"id = 'm'\ntitle = 'M'\nversion = '1.0.0'\ngame = 'g'\n".to_vec());
            mods.push(self.package(&format!("{name}_mod"), files).expect("its manifest is sound"));
        }
        program(self.package(name, game_files(main)).expect("its manifest is sound"), &mods).expect("the mod fits")
    }
}
