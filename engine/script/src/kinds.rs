//! Kinds: their definitions, their names, and what inheritance makes of them when loading ends.

use std::cell::LazyCell;
use std::rc::Rc;

use reprise_packages::{Problem, did_you_mean};
use reprise_sim::{Form, KindId, KindSpec, Kinds, Placement, Tick};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::arguments::{Checked, Named};
use crate::entity::set_placement;
use crate::failure::Place;
use crate::fields::{Appearance, FORM_FIELDS, LOOK_FIELDS, set_form};
use crate::host::Host;
use crate::luau::{Lua, Pinned, Table, Value};
use crate::program::{GAME, PackageId};

const MAX_KINDS: usize = 20_000;
const MAX_ANCESTRY: usize = 100;
pub(crate) const HANDLERS: [&str; 4] = ["spawned", "update", "removed", "draw"];
/// The tables whose entries are inherited one by one.
const MERGED: [&str; 3] = ["touch", "untouch", "state"];

/// Who wrote a field, and where.
#[derive(Clone, Copy)]
pub(crate) struct Author {
    pub package: PackageId,
    pub place: Place,
}

/// A `touch` or `untouch` handler.
#[derive(Clone, Copy)]
pub(crate) struct Toucher {
    pub other: KindId,
    pub function: Pinned,
    /// How many arguments it can see. The others are never made.
    pub arity: usize,
}

pub(crate) struct Kind {
    /// `package:name`.
    pub name: Rc<str>,
    pub author: Author,
    /// Its own fields, as defined and patched.
    pub own: Pinned,
    /// For each field, or entry such as `touch.enemy`, that a patch has changed.
    pub patched: FxHashMap<String, Author>,
    /// Its fields after inheritance.
    pub table: Pinned,
    pub resolved: Resolved,
}

/// What the engine needs of a kind, read from its table once.
#[derive(Clone, Default)]
pub(crate) struct Resolved {
    lineage: Vec<KindId>,
    /// Who wrote each field that it has or inherits.
    authors: FxHashMap<String, Author>,
    pub form: Form,
    pub lifetime: Option<Tick>,
    pub appearance: Appearance,
    pub at: Placement,
    /// The x and y of its rotation and of its angular velocity.
    pub tilts: [glam::Vec2; 2],
    /// For `touch` and for `untouch`.
    pub touchers: [Vec<Toucher>; 2],
    pub state: Option<Pinned>,
    pub update: Option<Pinned>,
    pub has_spawned: bool,
    pub has_removed: bool,
    pub has_draw: bool,
}

#[derive(Default)]
pub(crate) struct KindTable {
    pub all: Vec<Kind>,
    /// For each package, by bare name.
    names: Vec<FxHashMap<String, KindId>>,
}

impl Kind {
    pub fn author_of(&self, field: &str) -> Author {
        self.resolved.authors.get(field).copied().unwrap_or(self.author)
    }

    fn own_author(&self, field: &str) -> Author {
        self.patched.get(field).copied().unwrap_or(self.author)
    }
}

