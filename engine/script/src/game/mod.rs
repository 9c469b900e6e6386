//! One of each part, and the order in which they take their turns: in a load, in a tick and in a drawing.

mod drawing;
mod tick;

use std::cell::RefCell;
use std::rc::Rc;

pub use drawing::Canvas;
use reprise_luau::{Embedder, Lua, LuaError, Value};
use reprise_packages::{Manifest, Problem};
use reprise_program::{GAME, Plain, Program, data_type};
use reprise_scene::{Camera, Stage};
use reprise_sim::Random;

use crate::camera::GameCamera;
use crate::config::Config;
use crate::context::{Context, Options};
use crate::coroutines::Coroutines;
use crate::crash::{Blame, Crash};
use crate::data::DataFiles;
use crate::entities::Entities;
use crate::events::Events;
use crate::files::Files;
use crate::input::{Inputs, SavedInputs};
use crate::kinds::Kinds;
use crate::loops::Loops;
use crate::modules::{Modules, is_guest_path};
use crate::profile::Profile;
use crate::progress::Progress;
use crate::random::RandomStreams;
use crate::store::{Store, Stores};
use crate::timers::Timers;
use crate::values::{Checked, thrown};

/// What the bindings of one VM work on. Each field is described where its type is.
#[expect(missing_docs)]
pub struct Host {
    pub context: Rc<Context>,
    pub config: Rc<Config>,
    pub random: Rc<RandomStreams>,
    pub modules: Rc<Modules>,
    pub files: Rc<Files>,
    pub data: DataFiles,
    pub coroutines: Coroutines,
    pub loops: Loops,
    pub kinds: Rc<Kinds>,
    pub events: Events,
    pub timers: Rc<Timers>,
    pub entities: Rc<Entities>,
    pub inputs: Inputs,
    pub camera: GameCamera,
    pub stores: Stores,
    pub progress: Progress,
    pub canvas: Canvas,
    blame: Blame,
}

impl Embedder for Host {
    fn raise(&self, lua: &Lua, problem: Problem) -> String {
        self.blame.raise(lua, problem)
    }

    fn describe_error(&self, lua: &Lua, value: Value) -> String {
        thrown(lua, value)
    }
}

impl Host {
    /// With nothing loaded.
    pub fn new(lua: &Lua, program: Rc<Program>, stage: Rc<RefCell<Stage>>, options: Options) -> Self {
        let context = Rc::new(Context::new(lua, program, stage, options));
        let config = Rc::new(Config::new(lua, context.clone()));
        let random = Rc::new(RandomStreams::new(context.clone()));
        let modules = Rc::new(Modules::new(context.clone(), random.clone()));
        let files = Rc::new(Files::new(context.clone()));
        let kinds = Rc::new(Kinds::new(context.clone(), config.clone(), modules.clone(), files.clone()));
        let timers = Rc::new(Timers::new(lua));
        let entities =
            Rc::new(Entities::new(lua, context.clone(), modules.clone(), files.clone(), kinds.clone(), timers.clone()));
        Self {
            data: DataFiles::new(lua, context.clone(), modules.clone()),
            coroutines: Coroutines::new(lua),
            loops: Loops::new(lua),
            events: Events::new(lua, context.clone()),
            inputs: Inputs::default(),
            camera: GameCamera::new(config.clone(), entities.clone()),
            stores: Stores::default(),
            progress: Progress::new(context.clone()),
            canvas: Canvas::default(),
            blame: Blame::new(context.clone(), modules.clone()),
            context,
            config,
            random,
            modules,
            files,
            kinds,
            timers,
            entities,
        }
    }

    /// Ends loading: makes the world, and brings in the files that play may yet ask for.
    pub fn finish_loading(&self, lua: &mut Lua) -> Checked<()> {
        let program = &self.context.program;
        self.context.set_owner(GAME);
        self.entities.make_world(lua)?;
        for package in program.ids().skip(GAME.into()) {
            for path in program.package(package).files.keys().filter(|path| !is_guest_path(path)) {
                // A broken file that nothing uses is no error. Using it will raise the same problem again.
                if path.ends_with(".lua") {
                    self.modules.load_file(lua, package, path).ok();
                } else if data_type(path).is_some() && path != Manifest::FILE {
                    self.data.load(lua, &(package, path.clone())).ok();
                }
            }
        }
        Ok(())
    }

    /// Starts a new run: tick 0.
    pub fn begin(&self, lua: &mut Lua, seed: u64, start_value: Plain, store: Store) -> Checked<()> {
        self.random.restore(Random::new(seed));
        self.inputs.restore(SavedInputs::default());
        self.camera.restore(Camera::default());
        self.stores.restore(store);
        self.progress.begin(start_value);
        self.start_packages(lua)
    }

    /// The crash that an entry into Lua has ended with, if it has.
    pub fn explain<T>(&self, outcome: Result<Checked<T>, LuaError>) -> Result<T, Crash> {
        let crash = match outcome {
            Ok(Ok(result)) => return Ok(result),
            Ok(Err(problem)) => self.blame.of_problem(problem),
            Err(error) => self.blame.of_error(error),
        };
        Err(Crash { is_vague: self.entities.has_invalid_mirror(), ..crash })
    }

    /// Starts or stops measuring, and returns what was measured since the last call.
    pub fn profile(&self, on: bool) -> Option<Profile> {
        let times = self.context.profiler.restart(on)?;
        let program = &self.context.program;
        Some(Profile {
            packages: times.packages.into_iter().map(|(id, time)| (program.id(id).into(), time)).collect(),
            kinds: times.kinds.into_iter().map(|(id, time)| (self.kinds.get(id).name.to_string(), time)).collect(),
            motion: times.motion,
        })
    }
}
