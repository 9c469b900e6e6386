//! One Luau VM: its memory cap, its time cap, and the order in which its objects were made.

use std::alloc::{self, Layout};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::rc::Rc;
use std::sync::Arc;

use reprise_luau::ffi::{self, lua_State};
use rustc_hash::FxHashMap;

use super::watchdog::Leash;
use super::{Frame, Lua, Pinned, Trouble, Value};
use crate::host::Host;

pub const MEMORY_SPENT: &str = "the scripts use more than 1 GiB of memory";
pub const MAX_MEMORY: usize = 1 << 30;
const ALIGN: usize = 16;
/// Once the time is up, no larger block is given. Making long strings and tables needs no call or loop to be stopped at.
const LARGE: usize = 1 << 16;
/// Creation numbers are kept for spans of this many bytes, one for each 16, which is the smallest object.
const SPAN: usize = 1 << 14;

unsafe extern "C-unwind" {
    fn reprise_forbid_weak_tables(lua: *mut lua_State);
}

#[derive(Default)]
struct Births {
    spans: FxHashMap<usize, Box<[u64; SPAN / 16]>>,
    count: u64,
}

/// What every thread of a machine can reach.
#[derive(Default)]
pub(super) struct Shared {
    pub host: OnceCell<Host>,
    pub leash: OnceCell<Arc<Leash>>,
    /// What stopped the running call, with the stack as it was then.
    pub trouble: RefCell<Option<Trouble>>,
    /// The two native functions of a protected call, made once so that entering it needs no memory.
    pub entries: OnceCell<[Pinned; 2]>,
    memory: Cell<usize>,
    out_of_memory: Cell<bool>,
    births: RefCell<Births>,
}

/// Owns a VM.
pub struct Machine {
    lua: Lua,
    shared: Rc<Shared>,
}

impl Machine {
    /// A VM with Luau's libraries in its globals.
    pub fn new() -> Self {
        reprise_luau::link();
        let shared = Rc::<Shared>::default();
        let pointer = Rc::as_ptr(&shared).cast_mut().cast::<c_void>();
        // SAFETY: `shared` outlives the state, which `drop` closes, and a new state has memory to spare.
        let state = unsafe {
            let state = ffi::lua_newstate(allocate, pointer);
            let callbacks = ffi::lua_callbacks(state);
            (*callbacks).userdata = pointer;
            (*callbacks).onallocate = Some(note_birth);
            shared.leash.get_or_init(|| Leash::new(&raw mut (*callbacks).interrupt, interrupt));
            reprise_forbid_weak_tables(state);
            if ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_create(state);
            }
            ffi::luaL_openlibs(state);
            ffi::lua_settop(state, 0);
            state
        };
        Self { lua: Lua { state }, shared }
    }

    /// Gives the bindings their host.
    pub fn adopt(&mut self, make: impl FnOnce(&Lua) -> Host) {
        self.shared.host.get_or_init(|| make(&self.lua));
    }

    pub fn host(&self) -> &Host {
        self.shared.host.get().expect("the machine has adopted a host")
    }

    /// The main thread, and the host.
    pub fn parts(&mut self) -> (&mut Lua, &Host) {
        (&mut self.lua, self.shared.host.get().expect("the machine has adopted a host"))
    }

    /// The bytes that Lua holds.
    pub fn memory(&self) -> usize {
        self.shared.memory.get()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.shared.leash.get().inspect(|leash| leash.release());
        // SAFETY: nothing borrows the state, and the watchdog no longer touches it.
        unsafe { ffi::lua_close(self.lua.state) }
    }
}

impl Lua {
    #[inline]
    pub(super) fn shared<'a>(&self) -> &'a Shared {
        // SAFETY: the machine set the pointer and outlives every `Lua`; callers keep it no longer than their call.
        unsafe { &*(*ffi::lua_callbacks(self.state)).userdata.cast() }
    }

    /// Rises with the order in which tables, functions, buffers and threads were made.
    pub fn birth(&self, object: Value) -> u64 {
        let (births, address) = (self.shared().births.borrow(), object.address().unwrap_or(0));
        births.spans.get(&(address / SPAN)).map_or(0, |span| span[address % SPAN / 16])
    }

    /// Starts the time cap afresh, or lifts it.
    pub fn limit_time(&self, seconds: Option<u32>) {
        self.shared().out_of_memory.set(false);
        self.shared().leash.get().inspect(|leash| leash.set(seconds));
    }
}

impl Shared {
    /// The cap that the running call has hit.
    fn broken_cap(&self) -> Option<String> {
        if self.out_of_memory.get() {
            return Some(MEMORY_SPENT.into());
        }
        self.leash.get()?.overrun().map(|seconds| format!("the scripts ran for more than {seconds} s at a stretch"))
    }

    pub(super) fn note_trouble(&self, frames: impl FnOnce() -> Vec<Frame>, message: String) {
        let (mut trouble, cap) = (self.trouble.borrow_mut(), self.broken_cap());
        // A cap keeps firing on the way out; the first firing is the one that shows the culprit.
        if trouble.as_ref().is_none_or(|first| !first.is_cap) {
            *trouble = Some(Trouble { is_cap: cap.is_some(), message: cap.unwrap_or(message), frames: frames() });
        }
    }
}

unsafe extern "C" fn allocate(shared: *mut c_void, block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    // SAFETY: the machine gave its `Shared`, and Luau passes each block back with the size that it asked for.
    unsafe {
        let shared = &*shared.cast::<Shared>();
        let old = if block.is_null() { 0 } else { old };
        let total = (shared.memory.get() - old).saturating_add(new);
        if new > old && total > MAX_MEMORY {
            shared.out_of_memory.set(true);
            shared.leash.get().inspect(|leash| leash.pull());
            return std::ptr::null_mut();
        }
        if new > old.max(LARGE) && shared.leash.get().is_some_and(|leash| leash.deadline.has_passed()) {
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
        let Births { spans, count } = &mut *Lua { state }.shared().births.borrow_mut();
        *count += 1;
        spans.entry(block.addr() / SPAN).or_insert_with(|| Box::new([0; _]))[block.addr() % SPAN / 16] = *count;
    }
}

/// Runs at every safe point once a cap is hit, so that `pcall` cannot swallow it.
unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector: c_int) {
    let lua = Lua { state };
    if let Some(cap) = lua.shared().broken_cap().filter(|_| collector < 0) {
        lua.shared().note_trouble(|| lua.frames(), String::new());
        lua.throw(&cap);
    }
}
