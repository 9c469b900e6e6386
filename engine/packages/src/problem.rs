//! The one form in which anything wrong with a package is told: the place, the cause and the way out.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::Serialize;

/// An error or a warning about a package. It is boxed, so that a `Result` with it stays small.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Problem(Box<Details>);

/// What a [`Problem`] says.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Details {
    /// The package's id, or its path if it has no id yet. Empty if no package is at fault.
    pub package: String,
    /// The file within the package. Empty if no file is at fault.
    pub file: String,
    /// From 1, or 0 if no line is at fault.
    pub line: u32,
    /// The cause.
    pub message: String,
    /// The way out.
    #[serde(skip)]
    pub help: Option<String>,
    /// The calls that led here, the innermost first.
    #[serde(skip)]
    pub traceback: Vec<String>,
}

impl Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Problem {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Problem {
    /// A cause with no place yet.
    pub fn new(message: impl ToString) -> Self {
        Self(Box::new(Details { message: message.to_string(), ..Details::default() }))
    }

    /// Sets the package and the file.
    pub fn in_file(mut self, package: &str, file: &str) -> Self {
        (self.package, self.file) = (package.into(), file.into());
        self
    }

    /// Sets the line.
    pub fn at_line(mut self, line: u32) -> Self {
        self.line = line;
        self
    }

    /// Sets the line to the one that holds that byte of `text`.
    pub fn at_byte(self, text: &[u8], offset: usize) -> Self {
        self.at_line(1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count() as u32)
    }

    /// Sets the way out.
    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    /// `package/file:line`, or as much of that as is known.
    pub fn place(&self) -> String {
        let path =
            [&*self.package, &*self.file].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
        if self.line == 0 { path } else { format!("{path}:{}", self.line) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.message)?;
        if !self.place().is_empty() {
            write!(out, "\n  --> {}", self.place())?;
        }
        if let Some(help) = &self.help {
            write!(out, "\n  help: {help}")?;
        }
        if !self.traceback.is_empty() {
            write!(out, "\n  traceback:\n    {}", self.traceback.join("\n    "))?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// A question that offers the known name nearest to a wrong one, if any is near.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong: String = wrong.to_lowercase().chars().take(200).collect();
    let distances = known.into_iter().map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name));
    let (distance, name) = distances.min()?;
    (distance <= (wrong.len() / 3).max(1)).then(|| format!("did you mean \"{name}\"?"))
}
