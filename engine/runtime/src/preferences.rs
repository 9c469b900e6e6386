//! `settings.toml`: what the player has chosen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use reprise_packages::{File, Problem, Storage, read_toml};
use reprise_vm::{Action, Choices, Plain};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::Home;
use crate::copies::{self, read_or_set_aside, replace, spare};

const FILE: &str = "settings.toml";
const VERSION: u32 = 2;

type Bindings = BTreeMap<String, BTreeMap<String, Vec<String>>>;

fn bindings<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Bindings, D::Error> {
    let bindings = Bindings::deserialize(from)?;
    let wrong = bindings.values().flat_map(BTreeMap::values).find_map(|names| Action::default().rebound(names).err());
    wrong.map_or(Ok(bindings), |problem| Err(serde::de::Error::custom(&problem.message)))
}

/// Version 1 lacks some keys, and differs in nothing else.
fn read(storage: &dyn Storage, path: &Path) -> Result<Preferences, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    let file = File::new(copies::read(storage, path)?);
    let read = file.text().and_then(|text| match read_toml::<Versioned>(text)?.version {
        Some(version) if version > VERSION => Err(Problem::new("the file is from a newer Reprise")),
        _ => read_toml::<Preferences>(text),
    });
    let mut it = read.map_err(|problem| problem.in_file("", &path.display().to_string()))?;
    it.version = VERSION;
    it.keep_in_range();
    it.written = Some(it.table()?);
    Ok(it)
}

/// Makes in `theirs` each change that leads from `before` to `own`. The list of mods is a set; any other is one value.
fn merge(before: &Table, own: &Table, theirs: &mut Table) {
    let nothing = Table::new();
    for key in BTreeSet::from_iter(before.keys().chain(own.keys())) {
        let (was, now) = (before.get(key), own.get(key));
        match (now, theirs.get_mut(key)) {
            _ if was == now => {}
            (Some(Value::Table(_)) | None, Some(Value::Table(inner))) => {
                let [was, now] = [was, now].map(|value| value.and_then(Value::as_table).unwrap_or(&nothing));
                merge(was, now, inner);
                if inner.is_empty() {
                    theirs.remove(key);
                }
            }
            (Some(Value::Array(now)), Some(Value::Array(list))) if key == "mods" && own.contains_key("version") => {
                let was = was.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                list.retain(|id| now.contains(id) || !was.contains(id));
                list.extend(now.iter().filter(|id| !was.contains(id)).cloned());
            }
            (Some(now), _) => {
                theirs.insert(key.clone(), now.clone());
            }
            (None, _) => {
                theirs.remove(key);
            }
        }
    }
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
    /// These choices when they were last read or written. `None` stands for the defaults.
    #[serde(skip)]
    written: Option<Table>,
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
            written: None,
        }
    }
}

impl Preferences {
    /// Reads them. A file that cannot be read is set aside and reported, and the defaults apply.
    pub fn read(home: &Home) -> (Self, Option<Problem>) {
        read_or_set_aside(home.storage(), &home.path(FILE), read)
    }

    fn table(&self) -> Result<Table, Problem> {
        Table::try_from(self).map_err(Problem::new)
    }

    /// Writes those that have changed since they were read or written, over what the file holds by now.
    pub fn write(&mut self, home: &Home) -> Result<(), Problem> {
        let (path, own, _lock) = (home.path(FILE), self.table()?, home.lock()?);
        let before = self.written.clone().map_or_else(|| Self::default().table(), Ok)?;
        let storage = home.storage();
        let found = read(storage, &path).ok().and_then(|found| found.written);
        let has_comments = || storage.read(&path).is_ok_and(|bytes| bytes.contains(&b'#'));
        spare(storage, &path, || found.is_some() && !has_comments())?;
        let mut merged = found.unwrap_or_else(|| before.clone());
        merge(&before, &own, &mut merged);
        let merged: Self = merged.try_into().map_err(Problem::new)?;
        replace(storage, &path, &[toml::to_string(&merged).map_err(Problem::new)?.as_bytes()])?;
        self.written = Some(own);
        Ok(())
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
