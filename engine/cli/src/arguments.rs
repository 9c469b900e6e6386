//! The command line's grammar.

use std::path::PathBuf;
use std::rc::Rc;

use clap::{Args, Parser, Subcommand, ValueEnum};
use reprise_packages::{Problem, read_toml};
use reprise_runtime::Library;
use reprise_vm::{Choices, Native, Options, Plain, Program, Vm};

const EXAMPLES: &str = "\
Examples:
  reprise                                     open the launcher
  reprise play broken_wings --mod moth_light  play a game with a mod
  reprise new game my_game                    start a game of your own
  reprise dev my_game                         play it, and see each save at once
  reprise run broken_wings --bot play         let a bot play, without a window
  reprise export my_game                      make it a program of its own

A game or a mod is an installed or bundled id, a folder or a zip.
Exit status: 0; 1 after a script error or a failed check; 2 for a wrong call or an unreadable file.";

/// A moddable game runtime. With no command, it opens the launcher.
#[derive(Parser)]
#[command(name = "reprise", bin_name = "reprise", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Show the touch controls, with the mouse as a finger
    #[arg(long)]
    pub touch: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a game, with the mods that are switched on and any named
    #[command(after_help = "Examples:\n  reprise play kalindis\n  reprise play broken_wings --mod moth_light --touch")]
    Play(Play),
    /// Play with hot reload and the developer overlay; given a mod, start its game
    #[command(after_help = "Examples:\n  reprise dev my_game\n  reprise dev my_mod --android")]
    Dev(Dev),
    /// Play without a window or sound, as fast as possible; leaves user data alone
    #[command(
        after_help = "Examples:\n  reprise run kalindis --bot play --record best.replay\n  reprise run my_game --ticks 600 --screenshot shot.png"
    )]
    Run(Run),
    /// Run a replay and check its hashes
    #[command(after_help = "Example:\n  reprise replay best.replay --show")]
    Replay(Replay),
    /// Find mistakes in a package without playing, and conflicts between mods
    #[command(after_help = "Example:\n  reprise check my_mod --mod moth_light")]
    Check(Packages),
    /// Run the tests in a package's tests/ folder
    #[command(after_help = "Example:\n  reprise test my_game --filter coins")]
    Test {
        #[command(flatten)]
        packages: Packages,
        /// Run only the tests whose file or name holds this text
        #[arg(long, value_name = "TEXT")]
        filter: Option<String>,
    },
    /// Make a working package to start from
    #[command(
        subcommand,
        after_help = "Examples:\n  reprise new game my_game\n  reprise new mod my_mod --game kalindis"
    )]
    New(New),
    /// List, install and switch mods
    #[command(
        subcommand,
        after_help = "Examples:\n  reprise mods install pearls-1.0.0.zip\n  reprise mods enable moth_light"
    )]
    Mods(Mods),
    /// Show, export and import leaderboards
    #[command(subcommand, after_help = "Example:\n  reprise scores export kalindis 1 best.replay")]
    Scores(Scores),
    /// Make a zip of a package, for others to install
    #[command(after_help = "Example:\n  reprise pack my_mod")]
    Pack {
        /// The game or mod
        package: String,
        /// Where to write it [default: ID-VERSION.zip]
        #[arg(long, short, value_name = "ZIP")]
        output: Option<PathBuf>,
    },
    /// Make a stand-alone game: one program, or an Android project
    #[command(
        after_help = "Examples:\n  reprise export my_game\n  reprise export my_game --runtime reprise.exe\n  reprise export my_game --android --id com.example.my_game"
    )]
    Export(Export),
    /// Print a script that makes a shell complete these commands
    #[command(after_help = "Example:\n  reprise completions bash > ~/.local/share/bash-completion/completions/reprise")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the licences of Reprise and of all that is built into it
    #[command(alias = "licenses")]
    Licences,
}

#[derive(Args)]
pub struct Export {
    /// The game: an id, a folder or a zip
    pub game: String,
    /// Build a mod in, for the player to switch on; may be repeated
    #[arg(long = "mod", value_name = "MOD")]
    pub mods: Vec<String>,
    /// The program to write, or the project's folder [default: ID, ID-game if that is a folder, or ID-android]
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Reprise for another system to build on: its program, or with --android its APK [default: this program]
    #[arg(long, value_name = "FILE")]
    pub runtime: Option<PathBuf>,
    /// Write a Gradle project
    #[arg(long)]
    pub android: bool,
    /// The Android application id [default: org.reprise.game.ID]
    #[arg(long, value_name = "ID", requires = "android")]
    pub id: Option<String>,
}

#[derive(Args)]
pub struct Dev {
    #[command(flatten)]
    pub play: Play,
    /// Play on the phone that adb reaches, in a debug build of the app, and push each save to it
    #[arg(long, conflicts_with_all = ["seed", "start", "bot", "touch", "frames", "settings"])]
    pub android: bool,
}

#[derive(Args)]
pub struct Packages {
    /// A game, or a mod to run with its game: an id, a folder or a zip
    pub package: String,
    /// Add a mod; may be repeated
    #[arg(long = "mod", value_name = "MOD")]
    pub mods: Vec<String>,
    /// Choose a package's setting; may be repeated
    #[arg(long = "set", value_name = "PACKAGE.NAME=VALUE")]
    settings: Vec<String>,
}

/// A TOML value, or failing that, the text itself.
pub fn plain(text: &str) -> Plain {
    let parsed = read_toml::<toml::Table>(&format!("value = {text}")).ok();
    parsed.and_then(|table| table.get("value").map(Plain::from)).unwrap_or_else(|| text.into())
}

