//! What inheritance makes of kinds, and what the engine reads from them when loading ends.

use glam::Vec2;
use reprise_luau::{Lua, Pinned, Table, Value};
use reprise_packages::Problem;
use reprise_program::GAME;
use reprise_scene::Looks;
use reprise_sim::{Form, KindId, KindSpec, Placement, Tick};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Appearance, FORM_FIELDS, LOOK_FIELDS, set_form, set_placement};
use super::{Kind, Kinds};
use crate::context::Phase;
use crate::modules::Author;
use crate::values::{Checked, Named, sorted_entries};

const MAX_ANCESTRY: usize = 100;
/// The functions of a kind that the engine calls.
pub const HANDLERS: [&str; 4] = ["spawned", "update", "removed", "draw"];
/// The tables whose entries are inherited one by one.
const MERGED: [&str; 3] = ["touch", "untouch", "state"];

/// A `touch` or `untouch` handler.
#[derive(Clone, Copy)]
pub(crate) struct TouchHandler {
    pub other: KindId,
    pub function: Pinned,
    /// How many arguments it can see. The others are never made.
    pub arity: usize,
}

/// What the engine needs of a kind, read from its table once.
#[derive(Clone, Default)]
pub struct Resolved {
    /// How its entities move and collide.
    pub form: Form,
    /// Where they start, unless told otherwise.
    pub at: Placement,
    /// The x and y of their rotation and of their angular velocity.
    pub tilts: [Vec2; 2],
    /// Itself, and then its ancestors.
    lineage: Vec<KindId>,
    /// Who wrote each field that it has or inherits.
    pub(super) authors: FxHashMap<String, Author>,
    lifetime: Option<Tick>,
    pub(crate) appearance: Appearance,
    pub(crate) touch: Vec<TouchHandler>,
    pub(crate) untouch: Vec<TouchHandler>,
    pub(crate) state: Option<Pinned>,
    pub(crate) update: Option<Pinned>,
    pub(crate) has_spawned: bool,
    pub(crate) has_removed: bool,
    pub(crate) has_draw: bool,
}

fn overlay<'l>(lua: &'l Lua, onto: Table<'l>, fields: Table<'l>) {
    for (key, value) in sorted_entries(lua, fields) {
        let is_merged = key.str().is_some_and(|name| MERGED.iter().any(|merged| merged.as_bytes() == name.bytes()));
        match value.table().filter(|_| is_merged) {
            Some(entries) => {
                let merged = onto.get(key).table().unwrap_or_else(|| lua.table(0, 0));
                for (key, value) in entries.entries() {
                    merged.set(lua, key, value);
                }
                onto.set(lua, key, merged);
            }
            None => onto.set(lua, key, value),
        }
    }
}

impl Kinds {
    /// Brings the tables of some kinds up to date with their definitions. Once loading has ended, they always are.
    pub fn refresh(&self, lua: &Lua, kinds: impl IntoIterator<Item = KindId>) -> Checked<()> {
        if self.context.phase() != Phase::Loading {
            return Ok(());
        }
        let mut done = vec![false; self.ids().len()];
        kinds.into_iter().try_for_each(|kind| self.inherit(lua, kind, &mut done, 0))
    }

    fn parents(&self, lua: &Lua, id: KindId) -> Checked<Vec<KindId>> {
        let kind = self.get(id);
        let parent = |name: &str| {
            let author = kind.own_author(&format!("is.{name}")).package;
            // A mod's "enemy" may extend the game's "enemy".
            let found = self.find(name, author).filter(|found| *found != id).or_else(|| self.find(name, GAME));
            found.ok_or_else(|| self.unknown(name))
        };
        let given = Named { lua, name: "is", value: kind.own.table(lua).field(lua, "is") };
        let parents = given.or(Vec::new(), |given| given.names()?.iter().map(|name| parent(name)).collect());
        parents.map_err(|problem| self.modules.placed(problem, kind.own_author("is").place))
    }

