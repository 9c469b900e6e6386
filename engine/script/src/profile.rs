//! Where a tick's time goes, for the developer overlay.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use reprise_sim::KindId;

use crate::host::Host;
use crate::program::PackageId;

/// Time spent in scripts since profiling began or was last read.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// By the id of the package whose handler, timer or kind it was.
    pub packages: BTreeMap<String, Duration>,
    /// By the kind whose handler or timer it was.
    pub kinds: BTreeMap<String, Duration>,
    /// Motion and the search for contacts.
    pub motion: Duration,
}

impl Host {
    pub fn is_profiling(&self) -> bool {
        self.profile.borrow().is_some()
    }

    /// Runs one handler or timer on behalf of a package.
    #[inline]
    pub fn on_behalf(&self, owner: PackageId, kind: Option<KindId>, run: impl FnOnce()) {
        let outer = self.owner.replace(owner);
        // Taken out for the call, so that the handlers which this one sets off are not counted twice.
        match self.is_profiling().then(|| self.profile.take()).flatten() {
            None => run(),
            Some(mut profile) => {
                let start = Instant::now();
                run();
                *profile.packages.entry(self.program.package(owner).id().into()).or_default() += start.elapsed();
                if let Some(kind) = kind {
                    *profile.kinds.entry(self.kinds.borrow().get(kind).name.to_string()).or_default() +=
                        start.elapsed();
                }
                *self.profile.borrow_mut() = Some(profile);
            }
        }
        self.owner.set(outer);
    }
}
