//! Signals that ask the program to end, which it does once its files are written.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use reprise_packages::Problem;
use signal_hook::consts::{SIGINT, SIGTERM};

/// Gives a way to ask whether Ctrl-C or SIGTERM has come.
pub fn catch_interrupt() -> Result<impl Fn() -> bool, Problem> {
    let (asked, noticed) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    // A second Ctrl-C ends the program at once. Tools such as `timeout` send a signal twice, so that counts only after
    // the first has been noticed.
    signal_hook::flag::register_conditional_default(SIGINT, noticed.clone()).map_err(Problem::new)?;
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, asked.clone()).map_err(Problem::new)?;
    }
    Ok(move || {
        let is_asked = asked.load(Ordering::Relaxed);
        noticed.store(is_asked, Ordering::Relaxed);
        is_asked
    })
}
