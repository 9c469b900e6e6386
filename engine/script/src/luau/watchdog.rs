//! One thread that stops any VM which has run too long. Until it does, a VM has no interrupt and pays nothing.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use reprise_guard::Deadline;
use reprise_luau::ffi::lua_InterruptFunction;

/// The watchdog looks this often. A beat counts only for as much of it as the process has had a core, so one that is
/// suspended, or kept waiting by a busy machine, is not taken for a stuck one.
const BEAT: Duration = Duration::from_millis(50);

unsafe extern "C" {
    safe fn reprise_process_seconds() -> f64;
}

static LEASHES: Mutex<Vec<Weak<Leash>>> = Mutex::new(Vec::new());

#[derive(Default)]
struct Hold {
    /// Where the VM looks for its interrupt; null once the VM is gone.
    slot: AtomicPtr<Option<lua_InterruptFunction>>,
    seconds: Option<u32>,
    used: Duration,
}

/// The watchdog's hold on one VM.
pub(super) struct Leash {
    hold: Mutex<Hold>,
    interrupt: lua_InterruptFunction,
    /// Passes when the interrupt is set for lack of time, and stops what Luau's interrupt cannot reach.
    pub deadline: Deadline,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Hold {
    fn install(&self, interrupt: Option<lua_InterruptFunction>) {
        let slot = self.slot.load(Ordering::Relaxed);
        if !slot.is_null() {
            // SAFETY: the VM is alive while the slot is set, and Luau documents that any thread may write it.
            unsafe { slot.write_volatile(interrupt) }
        }
    }

    fn overrun(&self) -> Option<u32> {
        self.seconds.filter(|seconds| self.used > Duration::from_secs((*seconds).into()) + BEAT)
    }
}

impl Leash {
    /// `slot` must stay valid until [`Self::release`].
    pub fn new(slot: *mut Option<lua_InterruptFunction>, interrupt: lua_InterruptFunction) -> Arc<Self> {
        start_watchdog();
        let hold = Mutex::new(Hold { slot: slot.into(), ..Hold::default() });
        let leash = Arc::new(Self { hold, interrupt, deadline: Deadline::default() });
        locked(&LEASHES).push(Arc::downgrade(&leash));
        leash
    }

    pub fn set(&self, seconds: Option<u32>) {
        let mut hold = locked(&self.hold);
        (hold.seconds, hold.used) = (seconds, Duration::ZERO);
        hold.install(None);
        self.deadline.set_passed(false);
    }

    /// Interrupts the VM now.
    pub fn pull(&self) {
        locked(&self.hold).install(Some(self.interrupt));
    }

    /// The limit, if the VM has passed it.
    pub fn overrun(&self) -> Option<u32> {
        locked(&self.hold).overrun()
    }

    pub fn release(&self) {
        *locked(&self.hold) = Hold::default();
        self.deadline.set_passed(false);
    }
}

/// Starts its thread, unless that runs already.
pub fn start_watchdog() {
    static START: Once = Once::new();
    START.call_once(|| drop(std::thread::spawn(watch)));
}

fn watch() {
    loop {
        let before = reprise_process_seconds();
        std::thread::sleep(BEAT);
        // A clock that has wrapped around says nothing.
        let beat = Duration::try_from_secs_f64(reprise_process_seconds() - before).map_or(BEAT, |used| used.min(BEAT));
        locked(&LEASHES).retain(|leash| {
            let Some(leash) = leash.upgrade() else { return false };
            let mut hold = locked(&leash.hold);
            hold.used += beat;
            if hold.overrun().is_some() {
                hold.install(Some(leash.interrupt));
                leash.deadline.set_passed(true);
            }
            true
        });
    }
}
