//! A Lua thread's stack: arguments, results, calls and errors.

use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use mlua_sys::{self as ffi, lua_State};
use reprise_guard::check_deadline;
use reprise_packages::Problem;

use crate::function::Function;
use crate::machine::{Embedder, Shared};
use crate::table::Table;
use crate::value::{Buffer, RawString, Str, Value};

/// A traceback keeps this many calls from each end of the stack.
const FRAMES_KEPT: c_int = 24;

unsafe extern "C-unwind" {
    fn reprise_push(lua: *mut lua_State, value: &Value);
    fn reprise_try_call(lua: *mut lua_State, arguments: c_int) -> c_int;
    fn reprise_rethrow(lua: *mut lua_State, status: c_int) -> !;
    fn reprise_dead_thread(lua: *mut lua_State) -> NonNull<c_void>;
    fn reprise_native_copy(lua: *mut lua_State, original: NonNull<c_void>) -> NonNull<c_void>;
    fn reprise_collect_step(lua: *mut lua_State);
    fn reprise_string(lua: *mut lua_State, bytes: *const u8, length: usize) -> NonNull<RawString>;
    fn reprise_buffer(lua: *mut lua_State, length: usize) -> NonNull<c_void>;
    fn reprise_native(lua: *mut lua_State, function: ffi::lua_CFunction) -> NonNull<c_void>;
    fn reprise_caller(lua: *mut lua_State, mask: usize) -> usize;
    fn reprise_frame_tag(lua: *mut lua_State, level: c_int) -> usize;
}

/// A thread of a machine.
pub struct Lua {
    pub(crate) state: *mut lua_State,
    shared: NonNull<Shared>,
}

/// How many results a binding has pushed, or why it refuses.
pub type Outcome = Result<usize, Problem>;

/// A function that Lua can call. It must be a function item or a closure that captures nothing.
pub trait Binding<E>: Fn(&mut Lua, &E) -> Outcome + Copy + 'static {}
impl<E, F: Fn(&mut Lua, &E) -> Outcome + Copy + 'static> Binding<E> for F {}

/// A call of a Lua function that has not returned.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What [`crate::Script::load`] was given for its file.
    pub tag: usize,
    /// The line that it has got to.
    pub line: u32,
    /// Its name, if it has one.
    pub function: Option<String>,
}

unsafe extern "C-unwind" fn call_binding<E: Embedder, F: Binding<E>>(state: *mut lua_State) -> c_int {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: `F` has no size and `Lua::binding` was given one, so any value of it is a copy of that. Luau calls this
    // with a thread of the machine that has been entered, whose embedder `Lua::binding` has found to be an `E`.
    let (binding, mut lua, embedder) = unsafe {
        let lua = Lua::new(state);
        let embedder = lua.shared.as_ref().embedder.get().unwrap_unchecked();
        (std::mem::zeroed::<F>(), lua, &*std::ptr::from_ref(embedder.as_ref()).cast::<E>())
    };
    match binding(&mut lua, embedder) {
        Ok(results) => {
            assert!(results <= lua.height(), "a binding's results are on the stack");
            results as c_int
        }
        Err(problem) => lua.throw(&embedder.raise(&lua, problem)),
    }
}

impl Lua {
    /// # Safety
    /// `state` must be a thread of a machine that outlives the result, and this thread must be in no other machine.
    #[inline]
    pub(crate) unsafe fn new(state: *mut lua_State) -> Self {
        // SAFETY: the machine has set the pointer.
        Self { state, shared: unsafe { NonNull::new_unchecked((*ffi::lua_callbacks(state)).userdata.cast()) } }
    }

    #[inline]
    pub(crate) fn shared(&self) -> &Shared {
        // SAFETY: the machine outlives every `Lua`.
        unsafe { self.shared.as_ref() }
    }

