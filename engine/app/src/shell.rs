//! The menus: `scripts/shell`, running in a VM of its own, which alone has `host`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use reprise_packages::{Package, Problem};
use reprise_runtime::Library;
use reprise_scene::Stage;
use reprise_vm::{Crash, Device, Input, Options, Plain, Vm};

pub(crate) struct Shell {
    pub vm: Vm,
    pub stage: Rc<RefCell<Stage>>,
}

/// The size of a window in the menus' units, whatever its pixels.
pub(crate) fn view_of(window: Vec2) -> Vec2 {
    let window = window.max(Vec2::ONE);
    window / (window.x / 560.0).min(window.y / 720.0)
}

/// The path of a game's cover within the shell.
pub(crate) fn cover(game: &Package) -> Option<(String, &str)> {
    let own = ["cover.svg", "cover.png"].into_iter().find(|path| game.files.contains_key(*path))?;
    Some((format!("covers/{}/{own}", game.id()), own))
}

fn problem(crash: Crash) -> Problem {
    crash.problem
}

impl Shell {
    pub fn new(library: &Library, games: &[Arc<Package>]) -> Result<Self, Problem> {
        let mut package = Arc::unwrap_or_clone(library.script("shell")?);
        package
            .files
            .extend(games.iter().filter_map(|game| cover(game).map(|(path, own)| (path, game.files[own].clone()))));
        let (program, stage) = (library.program(package.into(), &[], Default::default())?, Rc::default());
        let mut vm = Vm::load(&program, &stage, Options { is_shell: true, ..Options::default() }).map_err(problem)?;
        vm.begin(0, Plain::Nil, Default::default()).map_err(problem)?;
        Ok(Self { vm, stage })
    }

    pub fn tell(&mut self, event: &str, value: &Plain) -> Result<(), Problem> {
        self.vm.tell(event, value).map_err(problem)
    }

    /// Plays a tick. Returns what the menus have asked for.
    pub fn step(&mut self, input: &Input, view: Vec2) -> Result<Vec<Plain>, Problem> {
        self.vm.set_view(view).and_then(|()| self.vm.tick(input)).map_err(problem)?;
        Ok(self.vm.take_output().requests)
    }

    pub fn draw(&mut self, view: Vec2, device: Device) -> Result<(), Problem> {
        self.stage.borrow_mut().viewer.device = device.name();
        self.vm.set_view(view).and_then(|()| self.vm.draw()).map_err(problem)
    }
}
