//! The window that shows where a tick's time goes.

use std::cmp::Reverse;
use std::time::Duration;

use egui::{Grid, Rect, Ui, Window, vec2};
use reprise_runtime::Game;
use reprise_vm::{Profile, Tick};

const MEASURED_FOR: Duration = Duration::from_millis(500);
const ROWS: usize = 12;

#[derive(Default)]
pub(super) struct Times {
    /// The last measurement, and the ticks that it covers.
    shown: (Profile, u32),
    /// When the next began, and its ticks so far.
    began: Duration,
    ticks: u32,
    last_tick: Tick,
}

impl Times {
    pub fn follow(&mut self, now: Tick) {
        self.ticks += u32::from(self.last_tick + 1 == now);
        self.last_tick = now;
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, room: Rect, game: &mut Game, now: Duration) -> bool {
        let history = game.history_bytes() as f64 / 1e6;
        let Some(vm) = game.vm() else { return true };
        if now - self.began >= MEASURED_FOR && self.ticks > 0 {
            self.shown = (vm.profile(true).unwrap_or_default(), self.ticks);
            (self.began, self.ticks) = (now, 0);
        }
        let ((profile, ticks), mut is_open) = (&self.shown, true);
        let window = Window::new("Time per tick").open(&mut is_open).resizable(false);
        window.default_pos(room.left_top() + vec2(8.0, 8.0)).constrain_to(room).show(ui, |ui| {
            let memory = vm.memory() as f64 / 1e6;
            ui.label(format!("{} entities · Lua {memory:.1} MB · history {history:.1} MB", vm.population()));
            let motion = [("motion and contacts".to_string(), profile.motion)].into();
            Grid::new("times").striped(true).show(ui, |ui| {
                for (heading, times) in
                    [("Engine", &motion), ("Packages", &profile.packages), ("Kinds", &profile.kinds)]
                {
                    ui.strong(heading);
                    ui.end_row();
                    let mut slowest: Vec<_> = times.iter().collect();
                    slowest.sort_by_key(|(_, time)| Reverse(**time));
                    for (name, time) in slowest.into_iter().take(ROWS) {
                        ui.label(name);
                        ui.monospace(format!("{:.3} ms", time.as_secs_f64() * 1e3 / f64::from((*ticks).max(1))));
                        ui.end_row();
                    }
                }
            });
        });
        is_open
    }
}
