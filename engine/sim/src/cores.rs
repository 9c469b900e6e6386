//! Passes that several cores share. Results come back in order, so none depends on how many cores there are.

use rayon::prelude::*;

/// These passes wait for memory more than they compute, so further cores would add little.
const MAX_CORES: usize = 8;

/// Makes the calling thread one of those that share a pass. It then never waits for a helper that has yet to wake.
/// `$RAYON_NUM_THREADS` sets their number.
pub fn lead_cores() {
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_CORES);
    let cores = if std::env::var_os("RAYON_NUM_THREADS").is_some() { 0 } else { cores };
    // If there is a pool already, that one serves.
    rayon::ThreadPoolBuilder::new().num_threads(cores).use_current_thread().build_global().ok();
}

/// Does each job. `nanoseconds` is a rough guess at all the work, since a little is not worth waking a core for.
#[inline]
pub fn share<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    nanoseconds: usize,
    work: impl Fn(Job) -> Done + Send + Sync,
) -> Vec<Done> {
    if nanoseconds < 500_000 { jobs.into_iter().map(work).collect() } else { jobs.into_par_iter().map(work).collect() }
}
