//! Passes that several cores share. Results come back in order, so none depends on how many cores there are.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use reprise_guard::Deadline;

/// These passes wait for memory more than they compute, so further cores would add little.
const MAX_CORES: usize = 8;
/// A pass of fewer nanoseconds than this is not worth sharing.
const WORTH_SHARING: usize = 30_000;
/// A helper stays awake for this long after a pass, since a tick's next one would be over before it woke.
const LINGER: Duration = Duration::from_micros(300);

static PASSES: AtomicUsize = AtomicUsize::new(0);
static IS_LINGERING: AtomicBool = AtomicBool::new(false);
/// How many jobs are running [`in_background`].
static BACKGROUND: AtomicUsize = AtomicUsize::new(0);

/// Makes the calling thread one of those that share a pass. It then never waits for a helper that has yet to wake.
/// `$RAYON_NUM_THREADS` sets their number.
pub fn lead_cores() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_CORES);
    let cores = if std::env::var_os("RAYON_NUM_THREADS").is_some() { 0 } else { cores };
    // If there is a pool already, that one serves.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).use_current_thread();
    pool.start_handler(|_| reprise_guard::hush_this_thread()).build_global().ok();
}

/// Gives a long job a thread. While such jobs have the other cores, no pass is shared: it would wait whenever the
/// system set a helper aside for one of them.
pub fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    /// Counts the job out, however it ends.
    struct Running;
    impl Drop for Running {
        fn drop(&mut self) {
            BACKGROUND.fetch_sub(1, Relaxed);
        }
    }
    BACKGROUND.fetch_add(1, Relaxed);
    std::thread::spawn(|| {
        let _running = Running;
        job()
    })
}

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

/// Whether a pass is to be shared. If so, it rouses a helper.
fn call_for_help(nanoseconds: usize) -> bool {
    let is_shared = nanoseconds >= WORTH_SHARING && has_helper();
    if is_shared {
        PASSES.fetch_add(1, Relaxed);
        (!IS_LINGERING.swap(true, Relaxed)).then(|| rayon::spawn(linger));
    }
    is_shared
}

/// Does each job. `nanoseconds` is a rough guess at all the work.
#[inline]
pub fn share<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    nanoseconds: usize,
    work: impl Fn(Job) -> Done + Send + Sync,
) -> Vec<Done> {
    if call_for_help(nanoseconds) {
        let deadline = Deadline::current();
        jobs.into_par_iter().map(|job| deadline.apply(|| work(job))).collect()
    } else {
        jobs.into_iter().map(work).collect()
    }
}