    /// Fills a kind's table from its parents' and its own fields. `done` marks the kinds that are filled.
    fn inherit(&self, lua: &Lua, id: KindId, done: &mut [bool], depth: usize) -> Checked<()> {
        if done[id.index()] {
            return Ok(());
        }
        let parents = self.parents(lua, id)?;
        if depth > MAX_ANCESTRY {
            let kind = self.get(id);
            let message = format!("the kind \"{}\" descends from itself, or through more than 100 others", kind.name);
            return Err(self.modules.placed(Problem::new(message), kind.own_author("is").place));
        }
        for parent in &parents {
            self.inherit(lua, *parent, done, depth + 1)?;
        }
        let authors = self.fill_table(lua, &self.get(id), &parents);
        let resolved = Resolved { authors, lineage: self.lineage(id, &parents), ..Resolved::default() };
        self.all.borrow_mut()[id.index()].resolved = resolved;
        done[id.index()] = true;
        Ok(())
    }

    /// Returns who wrote each field.
    fn fill_table(&self, lua: &Lua, kind: &Kind, parents: &[KindId]) -> FxHashMap<String, Author> {
        let (table, own) = (kind.table.table(lua), kind.own.table(lua));
        let mut authors = FxHashMap::default();
        table.clear(lua);
        for parent in parents.iter().map(|parent| self.get(*parent)) {
            reprise_guard::check_deadline();
            overlay(lua, table, parent.table.table(lua));
            authors.extend(parent.resolved.authors.iter().map(|(field, author)| (field.clone(), *author)));
        }
        table.set_field(lua, "is", Value::NIL);
        overlay(lua, table, own);
        for (name, value) in own.named() {
            let name = name.text().into_owned();
            let entries = value.table().filter(|_| MERGED.contains(&&*name)).map(Table::named).unwrap_or_default();
            let fields = entries.into_iter().map(|(entry, _)| format!("{name}.{}", entry.text())).chain([name.clone()]);
            authors.extend(fields.map(|field| (field.clone(), kind.own_author(&field))));
        }
        authors
    }

    /// It is built from the far end, so that an ancestor which two parents share comes after both.
    fn lineage(&self, id: KindId, parents: &[KindId]) -> Vec<KindId> {
        let (mut lineage, mut seen) = (Vec::new(), FxHashSet::default());
        for parent in parents {
            reprise_guard::check_deadline();
            for ancestor in self.get(*parent).resolved.lineage.iter().rev() {
                if seen.insert(*ancestor) {
                    lineage.push(*ancestor);
                }
            }
        }
        lineage.push(id);
        lineage.reverse();
        lineage
    }

    /// Checks a field of a kind unless it is `nil`. A problem is placed where the field was written.
    fn read_field<T>(
        &self,
        lua: &Lua,
        kind: &Kind,
        name: &str,
        check: impl FnOnce(Named) -> Checked<T>,
    ) -> Checked<Option<T>> {
        let given = Named { lua, name, value: kind.table.table(lua).field(lua, name) };
        given.optional(check).map_err(|problem| self.modules.placed(problem, kind.author_of(name).place))
    }

    fn touch_handlers(&self, kind: &Kind, given: Named) -> Checked<Vec<TouchHandler>> {
        let (lua, mut handlers) = (given.lua, Vec::new());
        if !given.value.is_true() {
            return Ok(handlers);
        }
        let table = given.value.table().ok_or_else(|| given.wrong("a table of functions by kind"))?;
        for (other, value) in table.frozen(lua).named() {
            let (field, other) = (format!("{}.{}", given.name, other.text()), other.text());
            let author = kind.author_of(&field);
            let unknown = || self.modules.placed(self.unknown(&other), author.place);
            let other = self.find(&other, author.package).ok_or_else(unknown)?;
            if let Some(function) = (Named { lua, name: &field, value }).unless_off(Named::function)? {
                let arity = function.code().map_or(usize::MAX, |code| code.arity());
                handlers.push(TouchHandler { other, function: Pinned::new(lua, function), arity });
            }
        }
        Ok(handlers)
    }

