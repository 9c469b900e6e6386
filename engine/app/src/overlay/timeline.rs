//! The bar under the game: the timeline, and the buttons that move through it.

use egui::{Button, Color32, Frame, Panel, Rect, Sense, Slider, Ui, pos2, vec2};
use reprise_runtime::Game;
use reprise_vm::Tick;

use super::{Command, Overlay};

/// About how wide the buttons are in one row, in points.
const BUTTONS_WIDTH: f32 = 1120.0;
/// Under this width, the scrubber needs the room of the clock.
const NARROW: f32 = 640.0;

fn clock(tick: Tick) -> String {
    format!("{}:{:05.2}", tick / 3600, (tick % 3600) as f32 / 60.0)
}

impl Overlay {
    /// The likely height of the timeline in a window of that width, both in points.
    pub fn timeline_height(width: f32) -> f32 {
        33.0 + 24.0 * (BUTTONS_WIDTH / width).ceil()
    }

    /// Returns where it lies.
    pub(super) fn show_timeline(&mut self, ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) -> Rect {
        let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(6.0);
        let panel = Panel::bottom("timeline").frame(frame).resizable(false);
        let shown = panel.show(ui, |ui| {
            ui.horizontal(|ui| {
                let state = if game.is_replaying() { "recorded" } else { "live" };
                // The text has a fixed width, or the scrubber would move under the pointer.
                if ui.available_width() >= NARROW {
                    ui.monospace(format!("{:>8}", clock(game.now())));
                }
                ui.monospace(format!("tick {:<6} {state:<8}", game.now()));
                commands.extend(self.show_scrubber(ui, game).map(Command::Seek));
            });
            ui.horizontal_wrapped(|ui| self.show_buttons(ui, commands));
        });
        shown.response.rect
    }

    /// Returns the tick that the pointer asks for.
    fn show_scrubber(&self, ui: &mut Ui, game: &Game) -> Option<Tick> {
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::CLICK | Sense::DRAG);
        let (first, last) = game.timeline().into_inner();
        let x =
            |tick: Tick| area.left() + area.width() * tick.saturating_sub(first) as f32 / (last - first).max(1) as f32;
        let band = |from: f32, to: f32, inset: f32, color| {
            let band = Rect::from_min_max(pos2(from, area.top() + inset), pos2(to, area.bottom() - inset));
            ui.painter().rect_filled(band, 2.0, color);
        };
        band(area.left(), area.right(), 4.0, Color32::from_gray(70));
        band(area.left(), x(game.now()), 4.0, Color32::from_rgb(70, 130, 200));
        if let Some((start, end)) = self.marks {
            band(x(start), x(end.unwrap_or(start)) + 2.0, 1.0, Color32::from_rgba_unmultiplied(255, 200, 60, 130));
        }
        band(x(game.now()) - 2.0, x(game.now()) + 2.0, 0.0, Color32::WHITE);
        let share = ((response.interact_pointer_pos()?.x - area.left()) / area.width()).clamp(0.0, 1.0);
        Some(first + (share * (last - first) as f32).round() as Tick).filter(|tick| *tick != game.now())
    }

    fn show_buttons(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let marking = match self.marks {
            None => "Loop from here",
            Some((_, None)) => "Loop to here",
            Some((_, Some(_))) => "End loop",
        };
        // Each with a width that its other texts fit too, or the bar would wrap anew and resize the game.
        let buttons = [
            ("Back 5 s", "F4", 0.0, false, Command::Back(300)),
            (if self.is_paused { "Play" } else { "Pause" }, "F5", 84.0, false, Command::Pause),
            ("Back", "F6", 0.0, false, Command::Back(1)),
            ("Step", "F7", 0.0, false, Command::Step),
            ("Take over", "F8", 0.0, false, Command::TakeOver),
            (marking, "F9", 132.0, false, Command::Mark),
            ("Shapes", "F2", 0.0, self.shows_shapes, Command::Shapes),
            ("Console", "F3", 0.0, self.console.is_open(), Command::Console),
            ("Times", "", 0.0, self.times.is_some(), Command::Times),
            ("Hide", "F1", 0.0, false, Command::Hide),
        ];
        for (text, key, width, is_on, command) in buttons {
            let button = Button::new(text).shortcut_text(key).selected(is_on).min_size(vec2(width, 0.0));
            if ui.add(button.sense(Sense::CLICK).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                commands.push(command);
            }
        }
        ui.allocate_ui(vec2(170.0, ui.spacing().interact_size.y), |ui| {
            ui.add(Slider::new(&mut self.speed, 0.05..=4.0).logarithmic(true).fixed_decimals(2).suffix("×"));
        });
    }
}
