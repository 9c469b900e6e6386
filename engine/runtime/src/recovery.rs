//! What a script error does: back to the end of the last good tick, and then a mod goes or the game waits.

use std::rc::Rc;

use reprise_vm::{Crash, Input, Options, Program, Snapshot, Tick, Vm};

use crate::blame::blame_by_experiment;
use crate::{Game, OnError, Replay, Report};

impl Game {
    /// The program without the mod that is to blame, if mods are to be switched off.
    fn without_culprit(&mut self, program: &Program, crash: &Crash) -> Option<Rc<Program>> {
        let culprit = program
            .mods()
            .iter()
            .find(|it| it.id() == crash.problem.package && self.setup.on_error == OnError::SwitchOff)?;
        let rest = program.without(culprit.id());
        let gone = program.mods().iter().filter(|it| rest.mods().iter().all(|kept| kept.id() != it.id()));
        self.reports.extend(gone.map(|it| Report::ModOff(it.id().into())));
        Some(Rc::new(rest))
    }

    /// Loads a program and lets `prepare` give it its state, dropping each mod that fails on the way.
    /// Returns the VM and its snapshot, or sets the fault.
    pub(crate) fn switching_off_failures(
        &mut self,
        mut program: Rc<Program>,
        prepare: impl Fn(&Self, &mut Vm) -> Result<(), Crash>,
    ) -> Option<(Vm, Snapshot)> {
        loop {
            let attempt = |options| {
                let mut vm = self.load(&program, options).map_err(|crash| (crash, Vec::new()))?;
                let snapshot = prepare(self, &mut vm).and_then(|()| vm.snapshot());
                snapshot.map_err(|crash| (crash, vm.take_output().prints)).map(|snapshot| (vm, snapshot))
            };
            let (mut crash, prints) = match attempt(self.setup.options) {
                Ok(started) => return Some(started),
                Err(failed) => failed,
            };
            if crash.is_vague {
                crash =
                    attempt(Options { careful: true, ..self.setup.options }).err().map_or(crash, |(exact, _)| exact);
            }
            let works = |rest: &Rc<Program>| {
                self.load(rest, self.setup.options)
                    .is_ok_and(|mut vm| prepare(self, &mut vm).is_ok() && vm.snapshot().is_ok())
            };
            crash = blame_by_experiment(&program, crash, works);
            self.reports.push(Report::Error(crash.problem.clone(), None));
            let Some(rest) = self.without_culprit(&program, &crash) else {
                self.show_last_words(prints);
                self.fault = Some(crash.problem);
                return None;
            };
            program = rest;
        }
    }

    /// What a tick printed before it failed helps to find the cause, if that tick will never be played again.
    fn show_last_words(&mut self, prints: Vec<String>) {
        if self.setup.on_error == OnError::SwitchOff {
            self.reports.extend(prints.into_iter().map(Report::Print));
        }
    }

    /// After a tick has failed.
    pub(crate) fn recover(&mut self, mut crash: Crash, input: &Input) {
        let Some(broken) = self.vm.take() else { return };
        let (good, prints) = (broken.now() - 1, broken.take_output().prints);
        drop(broken);
        if crash.is_vague {
            let careful = self.rebuild(good, Options { careful: true, ..self.setup.options });
            crash = careful.ok().and_then(|mut vm| vm.tick(input).err()).unwrap_or(crash);
        }
        // The tick that failed may also be one of history's, if a cap was hit that was not hit before.
        let last_keyframe = self.history.before(good).map_or(good, |keyframe| keyframe.tick);
        let earlier =
            [0, 2, 16].map(|ticks| good.saturating_sub(ticks)).into_iter().filter(|tick| *tick > last_keyframe);
        self.vm = earlier.chain([last_keyframe]).find_map(|tick| self.rebuild(tick, self.setup.options).ok());
        crash = self.explain_tick(crash, input);
        let (replay, is_cap) = (self.replay_until(good + 1), crash.is_cap);
        self.deal_with(crash, replay, is_cap);
        if self.fault.is_some() {
            self.show_last_words(prints);
            self.history.forget_after(self.now(), false);
        }
    }

    /// Reports a failure, with the game at the end of the last good tick. `is_unrepeatable` is for one that
    /// a replay would not run into by itself.
    pub(crate) fn deal_with(&mut self, crash: Crash, replay: Option<Replay>, is_unrepeatable: bool) {
        let replay = replay.or_else(|| self.replay_until(self.now()));
        self.reports.push(Report::Error(crash.problem.clone(), replay.map(Box::new)));
        match self.without_culprit(&self.program.clone(), &crash) {
            Some(rest) => {
                if is_unrepeatable {
                    self.recording.stops.push((self.now(), crash.problem.package.clone()));
                }
                self.go_on_with(rest);
            }
            None => self.fault = Some(crash.problem),
        }
    }

    /// Goes on with fewer mods, in a way that a replay repeats.
    pub(crate) fn go_on_with(&mut self, program: Rc<Program>) {
        let before = match self.snapshot() {
            Ok(snapshot) => snapshot,
            Err(problem) => return self.halt(problem),
        };
        if let Some((vm, snapshot)) = self.switching_off_failures(program, |_, vm| vm.restore(&before)) {
            // The packages that stay have printed their loading once already.
            vm.discard_prints();
            self.adopt(vm, &snapshot);
        }
    }

    /// After a snapshot has found something that it cannot hold.
    pub(crate) fn recover_unsavable(&mut self, crash: Crash) {
        self.go_back_before_failure(crash, self.now());
    }

    /// Finds the last tick up to `tick` that plays and can be saved, and deals with the failure there.
    pub(crate) fn go_back_before_failure(&mut self, crash: Crash, tick: Tick) {
        let (mut good, mut bad) =
            (self.history.before(tick.saturating_sub(1)).map_or(0, |keyframe| keyframe.tick), tick);
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            let holds = self.rebuild(middle, self.setup.options).is_ok_and(|mut vm| vm.snapshot().is_ok());
            *(if holds { &mut good } else { &mut bad }) = middle;
        }
        self.vm = self.rebuild(good, self.setup.options).ok();
        self.deal_with(crash, self.replay_until(bad), true);
    }
}
