//! The limit on time, for loops that are not Lua's. Another thread says when the time is up.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::{Stop, catch};

/// How many deadlines have passed. While none has, a check is one load.
static PASSED: AtomicUsize = AtomicUsize::new(0);

thread_local!(static CURRENT: RefCell<Option<Deadline>> = const { RefCell::new(None) });

/// Whether some work's time is up. Copies share the answer.
#[derive(Clone, Default)]
pub struct Deadline(Arc<AtomicBool>);

/// Puts back the deadline that a thread had before.
struct Outer(Option<Deadline>);

impl Drop for Outer {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Deadline {
    /// The one that this thread works under, to hand to a helper.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    /// Runs `work` under it.
    pub fn apply<T>(&self, work: impl FnOnce() -> T) -> T {
        let _outer = Outer(CURRENT.replace(Some(self.clone())));
        work()
    }

    /// Says that the time is up, or that there is time again. Checks are slower until it is reset.
    pub fn set_passed(&self, has_passed: bool) {
        let had_passed = self.0.swap(has_passed, Relaxed);
        if has_passed && !had_passed {
            PASSED.fetch_add(1, Relaxed);
        } else if had_passed && !has_passed {
            PASSED.fetch_sub(1, Relaxed);
        }
    }

    /// Whether the time is up.
    #[inline]
    pub fn has_passed(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Unwinds to [`crate::catch`] if this thread's time is up. It belongs in any loop whose work a script can make
/// grow faster than the memory that it holds.
#[inline]
pub fn check_deadline() {
    if PASSED.load(Relaxed) != 0 {
        check_own_deadline();
    }
}

#[cold]
fn check_own_deadline() {
    if CURRENT.with_borrow(|deadline| deadline.as_ref().is_some_and(Deadline::has_passed)) {
        std::panic::resume_unwind(Box::new(Stop::Deadline));
    }
}

/// Runs a library's long call, which no [`check_deadline`] can reach into, on a thread of its own. If the time is up
/// first, this unwinds and leaves that thread to finish alone.
pub fn abandon_if_late<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = channel();
    std::thread::spawn(move || sender.send(catch(work)).ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Ok(Ok(result)) => return result,
            Ok(Err(stop)) => std::panic::resume_unwind(Box::new(stop)),
            Err(RecvTimeoutError::Timeout) => check_deadline(),
            Err(RecvTimeoutError::Disconnected) => unreachable!("the thread sends before it ends"),
        }
    }
}