impl KindTable {
    #[inline]
    pub fn get(&self, kind: KindId) -> &Kind {
        &self.all[kind.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = KindId> + use<> {
        (0..self.all.len() as u16).map(KindId)
    }
}

impl Host {
    #[inline]
    pub fn find_kind(&self, name: &str, author: PackageId) -> Option<KindId> {
        let kinds = self.kinds.borrow();
        self.program.resolve(name, author, |package, name| kinds.names.get(usize::from(package))?.get(name).copied())
    }

    /// As [`Self::find_kind`], in any letter case.
    pub fn find_kind_loosely(&self, name: &str, author: PackageId) -> Option<KindId> {
        let kinds = self.kinds.borrow();
        self.program.resolve(name, author, |package, name| {
            let (names, lower) = (kinds.names.get(usize::from(package))?, LazyCell::new(|| name.to_lowercase()));
            let alike = || names.iter().filter(|(known, _)| known.to_lowercase() == *lower).map(|(_, kind)| kind).min();
            names.get(name).or_else(|| names.get(&*lower)).or_else(alike).copied()
        })
    }

    #[cold]
    pub fn no_such_kind(&self, name: &str) -> Problem {
        let kinds = self.kinds.borrow();
        let namesakes: Vec<&str> =
            kinds.all.iter().map(|kind| &*kind.name).filter(|known| known.ends_with(&format!(":{name}"))).collect();
        let known = kinds
            .all
            .iter()
            .map(|kind| if name.contains(':') { &kind.name } else { kind.name.rsplit(':').next().unwrap_or_default() });
        let help = if namesakes.is_empty() {
            did_you_mean(name, known)
        } else {
            Some(format!("say which: {}", namesakes.join(" or ")))
        };
        Problem::new(format!("no kind named \"{name}\"")).help(help)
    }

    /// The kind that the running code means by a name.
    #[inline]
    pub fn kind(&self, given: Named) -> Checked<KindId> {
        let name = given.value.str().ok_or_else(|| given.wrong("a kind's name")).and_then(|_| given.text())?;
        self.find_kind(&name, self.author(given.lua)).ok_or_else(|| self.no_such_kind(&name))
    }

    /// Who is defining something now.
    pub fn definer(&self, lua: &Lua) -> Author {
        Author {
            package: self.modules.borrow().loading_package().unwrap_or(self.owner.get()),
            place: self.defining_line(lua),
        }
    }

    pub fn define_kind<'l>(&self, lua: &'l Lua, name: &str, own: Table<'l>) -> Checked<()> {
        let Author { package, place } = self.definer(lua);
        let kinds = &mut *self.kinds.borrow_mut();
        kinds.names.resize_with(self.program.packages().len(), FxHashMap::default);
        if name.is_empty() || name.contains(':') || kinds.all.len() >= MAX_KINDS {
            return Err(Problem::new("a kind needs a name with no \":\" in it, and a game has at most 20,000"));
        }
        if let Some(first) = kinds.names[usize::from(package)].get(name) {
            let first = self.placed(Problem::default(), kinds.get(*first).author.place).place();
            return Err(
                Problem::new(format!("the kind \"{name}\" is defined twice")).help(format!("the first is at {first}"))
            );
        }
        kinds.names[usize::from(package)].insert(name.into(), KindId(kinds.all.len() as u16));
        kinds.all.push(Kind {
            name: format!("{}:{name}", self.program.package(package).id()).into(),
            author: Author { package, place },
            own: Pinned::new(lua, own),
            patched: FxHashMap::default(),
            table: Pinned::new(lua, lua.table(0, 0)),
            resolved: Resolved::default(),
        });
        Ok(())
    }

    fn parents(&self, lua: &Lua, kind: &Kind) -> Checked<Vec<KindId>> {
        let given = Named { lua, name: "is", value: kind.own.table(lua).field(lua, "is") };
        let parent = |name: &str| {
            let author = kind.own_author(&format!("is.{name}")).package;
            // A mod's "enemy" may extend the game's "enemy".
            let other = |found: &KindId| self.kinds.borrow().get(*found).name != kind.name;
            let found =
                self.find_kind(name, author).filter(other).or_else(|| self.find_kind(name, crate::program::GAME));
            found.ok_or_else(|| self.no_such_kind(name))
        };
        let parents =
            given.or(Vec::new(), Named::names).and_then(|names| names.iter().map(|name| parent(name)).collect());
        parents.map_err(|problem| self.placed(problem, kind.own_author("is").place))
    }

    /// Fills a kind's table from its parents' and its own fields. `done` marks the kinds that are filled.
    pub fn inherit(&self, lua: &Lua, id: KindId, done: &mut [bool], depth: usize) -> Checked<()> {
        if done[id.index()] {
            return Ok(());
        }
        let parents = self.parents(lua, self.kinds.borrow().get(id))?;
        if depth > MAX_ANCESTRY {
            let kinds = self.kinds.borrow();
            let problem = Problem::new(format!(
                "the kind \"{}\" descends from itself, or through more than 100 others",
                kinds.get(id).name
            ));
            return Err(self.placed(problem, kinds.get(id).own_author("is").place));
        }
        parents.iter().try_for_each(|parent| self.inherit(lua, *parent, done, depth + 1))?;
        let kinds = self.kinds.borrow();
        let (kind, mut resolved) = (kinds.get(id), Resolved { lineage: vec![id], ..Resolved::default() });
        let (table, own) = (kind.table.table(lua), kind.own.table(lua));
        table.clear(lua);
        for parent in parents.iter().map(|parent| kinds.get(*parent)) {
            reprise_guard::check_deadline();
            overlay(lua, table, parent.table.table(lua));
            resolved.authors.extend(parent.resolved.authors.iter().map(|(field, author)| (field.clone(), *author)));
        }
        table.set(lua, lua.str("is"), Value::NIL);
        overlay(lua, table, own);
        for name in own.named().into_iter().map(|(name, _)| name.text().into_owned()) {
            let entries = own
                .field(lua, &name)
                .table()
                .filter(|_| MERGED.contains(&&*name))
                .map(Table::named)
                .unwrap_or_default();
            let fields = entries.into_iter().map(|(entry, _)| format!("{name}.{}", entry.text())).chain([name.clone()]);
            resolved.authors.extend(fields.map(|field| (field.clone(), kind.own_author(&field))));
        }
        // An ancestor that two parents share comes after both.
        let mut seen = FxHashSet::default();
        for parent in &parents {
            reprise_guard::check_deadline();
            let lineage = kinds.get(*parent).resolved.lineage.iter().rev();
            resolved.lineage.extend(lineage.filter(|ancestor| seen.insert(**ancestor)));
        }
        resolved.lineage[1..].reverse();
        drop(kinds);
        self.kinds.borrow_mut().all[id.index()].resolved = resolved;
        done[id.index()] = true;
        Ok(())
    }

    fn read_kind(&self, lua: &Lua, kinds: &KindTable, id: KindId) -> Checked<Resolved> {
        let (kind, table) = (kinds.get(id), kinds.get(id).table.table(lua));
        let mut resolved = kind.resolved.clone();
        let read = |name: &str, with: &mut dyn FnMut(Named) -> Checked<()>| {
            let given = Named { lua, name, value: table.field(lua, name) };
            given.optional(with).map(drop).map_err(|problem| self.placed(problem, kind.author_of(name).place))
        };
        for name in FORM_FIELDS {
            read(name, &mut |given| set_form(&mut resolved.form, given, self))?;
        }
        for name in LOOK_FIELDS.into_iter().filter(|name| self.engine_field(name).is_some()) {
            read(name, &mut |given| resolved.appearance.set(given, self, kind.author_of(name).package))?;
        }
        for name in ["pos", "vel", "angle", "spin"] {
            read(name, &mut |given| set_placement(&mut resolved.at, given))?;
        }
        if self.is_3d() {
            read("rotation", &mut |given| {
                given.vector().map(|it| (resolved.tilts[0], resolved.at.pose.angle) = (it.truncate(), it.z))
            })?;
            read("angular_vel", &mut |given| {
                given.vector().map(|it| (resolved.tilts[1], resolved.at.velocity.spin) = (it.truncate(), it.z))
            })?;
        }
        read("lifetime", &mut |given| given.unless_off(Named::ticks).map(|ticks| resolved.lifetime = ticks))?;
        for name in HANDLERS {
            read(name, &mut |given| given.unless_off(Named::function).map(drop))?;
        }
        for (touchers, name) in resolved.touchers.iter_mut().zip(MERGED) {
            read(name, &mut |given| {
                let handlers = given.unless_off(|given| {
                    given.value.table().ok_or_else(|| given.wrong("a table of functions by kind"))
                })?;
                for (other, function) in
                    handlers.map(|handlers| handlers.set_frozen(lua, true).named()).unwrap_or_default()
                {
                    let (field, other) = (format!("{name}.{}", other.text()), other.text());
                    let (author, given) = (kind.author_of(&field), Named { name: &field, value: function, lua });
                    let found = self
                        .find_kind(&other, author.package)
                        .ok_or_else(|| self.placed(self.no_such_kind(&other), author.place))?;
                    if let Some(function) = given.unless_off(Named::function)? {
                        let arity = function.code().map_or(usize::MAX, |code| code.arity());
                        touchers.push(Toucher { other: found, function: Pinned::new(lua, function), arity });
                    }
                }
                Ok(())
            })?;
        }
        let pinned = |value: Value| value.is_true().then(|| Pinned::new(lua, value));
        resolved.state = pinned(table.field(lua, "state").table().into());
        resolved.update = pinned(table.field(lua, "update"));
        [resolved.has_spawned, resolved.has_removed, resolved.has_draw] =
            ["spawned", "removed", "draw"].map(|name| table.field(lua, name).is_true());
        Ok(resolved)
    }

    /// Resolves and freezes every kind, and returns what the simulation needs of them.
    pub fn finish_kinds(&self, lua: &Lua) -> Checked<Kinds> {
        let ids: Vec<KindId> = self.kinds.borrow().ids().collect();
        let mut done = vec![false; ids.len()];
        ids.iter().try_for_each(|id| self.inherit(lua, *id, &mut done, 0))?;
        let has_depth = |id: &KindId| {
            let (kinds, named) = (self.kinds.borrow(), |value| Named { lua, name: "", value });
            let field = |name| named(kinds.get(*id).table.table(lua).field(lua, name));
            let is_deep = field("shape")
                .table()
                .is_ok_and(|it| named(it.field(lua, "size")).vector().is_ok_and(|size| size.z > 0.0));
            let is_model = field("model").text().is_ok_and(|name| self.model(&name, GAME).is_ok());
            kinds.get(*id).author.package == GAME && (is_deep || is_model)
        };
        let is_3d = { self.settings.borrow().is_3d }.unwrap_or_else(|| ids.iter().any(has_depth));
        self.settings.borrow_mut().is_3d = Some(is_3d);
        let mut specs = Vec::new();
        for id in ids {
            let resolved = self.read_kind(lua, &self.kinds.borrow(), id)?;
            specs.push(KindSpec {
                form: resolved.form.clone(),
                lifetime: resolved.lifetime,
                look: resolved.appearance.look().map_or(0, |look| self.looks.borrow_mut().add(look)),
                lineage: resolved.lineage.clone(),
                listens: resolved.touchers.iter().flatten().map(|toucher| toucher.other).collect(),
                hears_parting: !resolved.touchers[1].is_empty(),
            });
            let kind = &mut self.kinds.borrow_mut().all[id.index()];
            kind.resolved = resolved;
            self.known.roots.table(lua).set(
                lua,
                lua.str(format!("kind {}", kind.name)),
                kind.table.table(lua).set_frozen(lua, true),
            );
        }
        let mut kinds = Kinds::new(specs);
        kinds.is_3d = is_3d;
        Ok(kinds)
    }
}

fn overlay<'l>(lua: &'l Lua, onto: Table<'l>, fields: Table<'l>) {
    for (key, value) in crate::order::sorted_entries(lua, fields) {
        let is_merged = key.str().is_some_and(|name| MERGED.iter().any(|merged| merged.as_bytes() == name.bytes()));
        match value.table().filter(|_| is_merged) {
            Some(entries) => {
                let merged = onto.get(key).table().unwrap_or_else(|| lua.table(0, 0));
                entries.entries().for_each(|(key, value)| merged.set(lua, key, value));
                onto.set(lua, key, merged);
            }
            None => onto.set(lua, key, value),
        }
    }
}
