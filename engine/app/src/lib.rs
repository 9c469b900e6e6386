//! x
#![allow(missing_docs)]
pub struct Launch { pub program: std::rc::Rc<reprise_script::Program>, pub is_dev: bool, pub seed: Option<u64>, pub start: Option<reprise_script::Plain>, pub bot: Option<String> }
pub enum Opening { Launcher, Game(Launch), Replay(Box<reprise_runtime::Playback>) }
pub fn open(_: reprise_runtime::Library, _: Opening) -> Result<(), reprise_packages::Problem> { Ok(()) }
