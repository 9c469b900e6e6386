//! End-to-end tests, through the `reprise` binary.

mod commands;
mod docs;
mod export;
mod games;
#[cfg(target_os = "linux")]
mod keeping;
mod layout;
#[cfg(target_os = "linux")]
mod phone;
mod scenery;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod shell;
mod watch;
#[cfg(target_os = "linux")]
mod window;

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

/// No test measures time. This only ends one that would otherwise wait for ever.
const PATIENCE: Duration = Duration::from_secs(90);

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn names_in(folder: &str) -> Vec<String> {
    let entries = repository(folder).read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    assert!(!names.is_empty());
    names
}

/// An empty folder to work in, with a home of its own.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    fn fails(self, status: i32, told: &str) -> Self {
        assert!(self.status == status && self.err.contains(told), "{self:#?}");
        self
    }

    fn summary(&self) -> Value {
        serde_json::from_str(self.out.lines().last().unwrap()).unwrap()
    }
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    /// A package in the folder `id`. `more` goes in its manifest.
    fn package(&self, id: &str, more: &str, main: &str) -> &Self {
        self.write(&format!("{id}/package.toml"), format!("id = '{id}'\ntitle = '{id}'\nversion = '1.0.0'\n{more}"));
        self.write(&format!("{id}/main.lua"), main)
    }

    /// `arguments` are split at spaces; one that starts with `@` is a path in the repository.
    /// If the first starts with `./`, it is a program here to run in Reprise's place.
    fn command(&self, arguments: &str) -> Command {
        let (program, arguments) = match arguments.strip_prefix("./") {
            Some(line) => line.split_once(' ').map_or((self.path(line), ""), |(name, rest)| (self.path(name), rest)),
            None => (env!("CARGO_BIN_EXE_reprise").into(), arguments),
        };
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace().map(|word| word.strip_prefix('@').map_or(word.into(), repository)));
        command.current_dir(self.0.path()).env("REPRISE_HOME", self.path("home")).env("XDG_RUNTIME_DIR", self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("REPRISE_SCRIPTS");
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

/// A program that is running, with the lines of both its outputs. It is killed when dropped.
struct Running {
    child: Child,
    lines: Receiver<String>,
    seen: Vec<String>,
}

impl Running {
    fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (send, lines) = channel();
        let outputs: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for (output, send) in outputs.into_iter().zip([send.clone(), send]) {
            std::thread::spawn(move || {
                BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| send.send(line))
            });
        }
        Self { child, lines, seen: Vec::new() }
    }

    /// Returns the next line that holds `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.seen.push(line.clone());
            if line.contains(text) {
                return line;
            }
        }
        panic!("never saw {text:?} after {:#?}", &self.seen[self.seen.len().saturating_sub(20)..]);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