impl Packages {
    /// The program, and the id of the package that was named. `enabled` are the ids of mods to add if they are for the game.
    pub fn program(
        &self,
        library: &Library,
        enabled: &[String],
        mut choices: Choices,
    ) -> Result<(Rc<Program>, String), Problem> {
        let (package, named) =
            (library.find(&self.package)?, self.mods.iter().map(|name| library.find(name)).collect::<Result<_, _>>()?);
        let id = package.id().to_string();
        let (game, mut mods) = library.with_needs(package, named)?;
        for problem in library.add_enabled(&game, &mut mods, enabled) {
            eprintln!("warning: {problem}");
        }
        let mut given = Vec::new();
        for setting in &self.settings {
            let parts = setting.split_once('=').and_then(|(name, value)| Some((name.split_once('.')?, value)));
            let ((package, name), value) =
                parts.ok_or_else(|| Problem::new(format!("--set takes PACKAGE.NAME=VALUE, not \"{setting}\"")))?;
            choices.entry(package.into()).or_default().insert(name.into(), plain(value));
            given.push((package, name, value));
        }
        let program = library.program(game, &mods, choices)?;
        check_settings(&program, &given).map(|()| (program, id))
    }
}

/// A program that does not load is let through: the command has the better message.
fn check_settings(program: &Rc<Program>, given: &[(&str, &str, &str)]) -> Result<(), Problem> {
    let loaded = given.first().and_then(|_| Vm::load(program, &Rc::default(), Options::default()).ok());
    let Some(known) = loaded.map(|vm| vm.choices()) else { return Ok(()) };
    for (package, name, value) in given {
        let Some(setting) = known.iter().find(|it| it.package == *package && it.name == *name) else {
            let names: Vec<_> = known.iter().map(|it| format!("{}.{}", it.package, it.name)).collect();
            let help = (!names.is_empty()).then(|| format!("the settings are {}", names.join(", ")));
            return Err(Problem::new(format!("no setting named \"{package}.{name}\"")).help(help));
        };
        if !setting.allows(&plain(value)) {
            let help = setting.range.map(|[min, max, _]| format!("it is a number from {min} to {max}"));
            return Err(Problem::new(format!("the setting {package}.{name} cannot be {value}")).help(help));
        }
    }
    Ok(())
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub packages: Packages,
    /// The seed of math.random [default: a new one for each run]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// What the game's "start" handlers get
    #[arg(long, value_name = "VALUE")]
    pub start: Option<String>,
    /// Let bots/NAME.lua play
    #[arg(long, value_name = "NAME")]
    pub bot: Option<String>,
    /// Show the touch controls, with the mouse as a finger
    #[arg(long)]
    pub touch: bool,
    /// Draw this many frames as fast as possible, a tick each, and print their times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum NativeCode {
    /// Once ticks take long enough to repay it
    Auto,
    /// From the start
    On,
    /// Never
    Off,
}

#[derive(Args)]
pub struct Engine {
    /// When to compile Lua to machine code; the results are the same
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    native: NativeCode,
}

impl Engine {
    pub fn options(&self) -> Options {
        Options { native: [Native::Auto, Native::On, Native::Off][self.native as usize], ..Options::default() }
    }
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub packages: Packages,
    /// Play this many more ticks, or until world.finish [default: until world.finish]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// The seed of math.random
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// What the game's "start" handlers get
    #[arg(long, value_name = "VALUE")]
    pub start: Option<String>,
    /// Let bots/NAME.lua play
    #[arg(long, value_name = "NAME")]
    pub bot: Option<String>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write a save at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on from a save
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Write a picture of the last tick; needs a GPU or a software one
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,
    /// Play 60 ticks a second, and reload on each save
    #[arg(long)]
    pub watch: bool,
    /// After every tick, or every Nth: draw, rebuild from a snapshot, and fail if that strays from an unbroken run
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    pub verify_state: Option<u32>,
    /// Add the time per tick, drawing included, over the second half of the run
    #[arg(long)]
    pub timings: bool,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct Replay {
    /// The replay
    pub file: PathBuf,
    /// Play it in a window
    #[arg(long)]
    pub show: bool,
    /// Where one of its packages is now, if it has moved; may be repeated
    #[arg(long = "package", value_name = "PATH")]
    pub packages: Vec<String>,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Subcommand)]
pub enum New {
    /// A game
    Game {
        /// A new or empty folder; its name becomes the id
        dir: PathBuf,
    },
    /// A mod
    Mod {
        /// A new or empty folder; its name becomes the id
        dir: PathBuf,
        /// The game that it is for
        #[arg(long, value_name = "ID")]
        game: String,
    },
}

#[derive(Subcommand)]
pub enum Mods {
    /// List the installed and bundled mods
    List {
        /// Only those for this game
        game: Option<String>,
    },
    /// Install a mod, or a game, from a folder or a zip, and switch it on
    Install {
        /// The folder or the zip
        path: PathBuf,
    },
    /// Remove an installed package
    Remove {
        /// Its id
        id: String,
    },
    /// Switch a mod on, with all that it needs
    Enable {
        /// Its id
        id: String,
    },
    /// Switch a mod off, with all that need it
    Disable {
        /// Its id
        id: String,
    },
}

#[derive(Subcommand)]
pub enum Scores {
    /// Show a game's leaderboards
    List {
        /// The game
        game: String,
    },
    /// Write an entry as a replay that carries its name, date and score
    Export {
        /// The game
        game: String,
        /// The entry's number in the list
        number: usize,
        /// Where to write it
        file: PathBuf,
    },
    /// Add an entry, if its replay reproduces its score
    Import {
        /// An exported entry, or any replay of a whole run
        file: PathBuf,
    },
}