    fn resolve(&self, lua: &Lua, kind: &Kind) -> Checked<Resolved> {
        let mut it = kind.resolved.clone();
        for name in FORM_FIELDS {
            self.read_field(lua, kind, name, |given| set_form(&mut it.form, given, &self.files))?;
        }
        for name in LOOK_FIELDS.into_iter().filter(|name| self.engine_field(name).is_some()) {
            let author = kind.author_of(name).package;
            self.read_field(lua, kind, name, |given| it.appearance.set(given, &self.files, author))?;
        }
        for name in ["pos", "vel", "angle", "spin"] {
            self.read_field(lua, kind, name, |given| set_placement(&mut it.at, given))?;
        }
        if self.config.is_3d() {
            if let Some(rotation) = self.read_field(lua, kind, "rotation", |given| given.vector())? {
                (it.tilts[0], it.at.pose.angle) = (rotation.truncate(), rotation.z);
            }
            if let Some(rate) = self.read_field(lua, kind, "angular_vel", |given| given.vector())? {
                (it.tilts[1], it.at.velocity.spin) = (rate.truncate(), rate.z);
            }
        }
        it.lifetime = self.read_field(lua, kind, "lifetime", |given| given.unless_off(Named::ticks))?.flatten();
        let handler = |name| {
            let pin = |given: Named| Ok(given.unless_off(Named::function)?.map(|it| Pinned::new(lua, it)));
            self.read_field(lua, kind, name, pin).map(Option::flatten)
        };
        it.has_spawned = handler("spawned")?.is_some();
        it.update = handler("update")?;
        it.has_removed = handler("removed")?.is_some();
        it.has_draw = handler("draw")?.is_some();
        let touch = |name| self.read_field(lua, kind, name, |given| self.touch_handlers(kind, given));
        it.touch = touch("touch")?.unwrap_or_default();
        it.untouch = touch("untouch")?.unwrap_or_default();
        it.state = kind.table.table(lua).field(lua, "state").table().map(|state| Pinned::new(lua, state));
        Ok(it)
    }

    /// Whether it is a kind of the game's own that has a box with a depth, or a model.
    fn has_depth(&self, lua: &Lua, kind: &Kind) -> bool {
        let table = kind.table.table(lua);
        let size = table.field(lua, "shape").table().map(|shape| shape.field(lua, "size")).into();
        let is_deep = Named { lua, name: "", value: size }.vector().is_ok_and(|size| size.z > 0.0);
        let is_model = table.field(lua, "model").str().is_some_and(|name| self.files.model(&name.text(), GAME).is_ok());
        kind.author.package == GAME && (is_deep || is_model)
    }

    /// Resolves and freezes every kind, and returns what the simulation needs of them.
    pub(crate) fn finish(&self, lua: &Lua, looks: &mut Looks) -> Checked<reprise_sim::Kinds> {
        self.refresh(lua, self.ids())?;
        self.config.decide_dimensions(|| self.ids().any(|id| self.has_depth(lua, &self.get(id))));
        let mut specs = Vec::new();
        for id in self.ids() {
            let resolved = self.resolve(lua, &self.get(id))?;
            specs.push(KindSpec {
                form: resolved.form.clone(),
                lifetime: resolved.lifetime,
                look: resolved.appearance.look().map_or(0, |look| looks.add(look)),
                lineage: resolved.lineage.clone(),
                listens: resolved.touch.iter().chain(&resolved.untouch).map(|handler| handler.other).collect(),
                hears_parting: !resolved.untouch.is_empty(),
            });
            let kind = &mut self.all.borrow_mut()[id.index()];
            kind.resolved = resolved;
            self.context.roots(lua).set_field(lua, &format!("kind {}", kind.name), kind.table.table(lua).frozen(lua));
        }
        let mut kinds = reprise_sim::Kinds::new(specs);
        kinds.is_3d = self.config.is_3d();
        Ok(kinds)
    }
}
