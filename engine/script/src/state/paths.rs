//! Names for objects, as a script would reach them: `inventory.slots[2]`, `game:boss#12.plan`.

use std::collections::VecDeque;

use reprise_packages::Problem;

use super::graph::{Entries, Object, ObjectId, State, Val, View};
use super::{Blueprint, encode};
use crate::describe::is_name;

#[derive(Clone)]
enum Way {
    /// A name of its own, with `package/file` and a line.
    Named(String, String, u32),
    /// Through another object, by a suffix.
    Through(ObjectId, String),
}

/// The shortest way to each object. A local's name is preferred to any way through a table.
pub(super) struct Paths(Vec<Option<Way>>);

/// How a key reads after the table that holds it.
pub(super) fn suffix(view: View, key: Val) -> String {
    match key {
        Val::Text(_) if view.text(key).is_some_and(is_name) => format!(".{}", view.text(key).unwrap_or_default()),
        Val::Text(id) => format!("[{:?}]", String::from_utf8_lossy(view.string(id))),
        Val::Whole(number) => format!("[{number}]"),
        Val::Number(bits) => format!("[{}]", f64::from_bits(bits)),
        Val::Bool(flag) => format!("[{flag}]"),
        Val::Entity(id) => format!("[entity {}]", id.0),
        _ => "[…]".into(),
    }
}

/// A problem in `package/file`.
pub(super) fn in_file(message: String, file: &str, line: u32) -> Problem {
    let (package, path) = file.split_once('/').unwrap_or((file, ""));
    Problem::new(message).in_file(package, path).at_line(line)
}

fn entity_name(blueprint: &Blueprint, kind: reprise_sim::KindId, id: reprise_sim::EntityId) -> (String, String) {
    let kind = blueprint.kinds.get(kind.index()).map_or("entity", String::as_str);
    (format!("{kind}#{}", id.0), kind.split_once(':').map_or("", |(package, _)| package).into())
}

impl Paths {
    pub fn new(blueprint: &Blueprint, state: &State) -> Self {
        let view = View::of(blueprint, state);
        let (mut ways, mut queue) = (vec![None; view.object_count()], VecDeque::new());
        let mut reach = |value: Val, way: &dyn Fn() -> Way, queue: &mut VecDeque<ObjectId>| {
            if let Some(id) = value.object().filter(|id| ways[*id as usize].is_none()) {
                ways[id as usize] = Some(way());
                queue.push_back(id);
            }
        };
        reach(Val::Object(0), &|| Way::Named("the loaded files".into(), String::new(), 0), &mut VecDeque::new());
        for id in 0..view.object_count() as ObjectId {
            let Object::Closure { literal: (file, literal), slots } = view.object(id) else { continue };
            let (name, outline) = &blueprint.files[*file as usize];
            for (slot, variable) in slots.iter().zip(&outline.literals[*literal as usize].slots) {
                let variable = &outline.variables[*variable as usize];
                let way = || Way::Named(format!("local {}", variable.name), name.clone(), variable.line);
                reach(*slot, &way, &mut queue);
                if let Some(Object::Cell(held)) = slot.object().map(|cell| view.object(cell)) {
                    reach(*held, &way, &mut queue);
                }
            }
        }
        for (key, value) in view.entries(Val::Object(0)).into_iter().flatten() {
            let (sort, name) = view.text(*key).and_then(|key| key.split_once(' ')).unwrap_or_default();
            let (label, file) = match sort {
                "globals" => ("_G".into(), name),
                "kind" => (format!("kinds[\"{name}\"]"), name.split(':').next().unwrap_or_default()),
                "on" => (format!("the handlers of {name}"), name.split('/').next().unwrap_or_default()),
                _ => (
                    format!(
                        "{}(\"{}\")",
                        if sort == "data" { sort } else { "require" },
                        name.split_once('/').unwrap_or_default().1
                    ),
                    name,
                ),
            };
            reach(*value, &|| Way::Named(label.clone(), file.into(), 0), &mut queue);
        }
        for entity in &state.entities {
            for (key, value) in entity.own.iter().chain(&entity.overrides) {
                let way = || {
                    let (name, package) = entity_name(blueprint, entity.kind, entity.id);
                    Way::Named(name + &suffix(view, *key), package, 0)
                };
                [*value, *key].into_iter().for_each(|held| reach(held, &way, &mut queue));
            }
        }
        let tasks = state.timers.iter().map(|(_, timer)| &timer.action);
        let held = tasks
            .flat_map(|task| task.arguments.iter().chain([&task.callee]).map(|value| (*value, "a timer", task.owner)));
        for (value, holder, package) in
            held.chain(state.handlers.iter().map(|(_, package, function)| (*function, "a handler", *package)))
        {
            reach(
                value,
                &|| Way::Named(holder.into(), blueprint.versions[usize::from(package)].id.clone(), 0),
                &mut queue,
            );
        }
        while let Some(id) = queue.pop_front() {
            if let Object::Table { entries, metatable, .. } = view.object(id) {
                for (key, value) in entries {
                    reach(*value, &|| Way::Through(id, suffix(view, *key)), &mut queue);
                    reach(*key, &|| Way::Through(id, " (a key)".into()), &mut queue);
                }
                reach(*metatable, &|| Way::Through(id, " (its metatable)".into()), &mut queue);
            }
        }
        Self(ways)
    }

