//! Luau's parser and compiler.

use std::ffi::c_void;

/// What an [`Event`] tells of. Matches `native/syntax.cpp`, which makes them.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
#[expect(dead_code)]
pub(super) enum What {
    /// A function literal begins. The text is its label, the mark its first statement, the local its `self`.
    Enter,
    /// It ends.
    Leave,
    /// A local is read. The mark is how many functions enclose its declaration.
    Read,
    /// A local is assigned, with the same mark.
    Write,
    /// A local is declared. The span is its first value, and the mark the end of the statement.
    Declare,
    /// The same, for one that must stay unassigned.
    DeclareAlias,
    /// The span is what a generic `for` loops over.
    Loop,
    /// The span is a call of `next` that only asks whether a table is empty.
    Emptiness,
    /// A string is handed to a global function, a method or the field `sprite`. The text is that, a space, and the string.
    Mention,
    /// The text is a field that is accessed, or a string.
    Word,
    /// A global is read.
    Global,
    /// A global is assigned.
    SetGlobal,
    /// The text is `global.field`, which is read.
    Member,
    /// The text is a name whose value is tested, and so may well be nil.
    Probe,
    /// The span is an operand that is most likely a vector.
    LikelyVector,
    /// The span is a parameter that is most likely a number.
    LikelyNumber,
}

/// One thing found in a source file. Positions are byte offsets.
#[repr(C)]
pub(super) struct Event {
    pub what: What,
    pub start: u32,
    pub end: u32,
    pub mark: u32,
    pub line: u32,
    /// Tells one local from another, or 0.
    pub local: usize,
    text: *const u8,
    length: usize,
}

impl Event {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(if self.length == 0 {
            &[]
        } else {
            // SAFETY: the walker's text lasts for as long as it lends the event.
            unsafe { std::slice::from_raw_parts(self.text, self.length) }
        })
    }
}

#[expect(improper_ctypes, reason = "the shim only hands `Compiled` back")]
unsafe extern "C-unwind" {
    fn reprise_walk_syntax(
        source: *const u8,
        length: usize,
        listener: extern "C-unwind" fn(*mut c_void, &Event),
        context: *mut c_void,
    );
    fn reprise_compile(
        source: *const u8,
        length: usize,
        prefix: *const u8,
        prefix_length: usize,
        receiver: extern "C" fn(&mut Compiled, u32, *const u8, usize),
        compiled: &mut Compiled,
    );
}

/// Tells `listener` of the source from top to bottom, or of nothing if it does not parse.
pub(super) fn walk_syntax<F: FnMut(&Event)>(source: &str, mut listener: F) {
    extern "C-unwind" fn relay<F: FnMut(&Event)>(listener: *mut c_void, event: &Event) {
        reprise_guard::check_deadline();
        // SAFETY: the context is the closure below, which nothing else uses during the walk.
        unsafe { (*listener.cast::<F>())(event) }
    }
    // SAFETY: the source and the closure outlast the call.
    unsafe { reprise_walk_syntax(source.as_ptr(), source.len(), relay::<F>, (&raw mut listener).cast()) }
}

/// Bytecode, or the line and the cause of a syntax error.
type Compiled = Result<Vec<u8>, (u32, String)>;

/// Compiles a source file, in which the calls of `<prefix>each` and `<prefix>anynext` are the engine's own.
pub(super) fn compile(source: &str, prefix: &str) -> Compiled {
    extern "C" fn receive(compiled: &mut Compiled, line: u32, bytes: *const u8, length: usize) {
        // SAFETY: the shim lends the contents of a string.
        let bytes = unsafe { std::slice::from_raw_parts(bytes, length) };
        *compiled = if line == 0 { Ok(bytes.into()) } else { Err((line, String::from_utf8_lossy(bytes).into())) };
    }
    let mut compiled = Ok(Vec::new());
    // SAFETY: all outlast the call.
    unsafe { reprise_compile(source.as_ptr(), source.len(), prefix.as_ptr(), prefix.len(), receive, &mut compiled) };
    compiled
}
