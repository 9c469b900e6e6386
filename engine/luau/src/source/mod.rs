//! The passes over a source file: a few insertions that keep every line where it is, the compiler, and a survey.

mod parse;
mod rewrite;
mod survey;

use std::cell::OnceCell;
use std::rc::Rc;

use reprise_outline::Outline;
use reprise_packages::Problem;
use rustc_hash::FxHashSet;

const MAX_SOURCE: usize = 8 << 20;

/// The global that every generic `for` calls with its three values, and then loops over what that returns.
pub const EACH: &str = "(each)";
/// The global that is called in place of a `next(t)` which only asks whether `t` is empty. It gets `next` and `t`.
pub const ANY_NEXT: &str = "(anynext)";

/// A compiled file.
#[derive(Default)]
pub struct Chunk {
    bytecode: Vec<u8>,
    /// What it requires by a literal name from inside a function.
    pub late_requires: Vec<String>,
    /// Each use of a global: its name, its line, and whether it is assigned.
    pub globals: Vec<(String, u32, bool)>,
    /// Each `global.field` that it reads, with its line.
    pub members: Vec<(String, u32)>,
    /// The globals and fields that it tests, as a portable library does before it uses one.
    pub probed: FxHashSet<String>,
    /// Each string that it hands to a global function or a method: the receiver, the string and the line.
    pub mentions: Vec<(String, String, u32)>,
    /// The fields that it accesses, and its strings.
    pub words: FxHashSet<String>,
    /// Here the slots are every variable that a literal names, of which the compiler may have folded some away.
    draft: Outline,
    outline: OnceCell<Rc<Outline>>,
}

impl Chunk {
    /// Compiles a file. A problem has its line, but no file.
    pub fn new(source: &str) -> Result<Self, Problem> {
        if source.len() > MAX_SOURCE {
            return Err(Problem::new("a script holds at most 8 MiB"));
        }
        let prefix = rewrite::unused_prefix(source);
        let source = rewrite::rewrite(source, &prefix);
        let bytecode = parse::compile(&source, &prefix).map_err(|(line, cause)| Problem::new(cause).at_line(line))?;
        let mut chunk = Self { bytecode, ..survey::survey(&source) };
        let inserted = [format!("{prefix}each"), format!("{prefix}anynext")];
        chunk.globals.retain(|(name, ..)| !inserted.contains(name));
        Ok(chunk)
    }

    pub(crate) fn bytecode(&self) -> &[u8] {
        &self.bytecode
    }

    /// The outline, with the slots that the loaded code really has: for each literal, the names that it captures.
    pub(crate) fn outline<'a, Names: Iterator<Item = &'a [u8]>>(
        &self,
        captures: impl Iterator<Item = (usize, Names)>,
    ) -> Rc<Outline> {
        let complete = || {
            let mut outline = self.draft.clone();
            for literal in &mut outline.literals {
                literal.slots.clear();
            }
            for (literal, names) in captures {
                let named = &self.draft.literals[literal].slots;
                let variable =
                    |name: &[u8]| named.iter().find(|id| self.draft.variables[**id as usize].name.as_bytes() == name);
                outline.literals[literal].slots = names.filter_map(variable).copied().collect();
            }
            Rc::new(outline)
        };
        self.outline.get_or_init(complete).clone()
    }
}
