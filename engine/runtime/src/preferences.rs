//! `settings.toml`: what the player has chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use reprise_packages::{File, Problem, read_toml};
use reprise_script::{Action, Choices, Plain};
use serde::{Deserialize, Serialize};

use crate::Home;
use crate::container::{about, replace, spare_if_damaged};
use crate::home::read_or_set_aside;

const FILE: &str = "settings.toml";
const VERSION: u32 = 2;

type Bindings = BTreeMap<String, BTreeMap<String, Vec<String>>>;

fn bindings<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Bindings, D::Error> {
    let bindings = Bindings::deserialize(from)?;
    let wrong = bindings.values().flat_map(BTreeMap::values).find_map(|names| Action::default().rebound(names).err());
    wrong.map_or(Ok(bindings), |problem| Err(serde::de::Error::custom(&problem.message)))
}

/// Version 1 lacks some keys, and differs in nothing else.
fn read(path: &Path) -> Result<Preferences, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    let file = File::new(std::fs::read(path).map_err(|error| about(path, format!("cannot read it: {error}")))?);
    let read = file.text().and_then(|text| match read_toml::<Versioned>(text)?.version {
        Some(version) if version > VERSION => Err(Problem::new("the file is from a newer Reprise")),
        _ => read_toml::<Preferences>(text),
    });
    let mut it = read.map_err(|problem| problem.in_file("", &path.display().to_string()))?;
    it.version = VERSION;
    it.keep_in_range();
    Ok(it)
}

/// The player's choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    version: u32,
    /// The name that goes on leaderboards.
    pub name: String,
    /// Of sound effects, from 0 to 1.
    pub sound_volume: f64,
    /// Of music, from 0 to 1.
    pub music_volume: f64,
    /// Whether the window fills the screen.
    pub full_screen: bool,
    /// How much of each camera shake shows, from 0 to 1.
    pub shake: f64,
    /// How strong flashes are, from 0 to 1.
    pub flashes: f64,
    /// The pace of play, from 0.5 to 1.5.
    pub speed: f64,
    /// Whether the best run plays beside the player, in games that have a ghost.
    pub ghost: bool,
    /// The ids of the mods that are switched on.
    pub mods: BTreeSet<String>,
    /// Packages' own settings, by package and name.
    pub choices: BTreeMap<String, toml::Table>,
    /// The controls of each action that has been rebound, by game and action.
    #[serde(deserialize_with = "bindings")]
    pub bindings: Bindings,
}

impl Default for Preferences {
    fn default() -> Self {
        let (mods, choices, bindings) = Default::default();
        Self {
            version: VERSION,
            name: "Player".into(),
            sound_volume: 1.0,
            music_volume: 1.0,
            full_screen: false,
            shake: 1.0,
            flashes: 1.0,
            speed: 1.0,
            ghost: true,
            mods,
            choices,
            bindings,
        }
    }
}

impl Preferences {
    /// Reads them. A file that cannot be read is set aside and reported, and the defaults apply.
    pub fn read(home: &Home) -> (Self, Option<Problem>) {
        read_or_set_aside(&home.path(FILE), read)
    }

    /// Writes them.
    pub fn write(&self, home: &Home) -> Result<(), Problem> {
        spare_if_damaged(&home.path(FILE), read)?;
        replace(&home.path(FILE), &[toml::to_string(self).map_err(Problem::new)?.as_bytes()])
    }

    /// Each setting that is a number, with its name and its range.
    pub fn levels(&mut self) -> [(&'static str, &mut f64, [f64; 2]); 5] {
        [
            ("sound_volume", &mut self.sound_volume, [0.0, 1.0]),
            ("music_volume", &mut self.music_volume, [0.0, 1.0]),
            ("shake", &mut self.shake, [0.0, 1.0]),
            ("flashes", &mut self.flashes, [0.0, 1.0]),
            ("speed", &mut self.speed, [0.5, 1.5]),
        ]
    }

    /// Moves each number into its range.
    pub fn keep_in_range(&mut self) {
        for (_, level, [least, most]) in self.levels() {
            *level = if level.is_nan() { 1.0 } else { level.clamp(least, most) };
        }
    }

    /// A game's action as the player has bound it.
    pub fn bound(&self, game: &str, action: &Action) -> Action {
        let names = self.bindings.get(game).and_then(|own| own.get(&action.name));
        names.and_then(|names| action.rebound(names).ok()).unwrap_or_else(|| action.clone())
    }

    /// Packages' settings, as a program takes them.
    pub fn choices(&self) -> Choices {
        let own = |table: &toml::Table| table.iter().map(|(name, value)| (name.clone(), Plain::from(value))).collect();
        self.choices.iter().map(|(package, table)| (package.clone(), own(table))).collect()
    }

    /// Sets one of a package's settings to a boolean, a number or a string.
    pub fn choose(&mut self, package: &str, name: &str, value: &Plain) {
        let value: Option<toml::Value> = match value {
            Plain::Bool(flag) => Some((*flag).into()),
            other => other.number().map(Into::into).or_else(|| other.text().map(Into::into)),
        };
        self.choices.entry(package.into()).or_default().extend(value.map(|value| (name.to_string(), value)));
    }
}
