//! `--verify-state`: a second VM that draws and is rebuilt from snapshots, and must never stray from the game itself.

use std::cell::RefCell;
use std::rc::Rc;

use reprise_packages::Problem;
use reprise_scene::Stage;
use reprise_vm::{Crash, Snapshot, Vm};

use crate::Game;

/// Follows one game.
#[derive(Default)]
pub struct Twin {
    vm: Option<Vm>,
    stage: Rc<RefCell<Stage>>,
    /// The game's last break when the twin was built. After another, it must start afresh.
    since: Option<(u32, u64)>,
}

fn compare(game: &Snapshot, twin: &Snapshot, after: &str) -> Result<(), Crash> {
    if game.hash() == twin.hash() {
        return Ok(());
    }
    let message =
        format!("at tick {}, the state differs from an unbroken run {after}: {}", game.tick, twin.difference(game));
    Err(Problem::new(message).into())
}

impl Twin {
    /// Plays the tick that the game has just played. With `check`, it then draws, is compared, and is rebuilt.
    pub fn follow(&mut self, game: &mut Game, check: bool) -> Result<(), Problem> {
        self.try_to_follow(game, check).map_err(|crash| crash.problem)
    }

    fn try_to_follow(&mut self, game: &mut Game, check: bool) -> Result<(), Crash> {
        let since = game
            .history
            .unbroken_since(game.now())
            .filter(|it| it.is_break)
            .map(|it| (it.tick, Rc::as_ptr(&it.program).addr() as u64));
        let is_abreast = |vm: &Vm| vm.now() + 1 == game.now() && (since.is_none() || since == self.since);
        let mut vm = self.vm.take().filter(is_abreast);
        if let Some(vm) = &mut vm {
            vm.tick(&game.history.inputs.get(game.now()).unwrap_or_default())?;
            vm.take_output();
        }
        if check || vm.is_none() {
            let unbroken = game.snapshot()?;
            if let Some(vm) = &mut vm {
                compare(&unbroken, &vm.snapshot()?, "since the last restore")?;
                vm.draw()?;
                compare(&unbroken, &vm.snapshot()?, "after drawing, which must change no state")?;
            }
            let mut rebuilt = Vm::load(game.program(), &self.stage, game.setup.options)?;
            rebuilt.restore(&unbroken)?;
            compare(&unbroken, &rebuilt.snapshot()?, "after a restore")?;
            (vm, self.since) = (Some(rebuilt), since);
        }
        self.vm = vm;
        Ok(())
    }
}
