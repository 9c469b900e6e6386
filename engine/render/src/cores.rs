//! Long jobs of uneven size, such as pictures to rasterise.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Does the jobs numbered below `count`, each core taking the next in turn.
pub(crate) fn on_every_core(count: usize, job: &(dyn Fn(usize) + Sync)) {
    let cores = if count > 1 { std::thread::available_parallelism().map_or(1, usize::from).min(count) } else { 1 };
    let next = AtomicUsize::new(0);
    let work =
        || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|it| *it < count).for_each(job);
    std::thread::scope(|scope| {
        (1..cores).for_each(|_| drop(scope.spawn(work)));
        work();
    });
}
