//! The passes over a source file: a few insertions that keep every line where it is, and an outline of the result.

use std::cell::OnceCell;
use std::rc::Rc;

use reprise_packages::Problem;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::luau::{Code, Lua, What, compile, walk_syntax};

const MAX_SOURCE: usize = 8 << 20;
/// How many word hashes stand for a function when two are compared.
const SKETCH: usize = 24;

/// A function literal. The file itself is the last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Literal {
    /// The literal that it stands in; `None` for the file.
    pub parent: Option<u32>,
    /// Its name, field or receiving call, within the parent.
    pub label: String,
    pub line: u32,
    /// A hash of its words and signs, without the white space.
    pub text: u64,
    /// The least hashes of its words, in order.
    pub sketch: Vec<u16>,
    /// The variable in each slot of its closures.
    pub slots: Vec<u32>,
}

/// A local that some function captures.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub name: String,
    /// The literal that declares it.
    pub owner: u32,
    pub line: u32,
    /// Whether it is assigned anywhere, and so lives in a cell.
    pub assigned: bool,
    /// A hash of its first value's text.
    pub first_value: u64,
    /// Whether that text makes a table, which is then this variable's own and no alias.
    pub makes_table: bool,
}

/// What is needed to find a file's functions and locals again after an edit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub literals: Vec<Literal>,
    pub variables: Vec<Variable>,
}

/// A compiled file.
#[derive(Default)]
pub(crate) struct Chunk {
    pub bytecode: Vec<u8>,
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
    pub fn new(source: &str) -> Result<Self, Problem> {
        if source.len() > MAX_SOURCE {
            return Err(Problem::new("a script holds at most 8 MiB"));
        }
        let prefix = unused_prefix(source);
        let source = rewrite(source, &prefix);
        let bytecode = compile(&source, &prefix).map_err(|(line, cause)| Problem::new(cause).at_line(line))?;
        let mut chunk = Self { bytecode, ..survey(&source) };
        let inserted = [format!("{prefix}each"), format!("{prefix}anynext")];
        chunk.globals.retain(|(name, ..)| !inserted.contains(name));
        Ok(chunk)
    }

    /// The outline, with the slots that the loaded code really has.
    pub fn outline(&self, lua: &Lua, code: &[Code]) -> Rc<Outline> {
        let complete = || {
            let mut outline = self.draft.clone();
            outline.literals.iter_mut().for_each(|literal| literal.slots.clear());
            for code in code {
                let named = &self.draft.literals[code.literal()].slots;
                let variable =
                    |name: &[u8]| named.iter().find(|id| outline.variables[**id as usize].name.as_bytes() == name);
                outline.literals[code.literal()].slots =
                    code.captured(lua).filter_map(|name| variable(name.bytes())).copied().collect();
            }
            Rc::new(outline)
        };
        self.outline.get_or_init(complete).clone()
    }
}

/// What the inserted names start with, so that they are none of the file's own.
fn unused_prefix(source: &str) -> String {
    if source.contains("__each") || source.contains("__anynext") {
        // A file cannot hold its own hash.
        format!("__{:x}_", xxh3_64(source.as_bytes()))
    } else {
        "__".into()
    }
}

/// Makes five kinds of insertion:
/// - A generic `for` goes through `__each`, which gives tables their one order.
/// - `next(t)`, where it only asks whether `t` is empty, becomes `__anynext(t)`, which needs no order.
/// - A file-level local that functions capture gets an assignment that never runs. It then lives in one cell and is
///   never folded into a constant, so an edit that removes its last real assignment does not lose its value.
/// - A function inside a method captures `self`, so that an edit may start to use it in closures that already exist.
/// - `pos`, `vel` and `dt` get types in arithmetic, which native code then does inline. A wrong guess only costs speed.
fn rewrite(source: &str, prefix: &str) -> String {
    let (mut insertions, mut emptiness, mut own_next) = (Vec::new(), Vec::new(), false);
    let (mut within_method, mut declared, mut captured) = (Vec::new(), Vec::new(), FxHashSet::default());
    walk_syntax(source, |event| match event.what {
        What::Enter => {
            let inherits = within_method.last().copied().unwrap_or(false);
            if inherits && event.local == 0 {
                insertions.push((event.mark, " do local _=self end ".to_string()));
            }
            within_method.push(inherits || event.local != 0);
        }
        What::Leave => drop(within_method.pop()),
        What::Read | What::Write if !within_method.is_empty() => drop(captured.insert(event.local)),
        What::Declare if within_method.is_empty() => {
            declared.push((event.local, event.mark, event.text().into_owned()))
        }
        What::Loop => insertions.extend([(event.start, format!(" {prefix}each(")), (event.end, ")".into())]),
        What::LikelyVector => insertions.extend([(event.start, "(".into()), (event.end, "::vector)".into())]),
        What::LikelyNumber => insertions.push((event.end, ":number".into())),
        What::Emptiness => emptiness.push((event.start, format!("{prefix}any"))),
        What::SetGlobal => own_next |= event.text() == "next",
        _ => {}
    });
    let cells = declared.into_iter().filter(|(local, ..)| captured.contains(local));
    insertions.extend(cells.map(|(_, end, name)| (end, format!(" if false then {name}={name} end "))));
    insertions.extend(emptiness.into_iter().filter(|_| !own_next));
    insertions.sort_by_key(|(at, _)| *at);
    let (mut rewritten, mut done) = (String::with_capacity(source.len() * 9 / 8), 0);
    for (at, text) in insertions {
        rewritten.extend([&source[done..at as usize], &text]);
        done = at as usize;
    }
    rewritten + &source[done..]
}

