//! Whose fault a failure is, where the stack cannot tell: the same work is tried again without some mods.

use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Package, Problem};
use reprise_vm::{Crash, Input, Program, Snapshot, Vm};

use crate::Game;

/// A mod is to blame for a full world or memory if to drop it frees this share of the cap.
const RELIEF: f64 = 0.2;
/// No more mods than this are tried one by one.
const MAX_SUSPECTS: usize = 16;

/// The mod that turns a program which `works` into one that does not.
fn find_culprit(program: &Program, is_slow: bool, works: impl Fn(&Rc<Program>) -> bool) -> Option<&Arc<Package>> {
    let mods = program.mods();
    if mods.is_empty() {
        return None;
    }
    if !works(&Rc::new(program.with_first_mods(0))) {
        // The game may have come to rely on one mod, which another then breaks.
        let suspects = mods.iter().rev().take(if is_slow || mods.len() == 1 { 0 } else { MAX_SUSPECTS });
        return suspects.into_iter().find(|suspect| works(&Rc::new(program.without(suspect.id()))));
    }
    // It works with the first `good` mods, and not with the first `bad`.
    let (mut good, mut bad) = (0, mods.len());
    while good + 1 < bad {
        let middle = good.midpoint(bad);
        *(if works(&Rc::new(program.with_first_mods(middle))) { &mut good } else { &mut bad }) = middle;
    }
    Some(&mods[good])
}

/// Lays a failure of the game's code on a mod without which it `works`, if there is one.
pub(crate) fn blame_by_experiment(program: &Program, crash: Crash, works: impl Fn(&Rc<Program>) -> bool) -> Crash {
    if crash.problem.package != program.game().id() {
        return crash;
    }
    let Some(culprit) = find_culprit(program, crash.is_cap, works) else { return crash };
    let cause = &crash.problem;
    let mut problem = Problem::new(format!("with this mod, the game fails at {}: {}", cause.place(), cause.message))
        .in_file(culprit.id(), "")
        .help("it plays without the mod; look at what the mod patches, replaces and spawns".to_string());
    problem.traceback.clone_from(&cause.traceback);
    Crash { problem, ..crash }
}

impl Game {
    /// The failure of the next tick, laid on the package whose fault it is.
    pub(crate) fn explain_tick(&mut self, crash: Crash, input: &Input) -> Crash {
        let crash = self.games_own_failure(&crash, input).unwrap_or(crash);
        // Near a limit, any mod may tip the balance, and so must be shown to use much of it.
        if crash.is_cap || crash.is_exhaustion() {
            return self.greediest_mod(&crash, input).unwrap_or(crash);
        }
        let Some(before) = self.snapshot_if_modded() else { return crash };
        blame_by_experiment(&self.program, crash, |rest| matches!(self.trial(rest, &before, input), Some(Ok(_))))
    }

    /// The same for the failure of a drawing.
    pub(crate) fn explain_drawing(&mut self, crash: Crash) -> Crash {
        let Some(now) = self.snapshot_if_modded() else { return crash };
        let (stage, options) = (Rc::default(), self.setup.options);
        let draws = |rest: &Rc<Program>| {
            Vm::load(rest, &stage, options).is_ok_and(|mut vm| vm.restore(&now).is_ok() && vm.draw().is_ok())
        };
        blame_by_experiment(&self.program, crash, draws)
    }

    fn snapshot_if_modded(&mut self) -> Option<Snapshot> {
        if self.program.mods().is_empty() { None } else { self.snapshot().ok() }
    }

    /// Plays a tick from a snapshot under other code, in a VM of its own. `None` if it does not get as far as the tick.
    fn trial(&self, program: &Rc<Program>, before: &Snapshot, input: &Input) -> Option<Result<Vm, Crash>> {
        let mut vm = self.load(program, self.setup.options).ok()?;
        vm.restore(before).ok()?;
        Some(vm.tick(input).map(|()| vm))
    }

    /// If the tick fails at the same place in the game without the mod that is blamed, the fault is the game's.
    fn games_own_failure(&mut self, crash: &Crash, input: &Input) -> Option<Crash> {
        let (place, before) = (crash.place_in_game.as_ref()?, self.snapshot().ok()?);
        let played = self.trial(&Rc::new(self.program.without(&crash.problem.package)), &before, input)?;
        played.err().filter(|without| without.problem.place() == *place)
    }

    /// When something shared has run out, the mod without which the tick plays with much more room, found by halving.
    fn greediest_mod(&mut self, crash: &Crash, input: &Input) -> Option<Crash> {
        let program = self.program.clone();
        let has_other_suspect = program.mods().iter().any(|it| it.id() != crash.problem.package);
        // A mod can also use up the tick's time in the engine, where none of its code is on the stack.
        let is_shared = crash.is_exhaustion() || (crash.is_cap && crash.problem.package == program.game().id());
        let before = (is_shared && has_other_suspect).then(|| self.snapshot().ok())??;
        let fullness_without = |gone: &[Arc<Package>]| {
            let rest = gone.iter().fold(program.clone(), |rest, it| Rc::new(rest.without(it.id())));
            self.trial(&rest, &before, input).and_then(Result::ok).map_or(1.0, |vm| vm.fullness())
        };
        let mut suspects = Some(program.mods()).filter(|all| fullness_without(all) < 1.0 - RELIEF)?;
        while suspects.len() > 1 {
            // To drop an early mod also drops the later ones that need it, so a tie goes to those.
            let (early, late) = suspects.split_at(suspects.len() / 2);
            suspects = if fullness_without(early) < fullness_without(late) - RELIEF / 2.0 { early } else { late };
        }
        let is_another = suspects[0].id() != crash.problem.package;
        (is_another && fullness_without(suspects) < fullness_without(&[]) - RELIEF).then(|| {
            let help = "without this mod, the tick plays within the limits".to_string();
            let problem = Problem::new(&crash.problem.message).in_file(suspects[0].id(), "").help(help);
            Crash { is_cap: true, ..problem.into() }
        })
    }
}
