//! `package.toml`.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};
use serde::Deserialize;

use crate::{Problem, read_toml};

/// What a package says of itself.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The name by which commands, kinds and other packages know it.
    #[serde(deserialize_with = "identifier")]
    pub id: String,
    /// The name that players see.
    pub title: String,
    /// Its version.
    #[serde(deserialize_with = "version")]
    pub version: Version,
    /// A line about it.
    #[serde(default)]
    pub description: String,
    /// Who made it.
    #[serde(default)]
    pub authors: Vec<String>,
    /// The terms on which it may be shared.
    #[serde(default)]
    pub license: String,
    /// For a mod, the id of its game.
    pub game: Option<String>,
    /// Packages that must be loaded before it, each in a range of versions.
    #[serde(default)]
    pub needs: BTreeMap<String, VersionReq>,
    /// Mods that load before it if they are on.
    #[serde(default)]
    pub after: Vec<String>,
    /// Mods that cannot be on with it.
    #[serde(default)]
    pub conflicts: Vec<String>,
}

impl Manifest {
    /// The manifest's name in a package.
    pub const FILE: &str = "package.toml";

    /// Whether `id` can name a package. Ids become file names, so they hold nothing that a path gives meaning to.
    pub fn is_valid_id(id: &str) -> bool {
        (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        read_toml(text)
    }
}

fn identifier<'de, D: serde::Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let id = String::deserialize(from)?;
    let wrong = || serde::de::Error::custom(format!("the id \"{id}\" must be 1 to 64 letters, digits, \"_\" or \"-\""));
    if Manifest::is_valid_id(&id) { Ok(id) } else { Err(wrong()) }
}

fn version<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Version, D::Error> {
    let wrong = || serde::de::Error::custom("the version must be three numbers in quotes, as in \"1.0.0\"");
    Version::deserialize(from).map_err(|_| wrong())
}
