//! Hands seeds to worker processes, and counts how each case ends.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::case;

const FOUND: &str = "FOUND";
/// A case that takes this long has hung.
const PATIENCE: Duration = Duration::from_secs(240);

/// A worker's whole life: a line out for each seed in.
pub fn work() -> io::Result<()> {
    for line in io::stdin().lines() {
        let outcome = case::run(line?.parse().map_err(io::Error::other)?, None);
        println!("{}", outcome.unwrap_or_else(|finding| format!("{FOUND} {}", finding.escape_debug())));
    }
    Ok(())
}

struct Worker {
    process: Child,
    answers: Receiver<String>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        let mut process = command.arg("--worker").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (sender, answers) = channel();
        let output = process.stdout.take().expect("it is piped");
        let lines = BufReader::new(output).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            for line in lines {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Ok(Self { process, answers })
    }

    fn run(&mut self, seed: u64) -> io::Result<String> {
        writeln!(self.process.stdin.as_ref().expect("it is piped"), "{seed}")?;
        let finding = match self.answers.recv_timeout(PATIENCE) {
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => "a hang".into(),
            Err(RecvTimeoutError::Disconnected) => format!("a crash, with {}", self.process.wait()?),
        };
        *self = Self::start()?;
        Ok(format!("{FOUND} {finding}"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.process.kill().is_ok() {
            self.process.wait().ok();
        }
    }
}

/// Runs seeds until they or the time run out. Returns whether nothing was found.
pub fn run(seeds: Range<u64>, time: Duration, jobs: usize) -> io::Result<bool> {
    let start = Instant::now();
    let first = seeds.start;
    let seeds = Mutex::new(seeds);
    let next_seed = || seeds.lock().expect("no panic").next().filter(|_| start.elapsed() < time);
    let job = || {
        let mut worker = Worker::start()?;
        let mut endings = Vec::new();
        while let Some(seed) = next_seed() {
            let mut ending = worker.run(seed)?;
            if ending.starts_with(FOUND) {
                println!("seed {seed}: {ending}");
                ending = FOUND.into();
            }
            endings.push(ending);
        }
        io::Result::Ok(endings)
    };
    let endings = std::thread::scope(|scope| {
        let jobs: Vec<_> = (0..jobs).map(|_| scope.spawn(job)).collect();
        jobs.into_iter().map(|job| job.join().expect("no panic")).collect::<io::Result<Vec<_>>>()
    })?;
    let mut counts = BTreeMap::<&str, u64>::new();
    for ending in endings.iter().flatten() {
        *counts.entry(ending).or_default() += 1;
    }
    for (ending, count) in &counts {
        println!("{count:>8} {ending}");
    }
    println!("{:>8} cases from seed {first} in {} s", counts.values().sum::<u64>(), start.elapsed().as_secs());
    Ok(!counts.contains_key(FOUND))
}
