//! Everything outside Lua that the bindings of one VM work on.
//!
//! A binding may call back into Lua, so it borrows a part only for as long as it makes no such call.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;
use reprise_packages::Problem;
use reprise_scene::{Camera, Color, Framing, Looks, Stage, Viewpoint};
use reprise_sim::{Random, TimerId, Timers, World};
use serde::{Deserialize, Serialize};

use crate::api::draw::Canvas;
use crate::api::events::Events;
use crate::api::timers::Task;
use crate::data::Sheets;
use crate::entity::EntityTables;
use crate::files::Files;
use crate::kinds::KindTable;
use crate::loading::Loading;
use crate::luau::{Anchors, Lua, Pinned, Value};
use crate::modules::Modules;
use crate::order::{self, Orders};
use crate::program::{GAME, PackageId};
use crate::updates::Updates;
use crate::{Action, Input, Options, Plain, Profile, Program};

/// What is running, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Loading,
    Playing,
    Drawing,
    Watching,
}

/// What `game { … }` sets.
#[derive(Clone)]
pub struct Settings {
    /// The size of the view.
    pub view: Vec2,
    /// What shows where nothing is drawn.
    pub background: Color,
    /// What the player can do.
    pub actions: Vec<Action>,
    /// The kind that stands for the player in the ghost of another run.
    pub ghost: Option<String>,
    /// Whether the game has named its actions, so that any other name is a mistake.
    pub(crate) names_actions: bool,
    pub(crate) camera: Camera,
    /// What the game says, and once loading has ended, what it is.
    pub(crate) is_3d: Option<bool>,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    /// What the game calls it.
    pub outcome: Option<String>,
    /// The score.
    pub score: Option<f64>,
}

/// Packages' lasting data, by package and key.
pub type Store = BTreeMap<String, BTreeMap<String, Plain>>;

/// The state of play that lies in neither the world nor Lua.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Play {
    pub random: Random,
    pub input: Input,
    pub last_input: Input,
    pub camera: Camera,
    /// The file, with its package, the volume and the fade.
    pub music: (Option<String>, f32, f32),
    pub finish: Option<Finish>,
    /// The packages that have had their "start".
    pub started: Vec<String>,
    pub start_value: Plain,
    pub store: Store,
    /// What each package's store weighs, once that has been worked out.
    #[serde(skip)]
    pub store_bytes: BTreeMap<PackageId, usize>,
}

impl Play {
    pub fn new(seed: u64, start_value: Plain, store: Store) -> Self {
        Self { random: Random::new(seed), start_value, store, ..Self::default() }
    }
}

/// What a game has to tell the outside since it was last asked.
#[derive(Default)]
pub struct Output {
    /// What `print` wrote.
    pub prints: Vec<String>,
    pub(crate) printed: usize,
    /// What the shell has asked for.
    pub requests: Vec<Plain>,
    /// What is wrong but stops nothing.
    pub warnings: Vec<Problem>,
    /// Each key that `store.set` has changed. When the output is taken it gets its value, which may be `nil`.
    pub store_changes: Store,
    /// What `world.restart` was given, if it was called.
    pub restart: Option<Plain>,
}

/// Strings and tables that are needed too often to look up.
pub(crate) struct Known {
    pub pos: Pinned,
    pub vel: Pinned,
    pub angle: Pinned,
    pub spin: Pinned,
    pub normal: Pinned,
    pub time: Pinned,
    pub tick: Pinned,
    pub entity: Pinned,
    /// The root that `world.finish` sets if it is told `resumable`.
    pub resumable: Pinned,
    pub next: Pinned,
    /// The iterator of an ordered loop.
    pub step: Pinned,
    /// The methods of every entity.
    pub methods: Pinned,
    /// The `world` table.
    pub world: Pinned,
    /// The root of all Lua state: globals, modules, kinds, handlers and data, by name.
    pub roots: Pinned,
    /// The engine's own functions and tables that are no globals, by name.
    pub internals: Pinned,
}

pub(crate) struct Host {
    pub program: Rc<Program>,
    pub options: Options,
    pub known: Known,
    pub anchors: Anchors,
    pub phase: Cell<Phase>,
    /// Whose timer or handler is running, for when only the standard library is on the stack.
    pub owner: Cell<PackageId>,
    pub modules: RefCell<Modules>,
    pub loading: RefCell<Loading>,
    pub kinds: RefCell<KindTable>,
    pub sheets: RefCell<Sheets>,
    pub settings: RefCell<Settings>,
    pub world: RefCell<World>,
    pub entities: EntityTables,
    pub updates: Updates,
    pub timers: RefCell<Timers<Task>>,
    pub events: RefCell<Events>,
    pub orders: RefCell<Orders>,
    pub play: RefCell<Play>,
    /// The stream of the file being loaded, or of the bot.
    pub side_random: RefCell<Random>,
    pub stage: Rc<RefCell<Stage>>,
    pub looks: RefCell<Looks>,
    pub canvas: RefCell<Canvas>,
    pub output: RefCell<Output>,
    pub profile: RefCell<Option<Profile>>,
    /// The last problem raised as a Lua error, with the text that Lua got.
    pub raised: RefCell<Option<(String, Problem)>>,
    /// Where this tick last made a coroutine or an iterator that may still be about.
    pub fleeting: RefCell<crate::api::base::Fleeting>,
    pub files: RefCell<Files>,
}

