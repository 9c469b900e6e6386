//! TOML, with a line for each problem.

use serde::de::DeserializeOwned;

use crate::Problem;

/// Reads TOML, and gives a problem its line.
pub fn read_toml<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    toml::from_str(text).map_err(|error| {
        Problem::new(error.message().trim()).at_byte(text.as_bytes(), error.span().map_or(0, |span| span.start))
    })
}
