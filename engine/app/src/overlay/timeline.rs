//! The bar at the bottom: the timeline, and the buttons that move through it.

use egui::{Color32, Rect, Sense, Slider, Ui, pos2, vec2};
use reprise_runtime::Game;
use reprise_script::Tick;

use super::{Command, Tools};
use crate::app::App;

fn clock(tick: Tick) -> String {
    format!("{}:{:05.2}", tick / 3600, (tick % 3600) as f32 / 60.0)
}

/// Returns the tick that the pointer asks for.
fn scrubber(ui: &mut Ui, tools: &Tools, game: &Game) -> Option<Tick> {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::CLICK | Sense::DRAG);
    let (first, last) = game.timeline().into_inner();
    let x = |tick: Tick| area.left() + area.width() * tick.saturating_sub(first) as f32 / (last - first).max(1) as f32;
    let band = |from: f32, to: f32, inset: f32, color| {
        ui.painter().rect_filled(
            Rect::from_min_max(pos2(from, area.top() + inset), pos2(to, area.bottom() - inset)),
            2.0,
            color,
        )
    };
    band(area.left(), area.right(), 4.0, Color32::from_gray(70));
    band(area.left(), x(game.now()), 4.0, Color32::from_rgb(70, 130, 200));
    tools.marks.map(|(start, end)| {
        band(x(start), x(end.unwrap_or(start)) + 2.0, 1.0, Color32::from_rgba_unmultiplied(255, 200, 60, 130))
    });
    band(x(game.now()) - 2.0, x(game.now()) + 2.0, 0.0, Color32::WHITE);
    let share = ((response.interact_pointer_pos()?.x - area.left()) / area.width()).clamp(0.0, 1.0);
    Some(first + (share * (last - first) as f32).round() as Tick).filter(|tick| *tick != game.now())
}

impl App {
    pub(super) fn show_timeline(&mut self, ui: &mut Ui) {
        let (Some(tools), Some(session)) = (&mut self.tools, &mut self.session) else { return };
        let (game, mut commands) = (session.game(), Vec::new());
        let frame = egui::Frame::new().fill(Color32::from_black_alpha(190)).inner_margin(6.0);
        egui::Panel::bottom("timeline").frame(frame).show(ui, |ui| {
            commands.extend(scrubber(ui, tools, game).map(Command::Seek));
            ui.horizontal_wrapped(|ui| {
                let marking = tools
                    .marks
                    .map_or("Loop from here", |(_, end)| if end.is_some() { "End loop" } else { "Loop to here" });
                let buttons = [
                    ("Back 5 s", "F4", Command::Seek(game.now().saturating_sub(300))),
                    (if tools.is_paused { "Play" } else { "Pause" }, "F5", Command::Pause),
                    ("Back", "F6", Command::Seek(game.now().saturating_sub(1))),
                    ("Step", "F7", Command::Step),
                    ("Take over", "F8", Command::TakeOver),
                    (marking, "F9", Command::Mark),
                ];
                for (label, key, command) in buttons {
                    // Never focused, or the game's own Space and Enter would press it.
                    commands.extend(
                        ui.add(egui::Button::new(label).shortcut_text(key).sense(Sense::CLICK))
                            .clicked()
                            .then_some(command),
                    );
                }
                ui.add(Slider::new(&mut tools.speed, 0.05..=4.0).logarithmic(true).max_decimals(2).suffix("×"))
                    .surrender_focus();
                let mut shows_times = tools.times.is_some();
                for (flag, label) in [
                    (&mut tools.shows_shapes, "Shapes F2"),
                    (&mut tools.shows_console, "Console F3"),
                    (&mut shows_times, "Times"),
                ] {
                    let toggle = ui.toggle_value(flag, label);
                    toggle.surrender_focus();
                    self.is_stale |= toggle.changed();
                }
                if shows_times != tools.times.is_some() {
                    tools.times = shows_times.then(|| (Default::default(), 0, std::time::Instant::now()));
                    game.vm().map(|vm| vm.profile(shows_times));
                }
                let state = if game.is_replaying() { "recorded input" } else { "live" };
                ui.label(format!("{} · tick {} · {state} · F1 hides", clock(game.now()), game.now()));
            });
        });
        commands.into_iter().for_each(|command| self.command(command));
    }
}
