//! `reprise dev --android`: pushes packages to the app over adb, where the usual hot reload finds them.
//!
//! `run-as` reaches the files of a debug build alone, so no other app or build can be given code in this way.

use std::process::{Child, Command};
use std::sync::Arc;
use std::time::{Duration, Instant};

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

fn push(library: &Library, package: &Package) -> Result<(), Problem> {
    let (id, folder) = (package.id(), tempfile::tempdir().map_err(Problem::new)?);
    let (here, there) = (folder.path().join("package.zip"), format!("/data/local/tmp/reprise-{id}.zip"));
    library.write_zip(package, &here)?;
    adb(&["push", &here.to_string_lossy(), &there])?;
    as_app(&format!("cp {there} .part && mv .part ./{id}.zip"))?;
    adb(&["shell", &format!("rm {there}")])?;
    say(format!("pushed {id}"));
    Ok(())
}

/// Pushes each package that differs from the one in its place among those that have been `pushed`.
fn push_changes(library: &Library, pushed: &mut [Arc<Package>], packages: &[Arc<Package>]) -> Result<(), Problem> {
    for (old, new) in pushed.iter_mut().zip(packages).filter(|(old, new)| old.hash != new.hash) {
        push(library, new)?;
        *old = new.clone();
    }
    Ok(())
}

/// Shows what the app prints, until it is dropped.
struct Log(Child);

impl Drop for Log {
    fn drop(&mut self) {
        if self.0.kill().is_ok() {
            self.0.wait().ok();
        }
    }
}

pub fn dev(library: &Library, packages: &Packages) -> Outcome {
    let (program, _) = packages.program(library, &[], Default::default())?;
    let (mut files, mut pushed) = (LiveFiles::new(&library.home, &program)?, program.packages()[1..].to_vec());
    for package in &pushed {
        push(library, package)?;
    }
    as_app(&format!("echo {} > launch", pushed.iter().map(|it| it.id()).collect::<Vec<_>>().join(" ")))?;
    let log = Command::new("adb").args(["logcat", "-T", "1", "-v", "raw", "-s", "RustStdoutStderr"]).spawn();
    let (_log, is_interrupted) = (log.map(Log).map_err(unusable)?, crate::interrupt::catch_interrupt()?);
    adb(&["shell", &format!("am start -S -n {APP}/.MainActivity")])?;
    let began = Instant::now();
    while !is_interrupted() {
        std::thread::sleep(Duration::from_millis(10));
        let Some(read) = files.saved(began.elapsed(), true) else { continue };
        if let Err(problem) = read.and_then(|packages| push_changes(library, &mut pushed, &packages[1..])) {
            eprintln!("error: {problem}");
        }
    }
    Ok(Status::Success)
}