impl Host {
    pub fn new(lua: &Lua, program: Rc<Program>, stage: Rc<RefCell<Stage>>, options: Options) -> Self {
        let [pos, vel, angle, spin, normal, time, tick, entity, resumable] =
            ["pos", "vel", "angle", "spin", "normal", "time", "tick", "entity", "resumable"]
                .map(|name| Pinned::new(lua, lua.str(name)));
        let [methods, world, roots, internals] = [(); 4].map(|()| Pinned::new(lua, lua.table(0, 0)));
        let [next, step] =
            [lua.binding(order::next), lua.binding(order::step)].map(|function| Pinned::new(lua, function));
        let (view, actions) = (Vec2::new(1280.0, 720.0), Action::defaults());
        Self {
            known: Known {
                pos,
                vel,
                angle,
                spin,
                normal,
                time,
                tick,
                entity,
                resumable,
                next,
                step,
                methods,
                world,
                roots,
                internals,
            },
            anchors: Anchors::new(lua),
            phase: Phase::Loading.into(),
            owner: GAME.into(),
            modules: RefCell::default(),
            loading: RefCell::default(),
            kinds: RefCell::default(),
            sheets: RefCell::default(),
            settings: Settings {
                view,
                background: Color::BLACK,
                actions,
                ghost: None,
                names_actions: false,
                camera: Camera::default(),
                is_3d: None,
            }
            .into(),
            world: RefCell::default(),
            entities: EntityTables::new(lua),
            updates: Updates::new(lua),
            timers: Timers::new(TimerId(0)).into(),
            events: RefCell::default(),
            orders: RefCell::default(),
            play: RefCell::default(),
            side_random: RefCell::default(),
            looks: RefCell::default(),
            canvas: RefCell::default(),
            output: RefCell::default(),
            profile: RefCell::default(),
            raised: RefCell::default(),
            fleeting: RefCell::default(),
            files: RefCell::default(),
            program,
            options,
            stage,
        }
    }

    /// One of the engine's own functions or tables.
    pub fn internal<'l>(&self, lua: &'l Lua, name: &str) -> Value<'l> {
        self.known.internals.table(lua).field(lua, name)
    }

    /// The package that bare names belong to here: that of the innermost running code that is not `@std`.
    #[inline]
    pub fn author(&self, lua: &Lua) -> PackageId {
        match lua.caller(PackageId::MAX.into()) as PackageId {
            0 => self.owner.get(),
            package => package,
        }
    }

    /// Refuses a look at the world while files load.
    #[inline]
    pub fn may_look(&self, what: &str) -> Result<(), Problem> {
        if self.phase.get() != Phase::Loading {
            return Ok(());
        }
        let help = "loading only defines; move this into on(\"start\", function() … end)".to_string();
        Err(Problem::new(format!("{what} cannot be used while files load")).help(help))
    }

    /// Refuses a change to the game from anything but play.
    #[inline]
    pub fn may_change(&self, what: &str) -> Result<(), Problem> {
        match self.phase.get() {
            Phase::Playing => Ok(()),
            Phase::Loading => self.may_look(what),
            Phase::Drawing => Err(Problem::new(format!("{what} cannot be used while drawing, which changes no state"))),
            Phase::Watching => Err(Problem::new(format!("{what} cannot be used by a bot, which can change nothing"))),
        }
    }

    /// Refuses a definition once loading has ended.
    pub fn may_define(&self, what: &str) -> Result<(), Problem> {
        let late = || Problem::new(format!("{what} can only be used while files load, outside any handler"));
        (self.phase.get() == Phase::Loading).then_some(()).ok_or_else(late)
    }

    #[inline]
    pub fn is_3d(&self) -> bool {
        self.settings.borrow().is_3d == Some(true)
    }

    pub fn framing(&self) -> Framing {
        let settings = self.settings.borrow();
        self.play.borrow().camera.framing(&settings.camera, settings.view, self.is_3d())
    }

    /// What the camera sees now.
    pub fn viewpoint(&self) -> Viewpoint {
        self.framing().viewpoint()
    }

    pub fn warn(&self, problem: Problem) {
        let warnings = &mut self.output.borrow_mut().warnings;
        if warnings.len() < 200 && !warnings.contains(&problem) {
            warnings.push(problem);
        }
    }
}