    /// The object through which another is reached.
    pub fn holder(&self, id: ObjectId) -> Option<ObjectId> {
        if let Some(Way::Through(holder, _)) = self.0[id as usize] { Some(holder) } else { None }
    }

    /// A problem whose message is made from the object's path, placed where that path begins.
    pub fn problem(&self, mut id: ObjectId, message: impl FnOnce(&str) -> String) -> Problem {
        let mut suffixes = Vec::new();
        while let Some(Way::Through(holder, suffix)) = &self.0[id as usize] {
            suffixes.push(suffix.as_str());
            id = *holder;
        }
        let Some(Way::Named(name, file, line)) = &self.0[id as usize] else { return Problem::new(message("a value")) };
        in_file(
            message(&[name.as_str()].into_iter().chain(suffixes.into_iter().rev().take(40)).collect::<String>()),
            file,
            *line,
        )
    }
}

/// The first key under which two lists of entries differ.
fn first_key(view: View, own: Option<&Entries>, other: Option<&Entries>) -> String {
    let differs =
        own.into_iter().flatten().enumerate().find(|(place, entry)| other.and_then(|it| it.get(*place)) != Some(entry));
    differs.map(|(_, (key, _))| suffix(view, *key)).unwrap_or_default()
}

pub(super) fn difference(blueprint: &Blueprint, own: &State, other: &State) -> String {
    let (view, other_view, paths) = (View::of(blueprint, own), View::of(blueprint, other), Paths::new(blueprint, own));
    let shared = view.object_count().min(other_view.object_count()) as ObjectId;
    let object = (0..shared).find(|id| view.object(*id) != other_view.object(*id)).map(|id| {
        let key = first_key(view, view.object(id).entries(), other_view.object(id).entries());
        let problem = paths.problem(id, |path| format!("{path}{key}"));
        format!("{} ({})", problem.message, problem.place())
    });
    let fields = own
        .entities
        .iter()
        .zip(&other.entities)
        .find(|(a, b)| a != b)
        .map(|(a, b)| entity_name(blueprint, a.kind, a.id).0 + &first_key(view, Some(&a.own), Some(&b.own)));
    let moved = own.world.entities.iter().zip(&other.world.entities).find(|(a, b)| encode(a) != encode(b));
    let moved = moved.map(|(a, _)| format!("the motion of {}", entity_name(blueprint, a.kind, a.id).0));
    object.or(fields).or(moved).unwrap_or_else(|| "the timers, the random stream or which entities exist".into())
}
