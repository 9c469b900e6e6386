//! Work for other cores, through the [`Workers`] that the host installs. With none, all work is done in place.
//! Results come back in order, so none depends on how many cores there are.

mod prefetch;

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Mutex, OnceLock};

pub use prefetch::prefetch;
use reprise_guard::Deadline;

/// A platform's other cores.
pub trait Workers: Sync {
    /// Starts a long job, and does not wait for it.
    fn start(&self, job: Box<dyn FnOnce() + Send>);

    /// Whether that many jobs, which take about that long in all, would be done sooner if they were shared now.
    fn is_worth_sharing(&self, count: usize, nanoseconds: usize) -> bool;

    /// Does each job that is numbered below `count`, and returns when all are done.
    fn run_all(&self, count: usize, nanoseconds: usize, job: &(dyn Fn(usize) + Sync));
}

static WORKERS: OnceLock<&'static dyn Workers> = OnceLock::new();

/// Sets the workers of this process, unless it has some.
pub fn install(workers: &'static dyn Workers) {
    WORKERS.get_or_init(|| workers);
}

/// Does each job, on as many cores as pays. `nanoseconds` is a rough guess at all the work.
#[inline]
pub fn share<Job: Send, Done: Send>(
    jobs: Vec<Job>,
    nanoseconds: usize,
    work: impl Fn(Job) -> Done + Send + Sync,
) -> Vec<Done> {
    let Some(workers) = WORKERS.get().filter(|workers| workers.is_worth_sharing(jobs.len(), nanoseconds)) else {
        return jobs.into_iter().map(work).collect();
    };
    let deadline = Deadline::current();
    // Only one core ever asks for each lock.
    let slots: Vec<Mutex<(Option<Job>, Option<Done>)>> = jobs.into_iter().map(|job| (Some(job), None).into()).collect();
    workers.run_all(slots.len(), nanoseconds, &|index| {
        let (job, done) = &mut *slots[index].lock().expect("each job runs once");
        let job = job.take().expect("each job runs once");
        *done = Some(deadline.apply(|| work(job)));
    });
    slots.into_iter().map(|slot| slot.into_inner().ok().and_then(|(_, done)| done).expect("each job has run")).collect()
}

/// A job that was started [`in_background`]. To drop it does not stop it.
pub struct Pending<T> {
    receiver: Receiver<T>,
    result: Option<T>,
}

/// Starts a long job.
pub fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
    let (sender, receiver) = channel();
    let run = move || {
        // Nobody may be waiting for it any more.
        sender.send(job()).ok();
    };
    match WORKERS.get() {
        Some(workers) => workers.start(Box::new(run)),
        None => run(),
    }
    Pending { receiver, result: None }
}

impl<T> Pending<T> {
    /// Whether [`Self::wait`] would return at once.
    pub fn is_finished(&mut self) -> bool {
        match self.receiver.try_recv() {
            Ok(result) => {
                self.result = Some(result);
                true
            }
            Err(TryRecvError::Empty) => self.result.is_some(),
            Err(TryRecvError::Disconnected) => true,
        }
    }

    /// Its result, or `None` if it has panicked.
    pub fn wait(self) -> Option<T> {
        self.result.or_else(|| self.receiver.recv().ok())
    }
}
