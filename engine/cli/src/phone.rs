//! `reprise dev --android`: pushes packages to the app over adb, where the usual hot reload finds them.
//!
//! `run-as` reaches the files of a debug build alone, so no other app or build can be given code in this way.

use std::process::{Child, Command};
use std::time::Duration;

use reprise_packages::{Package, Problem};
use reprise_runtime::{Library, LiveFiles, PUSHED};

use crate::arguments::Packages;
use crate::outcome::{Outcome, Status, say};

const APP: &str = "org.reprise.runtime";

fn unusable(error: std::io::Error) -> Problem {
    let help = "it comes with the Android SDK's platform-tools, or Debian's package adb".to_string();
    Problem::new(format!("cannot run adb: {error}")).help(help)
}

fn adb(arguments: &[&str]) -> Result<(), Problem> {
    let output = Command::new("adb").args(arguments).output().map_err(unusable)?;
    let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    let help =
        "connect one phone with USB debugging on, and install the app with `android/make-apk install`".to_string();
    if output.status.success() { Ok(()) } else { Err(Problem::new(format!("adb: {}", said.trim())).help(help)) }
}

/// Runs a line of shell in the app's data folder. Only ids, which are plain letters, may go into it.
fn as_app(line: &str) -> Result<(), Problem> {
    adb(&["shell", &format!("run-as {APP} sh -c 'mkdir -p files/{PUSHED} && cd files/{PUSHED} && {line}'")])
}

fn push(package: &Package) -> Result<(), Problem> {
    let (id, folder) = (package.id(), tempfile::tempdir().map_err(Problem::new)?);
    let (here, there) = (folder.path().join("package.zip"), format!("/data/local/tmp/reprise-{id}.zip"));
    Library::write_zip(package, &here)?;
    adb(&["push", &here.to_string_lossy(), &there])?;
    as_app(&format!("cp {there} .part && mv .part ./{id}.zip"))?;
    adb(&["shell", &format!("rm {there}")]).map(|()| say(format!("pushed {id}")))
}

/// Shows what the app prints, until it is dropped.
struct Log(Child);

impl Drop for Log {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub fn dev(library: &Library, packages: &Packages) -> Outcome {
    let (program, _) = packages.program(library, &[], Default::default())?;
    let (mut files, mut pushed) = (LiveFiles::new(&program)?, program.packages()[1..].to_vec());
    pushed.iter().try_for_each(|package| push(package))?;
    as_app(&format!("echo {} > launch", pushed.iter().map(|it| it.id()).collect::<Vec<_>>().join(" ")))?;
    let log = Command::new("adb").args(["logcat", "-T", "1", "-v", "raw", "-s", "RustStdoutStderr"]).spawn();
    let (_log, is_interrupted) = (log.map(Log).map_err(unusable)?, crate::interrupt::catch_interrupt()?);
    adb(&["shell", &format!("am start -S -n {APP}/.MainActivity")])?;
    while !is_interrupted() {
        std::thread::sleep(Duration::from_millis(10));
        let push_changes = |packages: Vec<std::sync::Arc<Package>>| {
            let changed = pushed.iter_mut().zip(&packages[1..]).filter(|(old, new)| old.hash != new.hash);
            changed.into_iter().try_for_each(|(old, new)| push(new).map(|()| *old = new.clone()))
        };
        if let Some(Err(problem)) = files.saved(true).map(|read| read.and_then(push_changes)) {
            eprintln!("error: {problem}");
        }
    }
    Ok(Status::Success)
}
