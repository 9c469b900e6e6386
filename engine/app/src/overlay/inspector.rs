//! The overlay's windows: the selected entity, the console, and where the time goes.

use std::time::{Duration, Instant};

use glam::{Vec2, vec2};
use reprise_runtime::Game;

use super::widgets::{FAINT, ROW, TEXT, Ui};
use super::{Command, Tools};

const MEASURED_FOR: Duration = Duration::from_millis(500);
/// The owner of the console's line, which no field of an entity can be named.
pub(super) const CONSOLE: &str = "> ";

impl Tools {
    /// Runs a line of Lua in the game. If it fails, the game is as it was.
    fn evaluate(&mut self, game: &mut Game, line: &str) {
        self.say(format!("> {line}"));
        match game.intervene(|vm| vm.evaluate(line)) {
            Ok(result) if result.is_empty() => {}
            Ok(result) => self.say(result),
            Err(problem) => {
                self.say(format!("error: {}", problem.message));
                self.shows_console = true;
            }
        }
    }

    /// Returns whether the game must be drawn again.
    pub(super) fn show_inspector(&mut self, ui: &mut Ui, game: &mut Game) -> bool {
        let Some((id, entity)) = self.selected.and_then(|id| Some((id, game.vm()?.inspect(id)?))) else { return false };
        let (mut is_open, mut edit) = (true, None);
        ui.panel("entity", Vec2::X, 360.0, |ui| {
            is_open = ui.title(&format!("{} #{}", entity.kind, id.0));
            if ui.button("Draw its path", "", self.traces.contains_key(&id)) && self.traces.remove(&id).is_none() {
                self.traces.insert(id, Default::default());
            }
            ui.label("orange before a save, blue since", Some(f32::INFINITY), FAINT);
            let rows = ui.scroll(entity.fields.len(), (ui.size.y * 0.55 / ROW) as usize, false);
            for (name, value) in &entity.fields[rows.clone()] {
                ui.label(name, Some(120.0), FAINT);
                if let Some(text) = ui.field(name, value).filter(|text| text != value) {
                    edit = Some(format!("world.get({}).{name} = {text}", id.0));
                }
            }
            if rows.end < entity.fields.len() {
                ui.label(&format!("{} more below", entity.fields.len() - rows.end), None, FAINT);
            }
        });
        self.selected.take_if(|_| !is_open);
        edit.inspect(|line| self.evaluate(game, line)).is_some() || !is_open
    }

    /// Returns whether the game must be drawn again.
    pub(super) fn show_console(&mut self, ui: &mut Ui, game: &mut Game) -> bool {
        let mut entered = None;
        ui.panel("console", vec2(0.0, 0.55), 560.0, |ui| {
            self.shows_console = ui.title("Console: Lua, with the game's globals");
            let rows = ui.scroll(self.log.len(), 10.min((ui.size.y * 0.35 / ROW) as usize), true);
            self.log[rows].iter().for_each(|line| ui.label(line, Some(f32::INFINITY), TEXT));
            entered = ui.field(CONSOLE, "").inspect(|_| ui.focus(CONSOLE));
        });
        entered.inspect(|line| self.evaluate(game, line)).is_some()
    }

    pub(super) fn show_times(&mut self, ui: &mut Ui, game: &mut Game, commands: &mut Vec<Command>) {
        let history = game.history_bytes() as f64 / 1e6;
        let (Some((profile, ticks, since)), Some(vm)) = (&mut self.times, game.vm()) else { return };
        if since.elapsed() >= MEASURED_FOR && self.ticks_measured > 0 {
            (*profile, *ticks, *since) =
                (vm.profile(true).unwrap_or_default(), std::mem::take(&mut self.ticks_measured), Instant::now());
        }
        ui.panel("times", Vec2::ZERO, 340.0, |ui| {
            commands.extend((!ui.title("Time per tick")).then_some(Command::Times));
            let memory = format!(
                "{} entities · Lua {:.1} MB · history {history:.1} MB",
                vm.population(),
                vm.memory() as f64 / 1e6
            );
            ui.label(&memory, Some(f32::INFINITY), TEXT);
            let motion = [("motion and contacts".to_string(), profile.motion)].into();
            for (heading, times) in [("Engine", &motion), ("Packages", &profile.packages), ("Kinds", &profile.kinds)] {
                ui.label(heading, Some(f32::INFINITY), FAINT);
                let mut slowest: Vec<_> = times.iter().collect();
                slowest.sort_by_key(|(_, time)| std::cmp::Reverse(**time));
                for (name, time) in slowest.into_iter().take(12) {
                    ui.label(name, Some(240.0), TEXT);
                    let each = time.as_secs_f64() * 1e3 / f64::from((*ticks).max(1));
                    ui.label(&format!("{each:.3} ms"), Some(f32::INFINITY), TEXT);
                }
            }
        });
    }
}
