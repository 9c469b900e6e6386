//! Turns a panic into an error, which its catcher reports in place of the panic's own text.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

/// Each keeps its memory.
const MAX_FROZEN_THREADS: usize = 8;

static FROZEN_THREADS: AtomicUsize = AtomicUsize::new(0);

type LastWords = Box<dyn FnOnce(String)>;

thread_local! {
    static IS_HUSHED: Cell<bool> = const { Cell::new(false) };
    /// The file's name and the line of this thread's last hushed panic.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
    /// Set on a thread that must not unwind.
    static LAST_WORDS: Cell<Option<LastWords>> = const { Cell::new(None) };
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

fn placed(message: Option<&str>) -> String {
    let message = message.unwrap_or("no message");
    PLACE.take().map_or(message.into(), |place| format!("{place}: {message}"))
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
            if let Some(tell) = LAST_WORDS.take() {
                FROZEN_THREADS.fetch_add(1, Ordering::Relaxed);
                tell(placed(panic.payload_as_str()));
                loop {
                    std::thread::park();
                }
            }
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
            Stop::Panic(placed(formatted.or(payload.downcast_ref::<&str>().copied())))
        }
    })
}

/// As [`catch`], for a decoder, whose panic is one more cause for which a file cannot be read.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch(decode).unwrap_or_else(|stop| Err(stop.to_string()))
}

/// As [`catch`], for a library whose destructors may panic too, which would abort the program. The work runs on a thread
/// of its own, which a panic freezes for good in place of unwinding it. The panic hook cannot be changed after that, so
/// a test of this needs a process other than the test harness's.
pub fn catch_without_unwinding<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Stop> {
    if FROZEN_THREADS.load(Ordering::Relaxed) >= MAX_FROZEN_THREADS {
        return Err(Stop::Panic("there have been too many to try again".into()));
    }
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        hush_this_thread();
        let on_panic = sender.clone();
        LAST_WORDS.set(Some(Box::new(move |message| {
            on_panic.send(Err(Stop::Panic(message))).ok();
        })));
        sender.send(Ok(work())).ok();
    });
    receiver.recv().expect("the thread sends before it ends")
}
