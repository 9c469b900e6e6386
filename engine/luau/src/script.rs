//! A compiled file in a machine, from whose function literals closures can be put together.

use std::ffi::{CString, c_int, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::rc::Rc;

use mlua_sys::{self as ffi, lua_State};
use reprise_outline::Outline;

use crate::anchors::Pinned;
use crate::function::{Code, Function, Slot};
use crate::source::Chunk;
use crate::stack::Lua;
use crate::table::{RawTable, Table};
use crate::value::{RawString, Str, Value};

unsafe extern "C-unwind" {
    fn reprise_proto_child(proto: NonNull<c_void>, index: c_int) -> NonNull<c_void>;
    fn reprise_proto_tag(proto: NonNull<c_void>, tag: usize);
    fn reprise_proto_upvalue_name(proto: NonNull<c_void>, index: c_int) -> Option<NonNull<RawString>>;
    fn reprise_closure(lua: *mut lua_State, proto: NonNull<c_void>, globals: NonNull<RawTable>) -> NonNull<c_void>;
    fn reprise_set_upvalue(lua: *mut lua_State, closure: NonNull<c_void>, index: c_int, value: &Value);
}

/// A loaded file. Its code lasts as long as the machine.
pub struct Script {
    /// It keeps every prototype alive.
    main: Pinned,
    outline: Rc<Outline>,
    /// By the number of the literal; `None` where the compiler found it unreachable.
    code: Vec<Option<Code>>,
}

/// Tags a loaded function and every one inside it. Returns their code.
fn tag_all(main: Function, tag: usize) -> Vec<Code> {
    let mut protos = Vec::from_iter(main.code().map(|code| code.proto));
    let mut all = Vec::new();
    while let Some(proto) = protos.pop() {
        // SAFETY: `main` keeps them all alive, and each index is one of a child.
        unsafe {
            reprise_proto_tag(proto, tag);
            let code = Code::of(proto);
            protos.extend((0..code.children).map(|index| reprise_proto_child(proto, index)));
            all.push(code);
        }
    }
    all
}

impl Script {
    /// Loads a chunk without running it. `globals` is a table, and `tag` is what its functions will tell of their file.
    pub fn load(lua: &mut Lua, name: &str, chunk: &Chunk, globals: Pinned, tag: usize) -> Self {
        let name = CString::new(format!("={name}").replace('\0', "")).expect("no NUL is left");
        let bytecode = chunk.bytecode();
        // SAFETY: the bytecode is the compiler's own, there is room for the function, and the globals are a table.
        unsafe {
            ffi::lua_rawcheckstack(lua.state, 2);
            if ffi::luau_load(lua.state, name.as_ptr(), bytecode.as_ptr().cast(), bytecode.len(), 0) != 0 {
                ffi::lua_error(lua.state);
            }
            // Set only now, the globals keep Luau from sharing one closure between evaluations of a literal.
            lua.push(globals.table(lua));
            ffi::lua_setfenv(lua.state, -2);
        }
        let function = lua.top().function().expect("a function was loaded");
        let main = Pinned::new(lua, function);
        lua.truncate(lua.height() - 1);
        let loaded = tag_all(function, tag);
        let captures = loaded.iter().map(|code| {
            // SAFETY: the prototype is alive and holds its names, and the shim checks the index.
            let names = (0..code.upvalues).filter_map(|index| unsafe { reprise_proto_upvalue_name(code.proto, index) });
            (code.literal(), names.map(|name| Str(name, PhantomData).bytes()))
        });
        let outline = chunk.outline(captures);
        let mut code = vec![None; outline.literals.len()];
        for literal in loaded {
            code[literal.literal()] = Some(literal);
        }
        Self { main, outline, code }
    }

    /// The function that runs the file's top level.
    pub fn main(&self) -> Pinned {
        self.main
    }

    /// Its functions and locals.
    pub fn outline(&self) -> &Rc<Outline> {
        &self.outline
    }

    /// The code of a literal, with proof that `lua` is this script's machine.
    fn code(&self, lua: &Lua, literal: usize) -> Option<Code> {
        self.main.get(lua).function().and(*self.code.get(literal)?)
    }

    /// A closure of a literal, to be completed by [`Self::set_slots`]. `None` if there is no such code.
    pub fn closure<'l>(&self, lua: &'l Lua, literal: usize, globals: Table<'l>) -> Option<Function<'l>> {
        let code = self.code(lua, literal)?;
        // Code that assigns a variable takes its slot for a cell, and a cell will do for any other too.
        let spare = lua.shared().spare_cell.get()?.get(lua, 0).raw();
        // SAFETY: the prototype is of this machine, each slot exists, and the shim applies the write barrier.
        unsafe {
            let closure = reprise_closure(lua.state, code.proto, globals.0);
            for index in 0..code.upvalues {
                reprise_set_upvalue(lua.state, closure, index, &spare);
            }
            Some(Function(closure, PhantomData))
        }
    }

    /// Gives a closure of this script its captured variables.
    ///
    /// # Panics
    /// If it is another script's, or a variable that is assigned gets no cell.
    pub fn set_slots<'l>(&self, lua: &'l Lua, closure: Function<'l>, slots: impl Iterator<Item = Slot<'l>>) {
        let is_own = |code: &Code| self.code(lua, code.literal()).is_some_and(|own| own.proto == code.proto);
        let code = closure.code().filter(is_own).expect("the closure is of this script");
        let variables = &self.outline.literals[code.literal()].slots;
        assert_eq!(variables.len(), code.upvalues as usize, "the outline has every slot");
        for (index, (variable, slot)) in (0..).zip(variables.iter().zip(slots)) {
            let is_assigned = self.outline.variables[*variable as usize].assigned;
            assert!(!is_assigned || matches!(slot, Slot::Cell(_)), "a variable that is assigned needs a cell");
            // SAFETY: the slot exists and gets what its code expects, and the shim applies the write barrier.
            unsafe { reprise_set_upvalue(lua.state, closure.0, index, &slot.raw()) }
        }
    }
}
