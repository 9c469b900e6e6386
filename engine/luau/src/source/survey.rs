//! One walk over a file, which finds its outline and the names that `reprise check` looks at.

use std::ops::Range;

use reprise_outline::{Literal, Variable, digest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Chunk;
use super::parse::{Event, What, walk_syntax};

/// A literal that has begun but not ended, and so has no number yet.
struct Open {
    literal: Literal,
    children: Vec<usize>,
    variables: Vec<usize>,
}

/// The maps are by [`Event::local`].
#[derive(Default)]
struct Survey<'a> {
    source: &'a str,
    chunk: Chunk,
    /// The file, and the functions around the present place.
    open: Vec<Open>,
    /// The number of each local that is captured.
    numbers: FxHashMap<usize, u32>,
    /// The span of each local's first value, and its line.
    declared: FxHashMap<usize, (Range<usize>, u32)>,
    assigned: FxHashSet<usize>,
}

/// All of a chunk but its bytecode.
pub(super) fn survey(source: &str) -> Chunk {
    let mut survey = Survey { source, ..Survey::default() };
    survey.enter(Literal::new(source, String::new(), 1));
    walk_syntax(source, |event| survey.visit(event));
    survey.leave();
    for (local, number) in survey.numbers {
        let variable = &mut survey.chunk.draft.variables[number as usize];
        variable.assigned = survey.assigned.contains(&local);
        if let Some((span, line)) = survey.declared.remove(&local) {
            let first_value = &source[span];
            variable.makes_table = first_value.starts_with('{') || first_value.starts_with("setmetatable({");
            variable.first_value = digest(first_value);
            variable.line = line;
        }
    }
    survey.chunk
}

impl Survey<'_> {
    fn visit(&mut self, event: &Event) {
        let span = event.start as usize..event.end as usize;
        match event.what {
            What::Enter => self.enter(Literal::new(&self.source[span], event.text().into(), event.line)),
            What::Leave => self.leave(),
            What::Read => self.note_use(event),
            What::Write => {
                self.assigned.insert(event.local);
                self.note_use(event);
            }
            What::Declare | What::DeclareAlias => {
                self.declared.insert(event.local, (span, event.line));
            }
            What::Mention => {
                let text = event.text();
                let (receiver, name) = text.split_once(' ').unwrap_or_default();
                if receiver == "require" && self.open.len() > 1 {
                    self.chunk.late_requires.push(name.into());
                }
                self.chunk.mentions.push((receiver.into(), name.into(), event.line));
            }
            What::Word if !self.chunk.words.contains(&*event.text()) => {
                self.chunk.words.insert(event.text().into());
            }
            What::Member => self.chunk.members.push((event.text().into(), event.line)),
            What::Probe => {
                self.chunk.probed.insert(event.text().into());
            }
            What::Global | What::SetGlobal => {
                self.chunk.globals.push((event.text().into(), event.line, event.what == What::SetGlobal));
            }
            _ => {}
        }
    }

    fn enter(&mut self, literal: Literal) {
        self.open.push(Open { literal, children: Vec::new(), variables: Vec::new() });
    }

    /// A literal is numbered as it ends, as the compiler does it.
    fn leave(&mut self) {
        let Some(ended) = self.open.pop() else { return };
        let outline = &mut self.chunk.draft;
        let number = outline.literals.len();
        for child in ended.children {
            outline.literals[child].parent = Some(number as u32);
        }
        for variable in ended.variables {
            outline.variables[variable].owner = number as u32;
        }
        outline.literals.push(ended.literal);
        if let Some(parent) = self.open.last_mut() {
            parent.children.push(number);
        }
    }

    /// Every function between a local's declaration and its use captures it.
    fn note_use(&mut self, event: &Event) {
        let [owner, inner @ ..] = &mut self.open[event.mark as usize..] else { return };
        if inner.is_empty() {
            return;
        }
        let variables = &mut self.chunk.draft.variables;
        let next = variables.len() as u32;
        let number = *self.numbers.entry(event.local).or_insert(next);
        if number == next {
            owner.variables.push(variables.len());
            variables.push(Variable { name: event.text().into(), line: owner.literal.line, ..Variable::default() });
        }
        for function in inner {
            if !function.literal.slots.contains(&number) {
                function.literal.slots.push(number);
            }
        }
    }
}
