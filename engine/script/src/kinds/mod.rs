//! Kinds: their definitions, their names, and what mods patch in them. Their tables are under the roots, and frozen.

mod fields;
mod resolve;

use std::cell::{LazyCell, Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use fields::{Appearance, FILE_FIELDS, may_be_own, set_form};
pub use fields::{FORM_FIELDS, Field, region, scale_in_3d, set_placement, shape, wrap_frame};
use reprise_luau::{Lua, Pinned, Table, Value};
use reprise_packages::{Problem, did_you_mean};
use reprise_program::PackageId;
use reprise_sim::KindId;
pub(crate) use resolve::TouchHandler;
pub use resolve::{HANDLERS, Resolved};
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::context::Context;
use crate::files::Files;
use crate::modules::{Author, Modules};
use crate::values::{Checked, Named, show};

const MAX_KINDS: usize = 20_000;
/// A patch is looked at this many tables deep, and for this many values.
const PATCH_DEPTH: usize = 4;
const PATCH_VALUES: usize = 4096;

/// One kind.
pub struct Kind {
    /// `package:name`.
    pub name: Rc<str>,
    /// Who defined it.
    pub author: Author,
    /// Its own fields, as defined and patched.
    pub own: Pinned,
    /// Its fields after inheritance.
    pub table: Pinned,
    /// What the engine needs of those.
    pub resolved: Resolved,
    /// For each field, or entry such as `touch.enemy`, that a patch has changed.
    patched: FxHashMap<String, Author>,
}

/// The kinds of one VM.
pub struct Kinds {
    context: Rc<Context>,
    config: Rc<Config>,
    modules: Rc<Modules>,
    files: Rc<Files>,
    all: RefCell<Vec<Kind>>,
    /// For each package, by bare name.
    names: RefCell<Vec<FxHashMap<String, KindId>>>,
}

impl Kind {
    /// Who wrote a field that it has or inherits.
    pub fn author_of(&self, field: &str) -> Author {
        self.resolved.authors.get(field).copied().unwrap_or(self.author)
    }

    fn own_author(&self, field: &str) -> Author {
        self.patched.get(field).copied().unwrap_or(self.author)
    }
}

/// Each value in a definition, by its path. A parent in `is` counts as `is.<its name>`.
fn flatten<'l>(lua: &'l Lua, table: Table<'l>, prefix: &str, depth: usize, into: &mut BTreeMap<String, Value<'l>>) {
    let room = PATCH_VALUES.saturating_sub(into.len());
    for (key, value) in table.entries().filter(|(key, _)| key.is_public()).take(room) {
        let name = if prefix == "is." { value.str() } else { key.str() };
        let path = format!("{prefix}{}", name.map_or_else(|| show(lua, key, 0), |name| name.text().into()));
        if let Some(inner) = value.table().filter(|inner| depth > 0 && !inner.is_frozen()) {
            flatten(lua, inner, &format!("{path}."), depth - 1, into);
        }
        into.insert(path, value);
    }
}

fn flattened(lua: &Lua, definition: Pinned) -> BTreeMap<String, Value<'_>> {
    let mut values = BTreeMap::new();
    flatten(lua, definition.table(lua), "", PATCH_DEPTH, &mut values);
    values
}

impl Kinds {
    pub(crate) fn new(context: Rc<Context>, config: Rc<Config>, modules: Rc<Modules>, files: Rc<Files>) -> Self {
        let names = vec![FxHashMap::default(); context.program.packages().len()].into();
        Self { context, config, modules, files, all: RefCell::default(), names }
    }