fn digest(text: &str) -> u64 {
    let mut hash = Xxh3::new();
    text.split_ascii_whitespace().for_each(|part| hash.update(part.as_bytes()));
    hash.digest()
}

fn sketch(text: &str) -> Vec<u16> {
    const COMMON: [&str; 9] = ["local", "function", "end", "if", "then", "do", "return", "self", "_"];
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty() && !COMMON.contains(word));
    let mut hashes: Vec<u16> = words.map(|word| xxh3_64(word.as_bytes()) as u16).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.truncate(SKETCH);
    hashes
}

impl Literal {
    fn of(text: &str, label: String, line: u32) -> Self {
        Self { label, line, text: digest(text), sketch: sketch(text), ..Self::default() }
    }

    /// From 0 to 1: about what share of their words the two have in common.
    pub fn likeness(&self, other: &Self) -> f32 {
        let ceiling = [self, other]
            .iter()
            .filter(|it| it.sketch.len() >= SKETCH)
            .filter_map(|it| it.sketch.last())
            .min()
            .copied();
        let count = |it: &Self| it.sketch.partition_point(|hash| *hash <= ceiling.unwrap_or(u16::MAX));
        let shared = self.sketch.iter().filter(|hash| other.sketch.binary_search(hash).is_ok()).count();
        shared as f32 / (count(self) + count(other)).saturating_sub(shared).max(1) as f32
    }
}

/// A literal that has begun but not ended, and so has no number yet.
#[derive(Default)]
struct Open {
    literal: Literal,
    children: Vec<usize>,
    variables: Vec<usize>,
}

impl Open {
    fn close(self, outline: &mut Outline) -> usize {
        let number = outline.literals.len();
        self.children.into_iter().for_each(|child| outline.literals[child].parent = Some(number as u32));
        self.variables.into_iter().for_each(|variable| outline.variables[variable].owner = number as u32);
        outline.literals.push(self.literal);
        number
    }
}

fn survey(source: &str) -> Chunk {
    let (mut chunk, mut open) =
        (Chunk::default(), vec![Open { literal: Literal::of(source, String::new(), 1), ..Open::default() }]);
    let (mut numbers, mut declared, mut assigned) = (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
    walk_syntax(source, |event| {
        let (span, outline) = (event.start as usize..event.end as usize, &mut chunk.draft);
        match event.what {
            What::Enter => open
                .push(Open { literal: Literal::of(&source[span], event.text().into(), event.line), ..Open::default() }),
            What::Leave => {
                let number = open.pop().map(|done| done.close(outline));
                open.last_mut().into_iter().for_each(|parent| parent.children.extend(number));
            }
            What::Read | What::Write => {
                assigned.extend((event.what == What::Write).then_some(event.local));
                let Some((owner, inner)) =
                    open[event.mark as usize..].split_first_mut().filter(|(_, inner)| !inner.is_empty())
                else {
                    return;
                };
                let number = *numbers.entry(event.local).or_insert_with(|| {
                    owner.variables.push(outline.variables.len());
                    let line = owner.literal.line;
                    outline.variables.push(Variable {
                        name: event.text().into(),
                        owner: 0,
                        line,
                        assigned: false,
                        first_value: 0,
                        makes_table: false,
                    });
                    outline.variables.len() as u32 - 1
                });
                inner
                    .iter_mut()
                    .filter(|it| !it.literal.slots.contains(&number))
                    .for_each(|it| it.literal.slots.push(number));
            }
            What::Declare | What::DeclareAlias => drop(declared.insert(event.local, (span, event.line))),
            What::Mention => {
                let text = event.text();
                let (receiver, name) = text.split_once(' ').unwrap_or_default();
                chunk.late_requires.extend((receiver == "require" && open.len() > 1).then(|| name.into()));
                chunk.mentions.push((receiver.into(), name.into(), event.line));
            }
            What::Word if !chunk.words.contains(&*event.text()) => drop(chunk.words.insert(event.text().into())),
            What::Member => chunk.members.push((event.text().into(), event.line)),
            What::Probe => drop(chunk.probed.insert(event.text().into())),
            What::Global | What::SetGlobal => {
                chunk.globals.push((event.text().into(), event.line, event.what == What::SetGlobal))
            }
            _ => {}
        }
    });
    open.pop().map(|file| file.close(&mut chunk.draft));
    for (local, number) in numbers {
        let variable = &mut chunk.draft.variables[number as usize];
        variable.assigned = assigned.contains(&local);
        if let Some((span, line)) = declared.remove(&local) {
            variable.makes_table = ["{", "setmetatable({"].iter().any(|start| source[span.clone()].starts_with(start));
            (variable.first_value, variable.line) = (digest(&source[span]), line);
        }
    }
    chunk
}
