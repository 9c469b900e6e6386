//! Names for objects, as a script would reach them: `inventory.slots[2]`, `game:boss#12.plan`.

use std::collections::VecDeque;

use reprise_packages::Problem;

use crate::graph::{Entries, Object, ObjectId, Val};
use crate::view::View;

#[derive(Clone)]
enum Way {
    /// A name of its own, with `package/file` and a line.
    Named(String, String, u32),
    /// Through another object, by a suffix.
    Through(ObjectId, String),
}

/// Something outside the graph that holds an object.
pub struct Holder {
    /// What it holds.
    pub object: ObjectId,
    /// What to call that.
    pub name: String,
    /// Whose it is.
    pub package: String,
}

/// The shortest way to each object. A local's name is preferred to any way through a table.
pub struct Paths {
    ways: Vec<Option<Way>>,
    /// Objects that have been reached, and whose contents have not.
    queue: VecDeque<ObjectId>,
}

/// Whether a text can follow a dot in Lua, keywords aside.
pub fn is_name(text: &str) -> bool {
    !text.starts_with(|first: char| first.is_ascii_digit())
        && !text.is_empty()
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// How a key reads after the table that holds it.
pub fn suffix(view: View, key: Val) -> String {
    match key {
        Val::Text(_) if view.text(key).is_some_and(is_name) => format!(".{}", view.text(key).unwrap_or_default()),
        Val::Text(id) => format!("[{:?}]", String::from_utf8_lossy(view.string(id))),
        Val::Whole(number) => format!("[{number}]"),
        Val::Number(bits) => format!("[{}]", f64::from_bits(bits)),
        Val::Bool(flag) => format!("[{flag}]"),
        Val::Entity(id) => format!("[entity {id}]"),
        _ => "[…]".into(),
    }
}

/// The [`suffix`] of the first key under which two lists of entries differ.
pub fn first_difference(view: View, own: Option<&Entries>, other: Option<&Entries>) -> String {
    let differs = |(place, entry): &(usize, &(Val, Val))| other.and_then(|it| it.get(*place)) != Some(entry);
    let first = own.into_iter().flatten().enumerate().find(differs);
    first.map(|(_, (key, _))| suffix(view, *key)).unwrap_or_default()
}

/// A problem in `package/file`.
pub fn in_file(message: String, file: &str, line: u32) -> Problem {
    let (package, path) = file.split_once('/').unwrap_or((file, ""));
    Problem::new(message).in_file(package, path).at_line(line)
}

/// How a script reaches the root with that key.
fn way_to_root(key: &str) -> Way {
    let (sort, name) = key.split_once(' ').unwrap_or_default();
    let (package, path) = name.split_once(if sort == "kind" { ':' } else { '/' }).unwrap_or((name, ""));
    let (label, file) = match sort {
        "globals" => ("_G".into(), name),
        "kind" => (format!("kinds[\"{name}\"]"), package),
        "on" => (format!("the handlers of {name}"), package),
        "data" => (format!("data(\"{path}\")"), name),
        _ => (format!("require(\"{path}\")"), name),
    };
    Way::Named(label, file.into(), 0)
}

impl Paths {
    /// Finds a way to each object.
    pub fn new(view: View, holders: impl IntoIterator<Item = Holder>) -> Self {
        let mut paths = Self { ways: vec![None; view.object_count()], queue: VecDeque::new() };
        paths.ways[0] = Some(Way::Named("the loaded files".into(), String::new(), 0));
        paths.reach_locals(view);
        for (key, value) in view.entries(Val::Object(0)).into_iter().flatten() {
            paths.reach(*value, || way_to_root(view.text(*key).unwrap_or_default()));
        }
        for Holder { object, name, package } in holders {
            paths.reach(Val::Object(object), || Way::Named(name, package, 0));
        }
        while let Some(id) = paths.queue.pop_front() {
            if let Object::Table { entries, metatable, .. } = view.object(id) {
                for (key, value) in entries {
                    paths.reach(*value, || Way::Through(id, suffix(view, *key)));
                    paths.reach(*key, || Way::Through(id, " (a key)".into()));
                }
                paths.reach(*metatable, || Way::Through(id, " (its metatable)".into()));
            }
        }
        paths
    }

    fn reach(&mut self, value: Val, way: impl FnOnce() -> Way) {
        if let Some(id) = value.object().filter(|id| self.ways[*id as usize].is_none()) {
            self.ways[id as usize] = Some(way());
            self.queue.push_back(id);
        }
    }

    fn reach_locals(&mut self, view: View) {
        for id in 0..view.object_count() as ObjectId {
            let Object::Closure { literal, slots } = view.object(id) else { continue };
            for (slot, site) in slots.iter().zip(view.blueprint.captured(*literal)) {
                let (file, variable) = (&view.blueprint.files[site.0 as usize].0, view.blueprint.variable(site));
                let way = || Way::Named(format!("local {}", variable.name), file.clone(), variable.line);
                self.reach(*slot, way);
                if let Some(Object::Cell(held)) = slot.object().map(|cell| view.object(cell)) {
                    self.reach(*held, way);
                }
            }
        }
    }

    /// The object through which another is reached.
    pub(crate) fn parent(&self, id: ObjectId) -> Option<ObjectId> {
        if let Some(Way::Through(parent, _)) = self.ways[id as usize] { Some(parent) } else { None }
    }

    /// A problem whose message is made from the object's path, placed where that path begins.
    pub fn problem(&self, mut id: ObjectId, message: impl FnOnce(&str) -> String) -> Problem {
        let mut suffixes = Vec::new();
        while let Some(Way::Through(parent, suffix)) = &self.ways[id as usize] {
            suffixes.push(suffix.as_str());
            id = *parent;
        }
        let Some(Way::Named(name, file, line)) = &self.ways[id as usize] else {
            return Problem::new(message("a value"));
        };
        let path: String = [name.as_str()].into_iter().chain(suffixes.into_iter().rev().take(40)).collect();
        in_file(message(&path), file, *line)
    }
}
