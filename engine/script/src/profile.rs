//! Where a tick's time goes, for the developer overlay.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_program::PackageId;
use reprise_sim::KindId;
use rustc_hash::FxHashMap;

/// Time spent since profiling began or was last read.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// By the id of the package whose handler, timer or kind it was.
    pub packages: BTreeMap<String, Duration>,
    /// By the kind whose handler or timer it was.
    pub kinds: BTreeMap<String, Duration>,
    /// Motion and the search for contacts.
    pub motion: Duration,
}

#[derive(Default)]
pub(crate) struct Times {
    pub packages: FxHashMap<PackageId, Duration>,
    pub kinds: FxHashMap<KindId, Duration>,
    pub motion: Duration,
}

#[derive(Default)]
pub(crate) struct Profiler {
    is_on: Cell<bool>,
    /// Whether a script is being timed. The handlers that it sets off count as part of it.
    is_timing: Cell<bool>,
    times: RefCell<Times>,
}

/// Ends the timing of a script, also if that fails.
struct Timing<'a>(&'a Profiler);

impl Drop for Timing<'_> {
    fn drop(&mut self) {
        self.0.is_timing.set(false);
    }
}

impl Profiler {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Starts or stops measuring. Returns what was measured since the last call.
    pub fn restart(&self, on: bool) -> Option<Times> {
        let times = self.times.take();
        self.is_on.replace(on).then_some(times)
    }

    #[inline]
    pub fn time_script(&self, package: PackageId, kind: Option<KindId>, run: impl FnOnce()) {
        if !self.is_on() || self.is_timing.replace(true) {
            return run();
        }
        let (_timing, start) = (Timing(self), Instant::now());
        run();
        let (times, taken) = (&mut *self.times.borrow_mut(), start.elapsed());
        *times.packages.entry(package).or_default() += taken;
        if let Some(kind) = kind {
            *times.kinds.entry(kind).or_default() += taken;
        }
    }

    pub fn time_motion<T>(&self, run: impl FnOnce() -> T) -> T {
        if !self.is_on() {
            return run();
        }
        let start = Instant::now();
        let result = run();
        self.times.borrow_mut().motion += start.elapsed();
        result
    }
}
