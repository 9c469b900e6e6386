//! What a seed stands for, and what every case is held to.

use std::path::PathBuf;
use std::time::Duration;

use cpu_time::ProcessTime;
use fastrand::Rng;
use reprise_packages::Problem;

use crate::{damage, games};

/// A fault, in words.
pub type Finding = String;

/// How far past a limit on time one call may go. The sanitizer makes steps that cannot be cut short, such as
/// copying a gigabyte, several times slower.
const GRACE: Duration = Duration::from_secs(10);

/// One case as it runs.
pub struct Case {
    /// For all of its choices.
    pub random: Rng,
    /// Where to write the packages that it makes.
    pub shown_in: Option<PathBuf>,
}

/// Returns how the case has ended, in a few words.
pub fn run(seed: u64, shown_in: Option<PathBuf>) -> Result<String, Finding> {
    let mut case = Case { random: Rng::with_seed(seed), shown_in };
    let (sort, ending) = match seed % 200 {
        0 => ("greedy game", games::greedy(&mut case)?),
        1..120 => ("game", games::ordinary(&mut case)?),
        120..150 => ("package files", damage::package_files(&mut case)?),
        150..185 => ("snapshot", damage::snapshot(&mut case)?),
        _ => ("stored files", damage::stored_files(&mut case)?),
    };
    Ok(format!("{sort}: {ending}"))
}

/// Runs something that has a limit of that many seconds.
pub fn within<T>(seconds: u64, what: &str, work: impl FnOnce() -> T) -> Result<T, Finding> {
    let start = ProcessTime::now();
    let result = work();
    if start.elapsed() > Duration::from_secs(seconds) + GRACE {
        return Err(format!("{what} took {:.1?}", start.elapsed()));
    }
    Ok(result)
}

/// A panic is caught and reported as the package's error, but it is still a fault.
pub fn no_panic_in(message: &str) -> Result<(), Finding> {
    if message.contains("a fault in the engine") { Err(message.into()) } else { Ok(()) }
}

/// For what must not fail.
pub fn failed(what: &str) -> impl Fn(Problem) -> Finding {
    move |problem| format!("{what} failed: {problem}")
}
