//! One thread that stops any VM which has run too long. Until it does, a VM has no interrupt and pays nothing.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use mlua::ffi::lua_InterruptFunction;

/// Time is counted in beats, not read from a clock, so a suspended process is not taken for a stuck one.
const BEATS_PER_SECOND: u32 = 10;

static LEASHES: Mutex<Vec<Weak<Leash>>> = Mutex::new(Vec::new());

#[derive(Default)]
struct Hold {
    /// Where the VM looks for its interrupt; null once the VM is gone.
    slot: AtomicPtr<Option<lua_InterruptFunction>>,
    seconds: Option<u32>,
    beats: u32,
}

/// The watchdog's hold on one VM.
pub(super) struct Leash {
    hold: Mutex<Hold>,
    interrupt: lua_InterruptFunction,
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
        self.seconds.filter(|seconds| self.beats > seconds * BEATS_PER_SECOND)
    }
}

impl Leash {
    /// `slot` must stay valid until [`Self::release`].
    pub fn new(slot: *mut Option<lua_InterruptFunction>, interrupt: lua_InterruptFunction) -> Arc<Self> {
        start_watchdog();
        let leash = Arc::new(Self { hold: Mutex::new(Hold { slot: slot.into(), ..Hold::default() }), interrupt });
        locked(&LEASHES).push(Arc::downgrade(&leash));
        leash
    }

    pub fn set(&self, seconds: Option<u32>) {
        let mut hold = locked(&self.hold);
        (hold.seconds, hold.beats) = (seconds, 0);
        hold.install(None);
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
    }
}

/// Starts its thread, unless that runs already.
pub fn start_watchdog() {
    static START: Once = Once::new();
    START.call_once(|| drop(std::thread::spawn(watch)));
}

fn watch() {
    loop {
        std::thread::sleep(Duration::from_secs(1) / BEATS_PER_SECOND);
        locked(&LEASHES).retain(|leash| {
            let Some(leash) = leash.upgrade() else { return false };
            let mut hold = locked(&leash.hold);
            hold.beats = hold.beats.saturating_add(1);
            if hold.overrun().is_some() {
                hold.install(Some(leash.interrupt));
            }
            true
        });
    }
}
