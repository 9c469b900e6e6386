//! One Luau VM: the way into it, its caps on memory and time, and the order in which its objects were made.

use std::alloc::{self, Layout};
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use mlua_sys::{self as ffi, lua_State};
use reprise_packages::Problem;
use rustc_hash::FxHashMap;

use crate::anchors::{Pinned, PinnedSlots};
use crate::function::Slot;
use crate::stack::{Frame, Lua};
use crate::value::Value;
use crate::watchdog::Watchdog;

/// The message for [`MAX_MEMORY`].
pub const MEMORY_SPENT: &str = "the scripts use more than 1 GiB of memory";
/// The bytes that one machine may hold.
pub const MAX_MEMORY: usize = 1 << 30;
const ALIGN: usize = 16;
/// Once the time is up, no larger block is given. Making long strings and tables needs no call or loop to be stopped at.
const LARGE: usize = 1 << 16;
/// Creation numbers are kept for spans of this many bytes, one for each 16, which is the smallest object.
const SPAN: usize = 1 << 14;

unsafe extern "C-unwind" {
    fn reprise_forbid_weak_tables(lua: *mut lua_State);
    fn reprise_abandon_calls(lua: *mut lua_State, height: c_int);
}

static MACHINES: AtomicU64 = AtomicU64::new(0);
thread_local!(static IS_IN_A_MACHINE: Cell<bool> = const { Cell::new(false) });

/// What a machine's bindings work on.
pub trait Embedder: Any {
    /// The text of the Lua error that stands for a binding's problem.
    fn raise(&self, lua: &Lua, problem: Problem) -> String;

    /// What was given to `error`, in words.
    fn describe_error(&self, lua: &Lua, thrown: Value) -> String;
}

/// A Lua error that nothing caught, or a panic, with the stack as it was then.
#[derive(Debug)]
pub struct LuaError {
    /// As Luau words it, often after a file and a line.
    pub message: String,
    /// The innermost first.
    pub frames: Vec<Frame>,
    /// Whether it is the cap on time or memory, which another machine might not hit.
    pub is_cap: bool,
}

#[derive(Default)]
struct Births {
    spans: FxHashMap<usize, Box<[u64; SPAN / 16]>>,
    count: u64,
}

type Body<'a> = &'a mut dyn FnMut(&mut Lua);

/// What every Lua thread of a machine can reach.
#[derive(Default)]
pub(crate) struct Shared {
    /// No two machines of a process have the same.
    pub id: u64,
    pub embedder: OnceCell<Box<dyn Embedder>>,
    /// Fills the slots of a closure until it is given its own.
    pub spare_cell: OnceCell<PinnedSlots>,
    watchdog: OnceCell<Arc<Watchdog>>,
    error: RefCell<Option<LuaError>>,
    /// The two native functions of a protected call, made once so that entering it needs no memory.
    entries: OnceCell<[Pinned; 2]>,
    /// A pointer to the [`Body`] of the protected call that is about to begin.
    body: Cell<Option<NonNull<c_void>>>,
    memory: Cell<usize>,
    out_of_memory: Cell<bool>,
    births: RefCell<Births>,
}

/// Owns a VM and its embedder.
pub struct Machine<E> {
    state: *mut lua_State,
    shared: Rc<Shared>,
    embedder: PhantomData<E>,
}

/// Marks this thread as being in a machine.
struct Entry;

impl Entry {
    fn new() -> Self {
        assert!(!IS_IN_A_MACHINE.replace(true), "a thread can be in only one machine at a time");
        Self
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        IS_IN_A_MACHINE.set(false);
    }
}

