//! One thread that stops any VM which has run too long. Until it does, a VM has no interrupt and pays nothing.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use mlua_sys::lua_InterruptFunction;
use reprise_guard::Deadline;

/// The thread looks this often. A beat counts only for as much of it as the process has had a core, so one that is
/// suspended, or kept waiting by a busy machine, is not taken for a stuck one.
const BEAT: Duration = Duration::from_millis(50);

unsafe extern "C" {
    safe fn reprise_process_seconds() -> f64;
}

static WATCHDOGS: Mutex<Vec<Weak<Watchdog>>> = Mutex::new(Vec::new());

#[derive(Default)]
struct Timer {
    /// Where the VM looks for its interrupt; null once the VM is gone.
    slot: AtomicPtr<Option<lua_InterruptFunction>>,
    seconds: Option<u32>,
    used: Duration,
}

/// The limit on one VM's time.
pub(crate) struct Watchdog {
    timer: Mutex<Timer>,
    interrupt: lua_InterruptFunction,
    /// Passes when the interrupt is set for lack of time, and stops what Luau's interrupt cannot reach.
    pub deadline: Deadline,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Timer {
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

impl Watchdog {
    /// # Safety
    /// `slot` must stay valid until [`Self::release`].
    pub unsafe fn new(slot: *mut Option<lua_InterruptFunction>, interrupt: lua_InterruptFunction) -> Arc<Self> {
        start_watchdog();
        let timer = Mutex::new(Timer { slot: slot.into(), ..Timer::default() });
        let watchdog = Arc::new(Self { timer, interrupt, deadline: Deadline::default() });
        locked(&WATCHDOGS).push(Arc::downgrade(&watchdog));
        watchdog
    }

    /// Starts the limit afresh, or lifts it.
    pub fn set_limit(&self, seconds: Option<u32>) {
        let mut timer = locked(&self.timer);
        (timer.seconds, timer.used) = (seconds, Duration::ZERO);
        timer.install(None);
        self.deadline.set_passed(false);
    }

    pub fn interrupt_now(&self) {
        locked(&self.timer).install(Some(self.interrupt));
    }

    /// The limit, if the VM has passed it.
    pub fn overrun(&self) -> Option<u32> {
        locked(&self.timer).overrun()
    }

    pub fn release(&self) {
        *locked(&self.timer) = Timer::default();
        self.deadline.set_passed(false);
    }

    fn count(&self, beat: Duration) {
        let mut timer = locked(&self.timer);
        timer.used += beat;
        if timer.overrun().is_some() {
            timer.install(Some(self.interrupt));
            self.deadline.set_passed(true);
        }
    }
}

/// Starts the thread that keeps the limits on time, unless it runs already.
pub fn start_watchdog() {
    static START: Once = Once::new();
    START.call_once(|| {
        std::thread::spawn(watch);
    });
}

fn watch() {
    loop {
        let before = reprise_process_seconds();
        std::thread::sleep(BEAT);
        // A clock that has wrapped around says nothing.
        let beat = Duration::try_from_secs_f64(reprise_process_seconds() - before).map_or(BEAT, |used| used.min(BEAT));
        let mut all = locked(&WATCHDOGS);
        all.retain(|watchdog| watchdog.strong_count() > 0);
        for watchdog in all.iter().filter_map(Weak::upgrade) {
            watchdog.count(beat);
        }
    }
}
