//! Notices when the files of packages change, however an editor saves them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{EventKind, RecursiveMode, Watcher as _};
use reprise_packages::{Problem, Watch, is_litter};

/// A save is over once the files have been left alone for this long.
const QUIET: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Activity {
    last: Option<Instant>,
    root_replaced: bool,
}

/// Watches folders and zips.
pub(crate) struct Watcher {
    inner: notify::RecommendedWatcher,
    roots: Vec<PathBuf>,
    activity: Arc<Mutex<Activity>>,
}

fn concerns(root: &Path, path: &Path) -> bool {
    path.strip_prefix(root).is_ok_and(|inside| !inside.iter().any(|name| is_litter(&name.to_string_lossy())))
}

impl Watcher {
    /// Starts watching. The paths must be canonical.
    pub fn new(roots: Vec<PathBuf>) -> Result<Self, Problem> {
        let activity = Arc::new(Mutex::new(Activity::default()));
        let (shared, watched) = (activity.clone(), roots.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let (Ok(event), Ok(mut activity)) = (event, shared.lock()) else { return };
            let relevant = event.paths.iter().any(|path| watched.iter().any(|root| concerns(root, path)));
            if event.need_rescan() || (relevant && !matches!(event.kind, EventKind::Access(_))) {
                activity.last = Some(Instant::now());
                activity.root_replaced |= event.paths.iter().any(|path| watched.contains(path));
            }
        };
        let failed = |error: notify::Error| Problem::new(format!("cannot watch for changes: {error}"));
        let mut inner = notify::recommended_watcher(on_event).map_err(failed)?;
        // The parent tells when the zip or the whole folder is replaced.
        for parent in roots.iter().filter_map(|root| root.parent()) {
            if let Err(error) = inner.watch(parent, RecursiveMode::NonRecursive) {
                log::warn!("cannot watch {}: {error}", parent.display());
            }
        }
        for root in roots.iter().filter(|root| root.is_dir()) {
            inner.watch(root, RecursiveMode::Recursive).map_err(failed)?;
        }
        Ok(Self { inner, roots, activity })
    }
}

impl Watch for Watcher {
    fn is_busy(&self) -> bool {
        self.activity.lock().is_ok_and(|activity| activity.last.is_some())
    }

    fn poll(&mut self) -> bool {
        let Ok(mut activity) = self.activity.lock() else { return false };
        if activity.last.is_none_or(|last| last.elapsed() < QUIET) {
            return false;
        }
        let replaced = std::mem::take(&mut *activity).root_replaced;
        drop(activity);
        for root in self.roots.iter().filter(|root| replaced && root.is_dir()) {
            // If this fails the folder has gone again, and its return is another event.
            self.inner.watch(root, RecursiveMode::Recursive).ok();
        }
        true
    }
}