impl<E: Embedder> Machine<E> {
    /// A VM with Luau's libraries in its globals.
    pub fn new(make_embedder: impl FnOnce(&Lua) -> E) -> Self {
        crate::imports::link();
        let shared = Rc::new(Shared { id: MACHINES.fetch_add(1, Ordering::Relaxed), ..Shared::default() });
        let pointer = Rc::as_ptr(&shared).cast_mut().cast::<c_void>();
        // SAFETY: `shared` outlives the state, which `drop` closes after it has released the watchdog, and a new state
        // has memory to spare.
        let state = unsafe {
            let state = ffi::lua_newstate(allocate, pointer);
            let callbacks = ffi::lua_callbacks(state);
            (*callbacks).userdata = pointer;
            (*callbacks).onallocate = Some(note_birth);
            shared.watchdog.get_or_init(|| Watchdog::new(&raw mut (*callbacks).interrupt, interrupt));
            reprise_forbid_weak_tables(state);
            if ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_create(state);
            }
            ffi::luaL_openlibs(state);
            ffi::lua_settop(state, 0);
            state
        };
        let machine = Self { state, shared, embedder: PhantomData };
        let embedder = machine.protect(|lua| {
            lua.shared().spare_cell.get_or_init(|| PinnedSlots::new(lua, &[Slot::Cell(lua.cell())]));
            make_embedder(lua)
        });
        let embedder = embedder.expect("a new machine has memory to spare");
        machine.shared.embedder.get_or_init(|| Box::new(embedder));
        machine
    }

    /// What its bindings work on.
    pub fn embedder(&self) -> &E {
        self.shared.embedder().expect("the machine was made with one")
    }

    /// The bytes that Lua holds.
    pub fn memory(&self) -> usize {
        self.shared.memory.get()
    }

    /// Runs `body` on an empty stack, for at most that many seconds. Catches any Lua error or panic in it.
    ///
    /// # Panics
    /// If this thread is in a machine already.
    pub fn enter<T>(&mut self, seconds: u32, body: impl FnOnce(&mut Lua, &E) -> T) -> Result<T, LuaError> {
        self.shared.limit_time(Some(seconds));
        let result = self.protect(|lua| body(lua, self.embedder()));
        self.shared.limit_time(None);
        result
    }

    fn protect<T>(&self, body: impl FnOnce(&mut Lua) -> T) -> Result<T, LuaError> {
        let _entry = Entry::new();
        // SAFETY: the state is this machine's, and the thread is in no other.
        let lua = unsafe { Lua::new(self.state) };
        let (mut body, mut result) = (Some(body), None);
        let mut run = |lua: &mut Lua| {
            if let Some(body) = body.take() {
                result = Some(body(lua));
            }
        };
        let mut run: Body = &mut run;
        let make_entries = || [note_uncaught, run_body].map(|entry| Pinned::new(&lua, lua.native(entry)));
        for entry in self.shared.entries.get_or_init(make_entries) {
            lua.push(entry.get(&lua));
        }
        self.shared.body.set(Some(NonNull::from(&mut run).cast()));
        // SAFETY: the handler and the function are on the stack, `run` outlasts the call, and no Lua error leaves it.
        let call = || unsafe { ffi::lua_pcall(self.state, 0, 0, 1) };
        let deadline = self.shared.watchdog().deadline.clone();
        if let Err(stop) = reprise_guard::catch(|| deadline.apply(call)) {
            // Luau has seen nothing of it, and so still has the calls that led there.
            self.shared.note_error(|| lua.frames(), stop.to_string());
            // SAFETY: none of those calls is running any more.
            unsafe { reprise_abandon_calls(self.state, 0) };
        }
        self.shared.body.set(None);
        lua.truncate(0);
        if let Some(error) = self.shared.error.take() {
            return Err(error);
        }
        let message = "the scripts failed while handling an error";
        result.ok_or_else(|| LuaError { message: message.into(), frames: Vec::new(), is_cap: false })
    }
}

impl<E> Drop for Machine<E> {
    fn drop(&mut self) {
        self.shared.watchdog().release();
        // SAFETY: nothing borrows the state, and the watchdog no longer touches it.
        unsafe { ffi::lua_close(self.state) }
    }
}

impl Lua {
    /// Rises with the order in which tables, functions, buffers and threads were made.
    pub fn birth(&self, object: Value) -> u64 {
        let births = self.shared().births.borrow();
        let address = object.address().unwrap_or(0);
        births.spans.get(&(address / SPAN)).map_or(0, |span| span[address % SPAN / 16])
    }

    /// Starts the time cap afresh.
    pub fn limit_time(&self, seconds: u32) {
        self.shared().limit_time(Some(seconds));
    }
}

impl Shared {
    /// `None` if it is of another type, or is yet to be made.
    pub fn embedder<E: Embedder>(&self) -> Option<&E> {
        (self.embedder.get()?.as_ref() as &dyn Any).downcast_ref()
    }

