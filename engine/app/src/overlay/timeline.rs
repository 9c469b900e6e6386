//! The bar at the bottom: the timeline, and the buttons that move through it.

use glam::{Vec2, vec4};
use reprise_geometry::Bounds;
use reprise_runtime::Game;
use reprise_scene::Color;
use reprise_script::Tick;

use super::widgets::{FAINT, TEXT, Ui};
use super::{Command, Tools};

/// The speeds that the slider has.
const SPEEDS: [f32; 9] = [0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0];

fn clock(tick: Tick) -> String {
    format!("{}:{:05.2}", tick / 3600, (tick % 3600) as f32 / 60.0)
}

impl Tools {
    /// Returns the tick that the pointer asks for.
    fn scrubber(&self, ui: &mut Ui, game: &Game) -> Option<Tick> {
        let (first, last) = game.timeline().into_inner();
        let share = |tick: Tick| tick.saturating_sub(first) as f32 / (last - first).max(1) as f32;
        let (area, asked) = ui.slider("time", f32::INFINITY, share(game.now()));
        if let Some((start, end)) = self.marks {
            let [from, to] = [start, end.unwrap_or(start)].map(|tick| area.min.x + area.size().x * share(tick));
            ui.fill(
                Bounds { min: area.min.with_x(from), max: area.max.with_x(to + 2.0) },
                Color(vec4(1.0, 0.8, 0.25, 0.45)),
            );
        }
        Some(first + (asked? * (last - first) as f32).round() as Tick).filter(|tick| *tick != game.now())
    }

    pub(super) fn show_timeline(&mut self, ui: &mut Ui, game: &mut Game, commands: &mut Vec<Command>) {
        ui.panel("timeline", Vec2::Y, f32::INFINITY, |ui| {
            commands.extend(self.scrubber(ui, game).map(Command::Seek));
            let marking =
                self.marks.map_or("Loop from here", |(_, end)| if end.is_some() { "End loop" } else { "Loop to here" });
            let buttons = [
                ("Back 5 s", "F4", false, Command::Back(300)),
                (if self.is_paused { "Play" } else { "Pause" }, "F5", false, Command::Pause),
                ("Back", "F6", false, Command::Back(1)),
                ("Step", "F7", false, Command::Step),
                ("Take over", "F8", false, Command::TakeOver),
                (marking, "F9", false, Command::Mark),
                ("Shapes", "F2", self.shows_shapes, Command::Shapes),
                ("Console", "F3", self.shows_console, Command::Console),
                ("Times", "", self.times.is_some(), Command::Times),
            ];
            let pressed = buttons.into_iter().filter(|(text, key, is_on, _)| ui.button(text, key, *is_on));
            commands.extend(pressed.map(|(.., command)| command));
            let (step, last) = (SPEEDS.partition_point(|speed| *speed < self.speed), (SPEEDS.len() - 1) as f32);
            self.speed = ui
                .slider("speed", 90.0, step as f32 / last)
                .1
                .map_or(self.speed, |it| SPEEDS[(it * last).round() as usize]);
            ui.label(&format!("{}×", self.speed), Some(42.0), TEXT);
            let state = if game.is_replaying() { "recorded input" } else { "live" };
            // A fixed width, or the bar would wrap and unwrap under the pointer.
            ui.label(&format!("{} · tick {} · {state} · F1 hides", clock(game.now()), game.now()), Some(320.0), FAINT);
        });
    }
}