    /// The start and the end of the running function's part of the stack.
    #[inline]
    fn extent(&self) -> (*const Value<'_>, *const Value<'_>) {
        let fields = self.state.cast::<*const Value>();
        // SAFETY: `top` and `base` are the second and third words of a state.
        unsafe { (*fields.add(2), *fields.add(1)) }
    }

    /// How many values are on the stack; on entry to a binding, how many arguments it has.
    #[inline]
    pub fn height(&self) -> usize {
        let (base, top) = self.extent();
        (top.addr() - base.addr()) / size_of::<Value>()
    }

    /// The value at that place of the stack, from 1, or `nil`.
    #[inline]
    pub fn arg(&self, place: usize) -> Value<'_> {
        // SAFETY: the place is within the stack.
        if (1..=self.height()).contains(&place) { unsafe { *self.extent().0.add(place - 1) } } else { Value::NIL }
    }

    /// The value on top of the stack.
    #[inline]
    pub fn top(&self) -> Value<'_> {
        self.arg(self.height())
    }

    /// Pushes a value.
    #[inline]
    pub fn push<'l>(&'l self, value: impl Into<Value<'l>>) {
        // SAFETY: the shim makes room.
        unsafe { reprise_push(self.state, &value.into()) }
    }

    /// Pushes each.
    #[inline]
    pub fn push_all<'l>(&'l self, values: impl IntoIterator<Item = Value<'l>>) {
        for value in values {
            self.push(value);
        }
    }

    /// Pushes a binding's one result.
    #[inline]
    pub fn give<'l>(&'l self, value: impl Into<Value<'l>>) -> Outcome {
        self.push(value);
        Ok(1)
    }

    /// Pops down to that height.
    #[inline]
    pub fn truncate(&self, height: usize) {
        // SAFETY: the stack only shrinks, and a popped value stays alive until the next collection.
        unsafe { ffi::lua_settop(self.state, height.min(self.height()) as c_int) }
    }

    /// Calls the function that lies under that many arguments, and leaves that many results, or all.
    #[inline]
    pub fn call(&mut self, arguments: usize, results: Option<usize>) {
        assert!(arguments < self.height() && results.is_none_or(|results| results <= 3));
        // A native function never looks for the interrupt.
        check_deadline();
        // SAFETY: the values are there, and there is room for the results.
        unsafe {
            if results.is_some_and(|results| results > 1) {
                ffi::lua_rawcheckstack(self.state, 3);
            }
            ffi::lua_call(self.state, arguments as c_int, results.map_or(ffi::LUA_MULTRET, |results| results as c_int));
        }
    }

    /// Calls a function for no results. If it raises an error, `undo` runs, and the error goes on with its traceback.
    /// The stack that `undo` sees is that of the call which failed.
    #[inline]
    pub fn call_or_undo(&mut self, arguments: usize, undo: impl FnOnce(&Lua)) {
        assert!(arguments < self.height());
        check_deadline();
        // SAFETY: the values are there.
        let status = unsafe { reprise_try_call(self.state, arguments as c_int) };
        if status != ffi::LUA_OK {
            let error = self.top();
            undo(self);
            self.push(error);
            // SAFETY: the error is on top of the stack, as it was when it was thrown.
            unsafe { reprise_rethrow(self.state, status) }
        }
    }

    /// Lets the collector catch up with what bindings have made.
    #[inline]
    pub fn collect_step(&mut self) {
        // SAFETY: no value is borrowed.
        unsafe { reprise_collect_step(self.state) }
    }

    /// Raises a Lua error.
    pub fn throw(&self, message: &str) -> ! {
        self.push(self.str(message));
        // SAFETY: the error is on the stack, and Rust frames are unwound like any others.
        unsafe { ffi::lua_error(self.state) }
    }

    /// A string.
    #[inline]
    pub fn str(&self, bytes: impl AsRef<[u8]>) -> Str<'_> {
        // SAFETY: the bytes are valid, and are copied.
        Str(unsafe { reprise_string(self.state, bytes.as_ref().as_ptr(), bytes.as_ref().len()) }, PhantomData)
    }

    /// A buffer of zeros.
    pub fn buffer(&self, length: usize) -> Buffer<'_> {
        // SAFETY: the state is live; a size that is too large throws.
        Buffer(unsafe { reprise_buffer(self.state, length) }, PhantomData)
    }

    /// A coroutine that has finished.
    pub fn finished_thread(&self) -> Value<'_> {
        // SAFETY: the state is live.
        Value::object(ffi::LUA_TTHREAD, unsafe { reprise_dead_thread(self.state) })
    }

    /// A native function that does what another does, but is not equal to it.
    pub fn copy_native<'l>(&'l self, original: Function<'l>) -> Function<'l> {
        assert!(original.code().is_none());
        // SAFETY: it is a live native closure.
        Function(unsafe { reprise_native_copy(self.state, original.0) }, PhantomData)
    }

    /// A function that calls a binding.
    ///
    /// # Panics
    /// If the machine's embedder is no `E`.
    pub fn binding<E: Embedder, F: Binding<E>>(&self, _: F) -> Function<'_> {
        assert!(self.shared().embedder::<E>().is_some(), "the binding is for another embedder");
        self.native(call_binding::<E, F>)
    }

    pub(crate) fn native(&self, function: ffi::lua_CFunction) -> Function<'_> {
        // SAFETY: the state is live.
        Function(unsafe { reprise_native(self.state, function) }, PhantomData)
    }

    /// The machine's own globals.
    pub fn globals(&self) -> Table<'_> {
        // SAFETY: there is room for one value.
        unsafe {
            ffi::lua_rawcheckstack(self.state, 1);
            ffi::lua_pushvalue(self.state, ffi::LUA_GLOBALSINDEX);
        }
        let globals = self.top().table().expect("the globals are a table");
        self.truncate(self.height() - 1);
        globals
    }

    /// Sets the table from which code that is loaded next takes its built-ins.
    pub fn set_globals(&self, globals: Table) {
        self.push(globals);
        // SAFETY: a table is on the stack.
        unsafe { ffi::lua_replace(self.state, ffi::LUA_GLOBALSINDEX) }
    }

    /// Pushes a value as `tostring` shows it, which may call `__tostring`.
    pub fn push_shown(&mut self, place: usize) {
        assert!((1..=self.height()).contains(&place));
        // SAFETY: the place is within the stack, and there is room for the work.
        unsafe {
            ffi::lua_rawcheckstack(self.state, 4);
            ffi::luaL_tolstring_(self.state, place as c_int, std::ptr::null_mut());
        }
    }

    /// The tag of the innermost running function whose tag has a bit of `mask`, or 0.
    #[inline]
    pub fn caller(&self, mask: usize) -> usize {
        // SAFETY: the state is live.
        unsafe { reprise_caller(self.state, mask) }
    }

    /// The running Lua functions, the innermost first. The middle of a deep stack is left out.
    pub fn frames(&self) -> Vec<Frame> {
        // SAFETY: each level is within the stack, and the name lasts as long as its function.
        unsafe {
            let depth = ffi::lua_stackdepth(self.state);
            let levels = (0..depth.min(FRAMES_KEPT)).chain((depth - FRAMES_KEPT).max(FRAMES_KEPT)..depth);
            let frames = levels.map(|level| {
                let mut about: ffi::lua_Debug = std::mem::zeroed();
                ffi::lua_getinfo(self.state, level, c"ln".as_ptr(), &mut about);
                let function =
                    (!about.name.is_null()).then(|| CStr::from_ptr(about.name).to_string_lossy().into_owned());
                Frame { tag: reprise_frame_tag(self.state, level), line: about.currentline.max(0) as u32, function }
            });
            frames.filter(|frame| frame.tag != 0).collect()
        }
    }
}
