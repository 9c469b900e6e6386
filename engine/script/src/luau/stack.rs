//! A Lua thread's stack: arguments, results, calls and errors.

use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use reprise_guard::check_deadline;
use reprise_luau::ffi::{self, lua_State};
use reprise_packages::Problem;

use super::value::RawString;
use super::{Buffer, Function, Pinned, Str, Table, Value};
use crate::host::Host;

/// A traceback keeps this many calls from each end of the stack.
const FRAMES_KEPT: c_int = 24;

unsafe extern "C-unwind" {
    fn reprise_push(lua: *mut lua_State, value: &Value);
    fn reprise_abandon_calls(lua: *mut lua_State, height: c_int);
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
    pub(super) state: *mut lua_State,
}

/// How many results a binding has pushed, or why it refuses.
pub type Outcome = Result<usize, Problem>;

/// A function that Lua can call. It must be a function item or a closure that captures nothing.
pub trait Binding: Fn(&mut Lua, &Host) -> Outcome + Copy + 'static {}
impl<F: Fn(&mut Lua, &Host) -> Outcome + Copy + 'static> Binding for F {}

/// A call of a Lua function that has not returned.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What [`Lua::load`] was given for its file.
    pub tag: usize,
    pub line: u32,
    pub function: Option<String>,
}

/// An error that nothing caught.
#[derive(Debug)]
pub struct Trouble {
    pub message: String,
    /// The innermost first.
    pub frames: Vec<Frame>,
    /// Whether it is the cap on time or memory, which another machine might not hit.
    pub is_cap: bool,
}

unsafe extern "C-unwind" fn enter<F: Binding>(state: *mut lua_State) -> c_int {
    const { assert!(size_of::<F>() == 0) };
    // SAFETY: `F` has no size, so any value of it is the value.
    let binding: F = unsafe { std::mem::zeroed() };
    let mut lua = Lua { state };
    let host = lua.shared().host.get().expect("bindings run only once there is a host");
    match binding(&mut lua, host) {
        Ok(results) => results as c_int,
        Err(problem) => lua.throw(&host.raise(&lua, problem)),
    }
}

unsafe extern "C-unwind" fn catch(state: *mut lua_State) -> c_int {
    let lua = Lua { state };
    lua.shared().note_trouble(|| lua.frames(), crate::describe::thrown(&lua, lua.arg(1)));
    0
}

type Body<'a> = &'a mut dyn FnMut(&mut Lua);

unsafe extern "C-unwind" fn run_body(state: *mut lua_State) -> c_int {
    let mut lua = Lua { state };
    let body = lua.arg(1).pointer::<Body>();
    // SAFETY: `protect` passed a pointer to a closure that it lends for this call.
    unsafe { (*body.as_ptr())(&mut lua) };
    0
}

impl Lua {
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

    #[inline]
    pub fn top(&self) -> Value<'_> {
        self.arg(self.height())
    }

    #[inline]
    pub fn push<'l>(&'l self, value: impl Into<Value<'l>>) {
        // SAFETY: the shim makes room.
        unsafe { reprise_push(self.state, &value.into()) }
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

    /// Runs `body` on an empty stack of the main thread, which must be in no call. Catches any Lua error or panic in it.
    pub fn protect<T>(&mut self, body: impl FnOnce(&mut Lua) -> T) -> Result<T, Trouble> {
        let (mut body, mut result, height) = (Some(body), None, self.height());
        let mut run = |lua: &mut Lua| {
            lua.truncate(0);
            result = body.take().map(|body| body(lua));
        };
        let mut run: Body = &mut run;
        let make_entries = || [catch, run_body].map(|entry| Pinned::new(self, self.native(entry)));
        for entry in self.shared().entries.get_or_init(make_entries) {
            self.push(entry.get(self));
        }
        self.push(Value::secret((&raw mut run).expose_provenance() as u64));
        let (state, deadline) = (self.state, self.shared().leash.get().map(|leash| leash.deadline.clone()));
        // SAFETY: the function and its argument are on the stack, `run` outlasts the call, and no Lua error leaves a protected call.
        let call = || unsafe { ffi::lua_pcall(state, 1, 0, height as c_int + 1) };
        if let Err(stop) = reprise_guard::catch(|| deadline.unwrap_or_default().apply(call)) {
            // Luau has seen nothing of it, and so still has the calls that led there.
            self.shared().note_trouble(|| self.frames(), stop.to_string());
            // SAFETY: none of those calls is running any more.
            unsafe { reprise_abandon_calls(state, height as c_int) };
        }
        self.truncate(height);
        let unknown = || Trouble {
            message: "the scripts failed while handling an error".into(),
            frames: Vec::new(),
            is_cap: false,
        };
        self.shared().trouble.take().map_or_else(|| result.ok_or_else(unknown), Err)
    }

    /// Raises a Lua error.
    pub fn throw(&self, message: &str) -> ! {
        self.push(self.str(message));
        // SAFETY: the error is on the stack, and Rust frames are unwound like any others.
        unsafe { ffi::lua_error(self.state) }
    }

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

    pub fn binding<F: Binding>(&self, _: F) -> Function<'_> {
        self.native(enter::<F>)
    }

    fn native(&self, function: ffi::lua_CFunction) -> Function<'_> {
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
