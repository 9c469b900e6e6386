//! Functions, and the variables that they have captured.

use std::ffi::{c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use mlua_sys::{self as ffi, lua_State};

use crate::stack::Lua;
use crate::value::{Borrowed, Value};

/// Luau's tag for a cell.
const CELL: i32 = 15;

/// A function literal, compiled. Matches `Code` in `native/objects.cpp`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Code {
    pub(crate) proto: NonNull<c_void>,
    /// What [`crate::Script::load`] was given for its file.
    pub tag: usize,
    literal: c_int,
    pub(crate) upvalues: c_int,
    arity: c_int,
    pub(crate) children: c_int,
}

unsafe extern "C-unwind" {
    fn reprise_describe(proto: NonNull<c_void>, code: *mut Code);
    fn reprise_proto(closure: NonNull<c_void>) -> Option<NonNull<c_void>>;
    fn reprise_upvalue(closure: NonNull<c_void>, index: c_int) -> Option<NonNull<Value<'static>>>;
    fn reprise_cell(lua: *mut lua_State) -> NonNull<c_void>;
    fn reprise_set_cell(lua: *mut lua_State, cell: NonNull<c_void>, value: &Value);
}

/// A Lua or native function.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'l>(pub(crate) NonNull<c_void>, pub(crate) Borrowed<'l>);

/// A captured variable that is assigned somewhere. Closures that share the variable share the cell.
#[derive(Clone, Copy)]
pub struct Cell<'l>(NonNull<c_void>, Borrowed<'l>);

/// What a closure holds for a captured variable.
#[derive(Clone, Copy)]
pub enum Slot<'l> {
    /// The value itself, of a variable that is never assigned.
    Value(Value<'l>),
    /// A cell, which no script can see.
    Cell(Cell<'l>),
}

impl Code {
    /// # Safety
    /// `proto` must be alive.
    #[inline]
    pub(crate) unsafe fn of(proto: NonNull<c_void>) -> Self {
        let mut code = std::mem::MaybeUninit::uninit();
        // SAFETY: the shim fills every field.
        unsafe {
            reprise_describe(proto, code.as_mut_ptr());
            code.assume_init()
        }
    }

    /// The compiler's number for this function literal in its file.
    pub fn literal(&self) -> usize {
        self.literal as usize
    }

    /// How many arguments it can see.
    pub fn arity(&self) -> usize {
        self.arity as usize
    }
}

impl<'l> Function<'l> {
    /// `None` for a native function.
    #[inline]
    pub fn code(self) -> Option<Code> {
        // SAFETY: the closure is alive, and so is its prototype.
        unsafe { reprise_proto(self.0).map(|proto| Code::of(proto)) }
    }

    /// What it has captured.
    pub fn slots(self) -> impl Iterator<Item = Slot<'l>> {
        // SAFETY: the closure is alive, and the shim checks the index.
        (0..).map_while(move |index| unsafe { reprise_upvalue(self.0, index).map(|slot| Slot::of(slot.read())) })
    }
}

impl<'l> Cell<'l> {
    /// What the variable holds.
    pub fn get(self) -> Value<'l> {
        // SAFETY: at offset 8, a live cell points to its value.
        unsafe { self.0.byte_add(8).cast::<*const Value>().read().read() }
    }

    /// Assigns the variable.
    pub fn set(self, lua: &'l Lua, value: Value<'l>) {
        // SAFETY: both are alive, and the shim applies the write barrier.
        unsafe { reprise_set_cell(lua.state, self.0, &value) }
    }
}

impl<'l> Slot<'l> {
    #[inline]
    pub(crate) fn of(raw: Value<'l>) -> Self {
        if raw.tag == CELL { Self::Cell(Cell(raw.pointer(), PhantomData)) } else { Self::Value(raw) }
    }

    /// It in Luau's layout, which must not leave this crate.
    #[inline]
    pub(crate) fn raw(self) -> Value<'l> {
        match self {
            Self::Value(value) => value,
            Self::Cell(cell) => Value::object(CELL, cell.0),
        }
    }

    /// The value, or `nil` for a cell.
    #[inline]
    pub fn value(self) -> Value<'l> {
        if let Self::Value(value) = self { value } else { Value::NIL }
    }

    /// As [`Value::address`].
    #[inline]
    pub fn address(self) -> Option<usize> {
        self.raw().address()
    }
}

impl Lua {
    /// Compiles a function, and those inside it, to machine code where Luau can.
    pub fn compile_native(&self, function: Function) {
        self.push(function);
        // SAFETY: a Lua function is on the stack, and the machine has a code generator if there can be one.
        unsafe {
            if function.code().is_some() && ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_compile(self.state, -1);
            }
            ffi::lua_pop(self.state, 1);
        }
    }

    /// A cell that holds `nil`.
    pub fn cell(&self) -> Cell<'_> {
        // SAFETY: the state is live.
        Cell(unsafe { reprise_cell(self.state) }, PhantomData)
    }
}