    fn watchdog(&self) -> &Watchdog {
        self.watchdog.get().expect("the machine was made with one")
    }

    fn limit_time(&self, seconds: Option<u32>) {
        self.out_of_memory.set(false);
        self.watchdog().set_limit(seconds);
    }

    /// The cap that the running call has hit.
    fn broken_cap(&self) -> Option<String> {
        if self.out_of_memory.get() {
            return Some(MEMORY_SPENT.into());
        }
        self.watchdog().overrun().map(|seconds| format!("the scripts ran for more than {seconds} s at a stretch"))
    }

    fn note_error(&self, frames: impl FnOnce() -> Vec<Frame>, message: String) {
        let (mut error, cap) = (self.error.borrow_mut(), self.broken_cap());
        // A cap keeps firing on the way out; the first firing is the one that shows the culprit.
        if error.as_ref().is_none_or(|first| !first.is_cap) {
            *error = Some(LuaError { is_cap: cap.is_some(), message: cap.unwrap_or(message), frames: frames() });
        }
    }
}

/// The error handler of a protected call.
unsafe extern "C-unwind" fn note_uncaught(state: *mut lua_State) -> c_int {
    // SAFETY: Luau calls this with a thread of a machine that has been entered.
    let lua = unsafe { Lua::new(state) };
    let message = lua.shared().embedder.get().map(|embedder| embedder.describe_error(&lua, lua.arg(1)));
    lua.shared().note_error(|| lua.frames(), message.unwrap_or_default());
    0
}

unsafe extern "C-unwind" fn run_body(state: *mut lua_State) -> c_int {
    // SAFETY: Luau calls this with a thread of a machine that has been entered.
    let mut lua = unsafe { Lua::new(state) };
    if let Some(body) = lua.shared().body.take() {
        // SAFETY: `protect` lends the closure for this call, and it has been taken so that no other call gets it.
        unsafe { body.cast::<Body>().as_mut()(&mut lua) };
    }
    0
}

unsafe extern "C" fn allocate(shared: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: the machine gave its `Shared`, and Luau passes each block back with the size that it asked for.
    unsafe {
        let shared = &*shared.cast::<Shared>();
        let old = if block.is_null() { 0 } else { old };
        let total = (shared.memory.get() - old).saturating_add(new);
        if new > old && total > MAX_MEMORY {
            shared.out_of_memory.set(true);
            shared.watchdog().interrupt_now();
            return std::ptr::null_mut();
        }
        if new > old.max(LARGE) && shared.watchdog.get().is_some_and(|watchdog| watchdog.deadline.has_passed()) {
            return std::ptr::null_mut();
        }
        shared.memory.set(total);
        let layout = |size| Layout::from_size_align_unchecked(size, ALIGN);
        match (old, new) {
            (0, 0) => std::ptr::null_mut(),
            (0, _) => alloc::alloc(layout(new)).cast(),
            (_, 0) => {
                alloc::dealloc(block.cast(), layout(old));
                std::ptr::null_mut()
            }
            _ => alloc::realloc(block.cast(), layout(old), new).cast(),
        }
    }
}

unsafe extern "C-unwind" fn note_birth(
    state: *mut lua_State,
    block: *mut c_void,
    _: usize,
    _: usize,
    _: u8,
    tag: c_int,
    _: c_int,
) {
    if (ffi::LUA_TTABLE..=ffi::LUA_TBUFFER).contains(&tag) {
        // SAFETY: Luau calls this with a thread of a live machine, and no value is made here.
        let lua = unsafe { Lua::new(state) };
        let Births { spans, count } = &mut *lua.shared().births.borrow_mut();
        *count += 1;
        spans.entry(block.addr() / SPAN).or_insert_with(|| Box::new([0; _]))[block.addr() % SPAN / 16] = *count;
    }
}

/// Runs at every safe point once a cap is hit, so that `pcall` cannot swallow it.
unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector: c_int) {
    // SAFETY: Luau calls this with a thread of a machine that has been entered.
    let lua = unsafe { Lua::new(state) };
    let is_in_collector = collector >= 0;
    if !is_in_collector && let Some(cap) = lua.shared().broken_cap() {
        lua.shared().note_error(|| lua.frames(), String::new());
        lua.throw(&cap);
    }
}
