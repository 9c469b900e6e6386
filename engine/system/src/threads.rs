//! The operating system's threads as the engine's workers.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use reprise_jobs::Workers;

/// A tick's passes wait for memory more than they compute, so further cores would add little.
const MAX_CORES: usize = 8;
/// A pass of fewer nanoseconds than this is not worth sharing.
const WORTH_SHARING: usize = 30_000;
/// Jobs of this many nanoseconds each, such as pictures to rasterise, are worth sharing even among busy cores.
const LONG_JOB: usize = 1_000_000;
/// A helper stays awake for this long after a pass, since a tick's next one would be over before it woke.
const LINGER: Duration = Duration::from_micros(300);

static PASSES: AtomicUsize = AtomicUsize::new(0);
static IS_LINGERING: AtomicBool = AtomicBool::new(false);
/// How many jobs have been started and have not ended.
static BACKGROUND: AtomicUsize = AtomicUsize::new(0);

/// A pool for passes, and a thread for each long job.
pub struct Threads;

impl Threads {
    /// Makes them the engine's workers, with the calling thread as one of those that share a pass. It then never waits
    /// for a helper that has yet to wake. `$RAYON_NUM_THREADS` sets their number.
    pub fn install() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_CORES);
        let cores = if std::env::var_os("RAYON_NUM_THREADS").is_some() { 0 } else { cores };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).use_current_thread();
        // If there is a pool already, that one serves.
        pool.start_handler(|_| reprise_guard::hush_this_thread()).build_global().ok();
        log::debug!("{} threads share each pass", rayon::current_num_threads());
        reprise_jobs::install(&Self);
    }
}

/// Counts a background job for as long as it lives.
struct Running;

impl Running {
    fn new() -> Self {
        BACKGROUND.fetch_add(1, Relaxed);
        Self
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        BACKGROUND.fetch_sub(1, Relaxed);
    }
}

/// While background jobs have the other cores, a short pass would wait whenever the system set a helper aside.
fn has_helper() -> bool {
    BACKGROUND.load(Relaxed) + 1 < rayon::current_num_threads()
}

/// Takes up passes as they come, until none has for a while.
fn linger() {
    let mut last = (PASSES.load(Relaxed), Instant::now());
    // The leader may come upon this job while it waits, and has better things to do.
    while rayon::current_thread_index() != Some(0) && has_helper() && last.1.elapsed() < LINGER {
        if rayon::yield_now() == Some(rayon::Yield::Executed) || PASSES.load(Relaxed) != last.0 {
            last = (PASSES.load(Relaxed), Instant::now());
        } else {
            std::thread::yield_now();
        }
    }
    IS_LINGERING.store(false, Relaxed);
}

impl Workers for Threads {
    fn start(&self, job: Box<dyn FnOnce() + Send>) {
        let running = Running::new();
        std::thread::spawn(move || {
            let _running = running;
            job();
        });
    }

    fn is_worth_sharing(&self, count: usize, nanoseconds: usize) -> bool {
        count > 1 && nanoseconds >= WORTH_SHARING && (has_helper() || nanoseconds / count >= LONG_JOB)
    }

    fn run_all(&self, count: usize, nanoseconds: usize, job: &(dyn Fn(usize) + Sync)) {
        if nanoseconds / count >= LONG_JOB {
            // They are of uneven size, so each core takes one at a time.
            return (0..count).par_bridge().for_each(job);
        }
        PASSES.fetch_add(1, Relaxed);
        if !IS_LINGERING.swap(true, Relaxed) {
            rayon::spawn(linger);
        }
        (0..count).into_par_iter().for_each(job);
    }
}
