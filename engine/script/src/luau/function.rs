//! Functions: their code, their captured variables, and how to make a closure from parts.

use std::ffi::{CString, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use reprise_luau::ffi::{self, lua_State};

use super::table::RawTable;
use super::value::RawString;
use super::{Lua, Seen, Str, Table, Value};

/// Matches `Code` in `luau/native/objects.cpp`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Code {
    proto: NonNull<c_void>,
    /// What [`Lua::load`] was given for its file.
    pub tag: usize,
    literal: c_int,
    upvalues: c_int,
    arity: c_int,
    children: c_int,
}

unsafe extern "C-unwind" {
    fn reprise_describe(proto: NonNull<c_void>, code: *mut Code);
    fn reprise_proto(closure: NonNull<c_void>) -> Option<NonNull<c_void>>;
    fn reprise_proto_child(proto: NonNull<c_void>, index: c_int) -> NonNull<c_void>;
    fn reprise_proto_tag(proto: NonNull<c_void>, tag: usize);
    fn reprise_proto_upvalue_name(proto: NonNull<c_void>, index: c_int) -> Option<NonNull<RawString>>;
    fn reprise_closure(lua: *mut lua_State, proto: NonNull<c_void>, globals: NonNull<RawTable>) -> NonNull<c_void>;
    fn reprise_upvalue(closure: NonNull<c_void>, index: c_int) -> Option<NonNull<Value<'static>>>;
    fn reprise_set_upvalue(lua: *mut lua_State, closure: NonNull<c_void>, index: c_int, value: &Value);
    fn reprise_cell(lua: *mut lua_State) -> NonNull<c_void>;
    fn reprise_set_cell(lua: *mut lua_State, cell: NonNull<c_void>, value: &Value);
}

/// A Lua or native function.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'l>(pub(super) NonNull<c_void>, pub(super) PhantomData<&'l ()>);

/// A captured variable that is assigned somewhere. Closures that share the variable share the cell.
#[derive(Clone, Copy)]
pub struct Cell<'l>(pub(super) NonNull<c_void>, pub(super) PhantomData<&'l ()>);

impl Code {
    /// # Safety
    /// `proto` must be of a chunk that [`Lua::load`] has loaded, which keeps it for the life of the machine.
    #[inline]
    unsafe fn of(proto: NonNull<c_void>) -> Self {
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

    /// The names of the variables that it captures, in the order of a closure's slots.
    pub fn captured<'l>(self, _: &'l Lua) -> impl Iterator<Item = Str<'l>> {
        // SAFETY: the prototype lasts as long as the machine, and holds its names.
        (0..self.upvalues)
            .filter_map(move |index| unsafe { reprise_proto_upvalue_name(self.proto, index) })
            .map(|name| Str(name, PhantomData))
    }
}

impl<'l> Function<'l> {
    /// `None` for a native function.
    #[inline]
    pub fn code(self) -> Option<Code> {
        // SAFETY: the closure is alive, and all Lua code comes through `Lua::load`.
        unsafe { reprise_proto(self.0).map(|proto| Code::of(proto)) }
    }

    /// Each slot holds a cell or, for a variable that is never assigned, the value itself.
    pub fn slots(self) -> impl Iterator<Item = Value<'l>> {
        // SAFETY: the closure is alive, and the shim checks the index.
        (0..).map_while(move |index| unsafe { reprise_upvalue(self.0, index).map(|slot| slot.read()) })
    }

    /// Fills a slot of a closure from [`Lua::closure`]. The slot of a variable that is assigned must get a cell.
    pub fn set_slot(self, lua: &'l Lua, index: usize, value: Value<'l>) {
        assert!(self.code().is_some_and(|code| index < code.upvalues as usize));
        // SAFETY: the slot exists, and the shim applies the write barrier.
        unsafe { reprise_set_upvalue(lua.state, self.0, index as c_int, &value) }
    }
}

impl<'l> Cell<'l> {
    pub fn get(self) -> Value<'l> {
        // SAFETY: at offset 8, a live cell points to its value.
        unsafe { self.0.byte_add(8).cast::<*const Value>().read().read() }
    }

    pub fn set(self, lua: &'l Lua, value: Value<'l>) {
        assert!(!matches!(value.see(), Seen::Cell(_)));
        // SAFETY: both are alive, and the shim applies the write barrier.
        unsafe { reprise_set_cell(lua.state, self.0, &value) }
    }
}

impl Lua {
    /// Loads what [`super::compile`] made and pushes its main function, whose globals are the table on top of the stack.
    /// Returns the code of each function in it, the main one first. They last as long as the machine.
    pub fn load(&mut self, name: &str, bytecode: &[u8], tag: usize) -> Vec<Code> {
        let name = CString::new(format!("={name}").replace('\0', "")).expect("no NUL is left");
        // SAFETY: the bytecode is the compiler's own, and the reference keeps every prototype alive.
        unsafe {
            if ffi::luau_load(self.state, name.as_ptr(), bytecode.as_ptr().cast(), bytecode.len(), 0) != 0 {
                ffi::lua_error(self.state);
            }
            ffi::lua_ref(self.state, -1);
            // Set only now, the globals keep Luau from sharing one closure between evaluations of a literal.
            ffi::lua_insert(self.state, -2);
            ffi::lua_setfenv(self.state, -2);
            let mut protos: Vec<_> = self.top().function().and_then(|main| reprise_proto(main.0)).into_iter().collect();
            let mut all = Vec::new();
            while let Some(proto) = protos.pop() {
                reprise_proto_tag(proto, tag);
                let code = Code::of(proto);
                protos.extend((0..code.children).map(|index| reprise_proto_child(proto, index)));
                all.push(code);
            }
            all
        }
    }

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

    /// A closure of code that this machine loaded, with every slot `nil`.
    pub fn closure<'l>(&'l self, code: Code, globals: Table<'l>) -> Function<'l> {
        // SAFETY: the prototype lasts as long as the machine.
        Function(unsafe { reprise_closure(self.state, code.proto, globals.0) }, PhantomData)
    }

    /// A cell that holds `nil`.
    pub fn cell(&self) -> Cell<'_> {
        // SAFETY: the state is live.
        Cell(unsafe { reprise_cell(self.state) }, PhantomData)
    }
}
