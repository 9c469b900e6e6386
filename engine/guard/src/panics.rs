//! Turns a panic into an error, which its catcher reports in place of the panic's own text.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_HUSHED: Cell<bool> = const { Cell::new(false) };
    /// The file's name and the line of this thread's last hushed panic.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Why some work did not finish.
#[derive(Debug)]
pub enum Stop {
    /// Its [`crate::Deadline`] passed.
    Deadline,
    /// It panicked, with this message.
    Panic(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deadline => write!(out, "it took too long"),
            Self::Panic(message) => write!(out, "it set off a fault in the engine ({message})"),
        }
    }
}

fn install_hook() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_HUSHED.get() {
                return print(panic);
            }
            // The folders are those of the machine that built the program.
            let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_string();
            PLACE.set(panic.location().map(|place| format!("{}:{}", name(place.file()), place.line())));
        }));
    });
}

/// For a thread that hands each of its panics on to one that is in [`catch`].
pub fn hush_this_thread() {
    install_hook();
    IS_HUSHED.set(true);
}

/// Runs `work`, and stops any unwinding there. A Lua error must not pass through it.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Stop> {
    install_hook();
    let was_hushed = IS_HUSHED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_HUSHED.set(was_hushed);
    result.map_err(|payload| match payload.downcast::<Stop>() {
        Ok(stop) => *stop,
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Stop::Panic(PLACE.take().map_or(message.into(), |place| format!("{place}: {message}")))
        }
    })
}
