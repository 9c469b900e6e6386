//! `settings.toml`: what the player has chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use reprise_packages::{File, Problem, read_toml};
use reprise_script::{Choices, Plain};
use serde::{Deserialize, Serialize};

use crate::Home;
use crate::container::{about, replace};
use crate::home::read_or_set_aside;

const FILE: &str = "settings.toml";
const VERSION: u32 = 1;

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
    /// Whether the best run plays beside the player, in games that have a ghost.
    pub ghost: bool,
    /// The ids of the mods that are switched on.
    pub mods: BTreeSet<String>,
    /// Packages' own settings, by package and name.
    pub choices: BTreeMap<String, toml::Table>,
}

impl Default for Preferences {
    fn default() -> Self {
        let (mods, choices) = Default::default();
        Self {
            version: VERSION,
            name: "Player".into(),
            sound_volume: 1.0,
            music_volume: 1.0,
            full_screen: false,
            shake: 1.0,
            ghost: true,
            mods,
            choices,
        }
    }
}

impl Preferences {
    /// Reads them. A file that cannot be read is set aside and reported, and the defaults apply.
    pub fn read(home: &Home) -> (Self, Option<Problem>) {
        read_or_set_aside(&home.path(FILE), |path: &Path| {
            let file = File::new(std::fs::read(path).map_err(|error| about(path, format!("cannot read it: {error}")))?);
            let read = file
                .text()
                .and_then(read_toml::<Self>)
                .map_err(|problem| problem.in_file("", &path.display().to_string()))?;
            if read.version > VERSION { Err(about(path, "the file is from a newer Reprise")) } else { Ok(read) }
        })
    }

    /// Writes them.
    pub fn write(&self, home: &Home) -> Result<(), Problem> {
        replace(&home.path(FILE), &[toml::to_string(self).map_err(Problem::new)?.as_bytes()])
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