    /// A kind that exists.
    #[inline]
    pub fn get(&self, kind: KindId) -> Ref<'_, Kind> {
        Ref::map(self.all.borrow(), |all| &all[kind.index()])
    }

    /// The kind of an entity, unless an edit has deleted it since the entity was removed.
    #[inline]
    pub fn try_get(&self, kind: KindId) -> Option<Ref<'_, Kind>> {
        Ref::filter_map(self.all.borrow(), |all| all.get(kind.index())).ok()
    }

    /// Every kind, in the order of definition.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = KindId> + use<> {
        (0..self.all.borrow().len() as u16).map(KindId)
    }

    /// The kind that `author` means by a name.
    #[inline]
    pub fn find(&self, name: &str, author: PackageId) -> Option<KindId> {
        let names = self.names.borrow();
        self.context.program.resolve(name, author, |package, name| names[usize::from(package)].get(name).copied())
    }

    /// As [`Self::find`], in any letter case.
    pub fn find_loosely(&self, name: &str, author: PackageId) -> Option<KindId> {
        let names = self.names.borrow();
        self.context.program.resolve(name, author, |package, name| {
            let (names, lower) = (&names[usize::from(package)], LazyCell::new(|| name.to_lowercase()));
            let alike = || names.iter().filter(|(known, _)| known.to_lowercase() == *lower).map(|(_, kind)| kind).min();
            names.get(name).or_else(|| names.get(&*lower)).or_else(alike).copied()
        })
    }

    /// The problem that a name is no kind's.
    #[cold]
    pub fn unknown(&self, name: &str) -> Problem {
        let all = self.all.borrow();
        let full_names = || all.iter().map(|kind| &*kind.name);
        let namesakes: Vec<&str> = full_names().filter(|known| known.ends_with(&format!(":{name}"))).collect();
        let help = if !namesakes.is_empty() {
            Some(format!("say which: {}", namesakes.join(" or ")))
        } else if name.contains(':') {
            did_you_mean(name, full_names())
        } else {
            did_you_mean(name, full_names().map(|known| known.rsplit(':').next().unwrap_or_default()))
        };
        Problem::new(format!("no kind named \"{name}\"")).help(help)
    }

    /// The kind that the running code means by a value.
    #[inline]
    pub fn given(&self, given: Named) -> Checked<KindId> {
        if given.value.str().is_none() {
            return Err(given.wrong("a kind's name"));
        }
        let name = given.text()?;
        self.find(&name, self.context.author(given.lua)).ok_or_else(|| self.unknown(&name))
    }

    /// The engine's field of that name in this game, if it has one.
    #[inline]
    pub(crate) fn engine_field(&self, name: &str) -> Option<Field> {
        Field::named(name).filter(|_| !fields::is_of_3d(name) || self.config.is_3d())
    }

    /// Adds a kind of the package that is loading.
    pub fn define<'l>(&self, lua: &'l Lua, name: &str, own: Table<'l>) -> Checked<()> {
        let author = self.modules.definer(lua);
        let all = &mut *self.all.borrow_mut();
        let names = &mut self.names.borrow_mut()[usize::from(author.package)];
        if name.is_empty() || name.contains(':') || all.len() >= MAX_KINDS {
            return Err(Problem::new("a kind needs a name with no \":\" in it, and a game has at most 20,000"));
        }
        if let Some(first) = names.get(name) {
            let help = format!("the first is at {}", self.modules.describe(all[first.index()].author.place));
            return Err(Problem::new(format!("the kind \"{name}\" is defined twice")).help(help));
        }
        names.insert(name.into(), KindId(all.len() as u16));
        all.push(Kind {
            name: format!("{}:{name}", self.context.program.id(author.package)).into(),
            author,
            own: Pinned::new(lua, own),
            table: Pinned::new(lua, lua.table(0, 0)),
            resolved: Resolved::default(),
            patched: FxHashMap::default(),
        });
        Ok(())
    }

    /// Lets the function at that place of the stack edit a kind's definition, and notes what it has changed.
    pub fn patch(&self, lua: &mut Lua, id: KindId, edit: usize, author: Author) {
        let own = self.get(id).own;
        let before = lua.table(0, 0);
        for (path, value) in flattened(lua, own) {
            before.set_field(lua, &path, value);
        }
        lua.push_all([before.into(), lua.arg(edit), own.get(lua)]);
        lua.call(1, Some(0));

        let (before, mut after) = (lua.top().table().expect("it was pushed"), flattened(lua, own));
        for (path, _) in before.named() {
            after.entry(path.text().into()).or_insert(Value::NIL);
        }
        let kind = &mut self.all.borrow_mut()[id.index()];
        for (path, value) in after.into_iter().filter(|(path, value)| before.field(lua, path) != *value) {
            let is_leaf = value.table().is_none_or(Table::is_frozen);
            if let Some(earlier) = kind.patched.insert(path.clone(), author).filter(|_| is_leaf) {
                self.context.note_conflict(format!("{path} of {}", kind.name), earlier.package, author.package);
            }
        }
    }
}
