//! The overlay's windows: the selected entity, the console, and where the time goes.

use std::time::{Duration, Instant};

use egui::{Context, Grid, Key, ScrollArea, TextEdit, TextStyle, Window};
use reprise_runtime::Game;

use super::Tools;
use crate::app::App;

const MEASURED_FOR: Duration = Duration::from_millis(500);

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
}

impl App {
    pub(super) fn show_inspector(&mut self, context: &Context) {
        let (Some(tools), Some(session)) = (&mut self.tools, &mut self.session) else { return };
        let Some((id, entity)) = tools.selected.and_then(|id| Some((id, session.game().vm()?.inspect(id)?))) else {
            return;
        };
        let (mut is_open, mut edit) = (true, None);
        let window =
            Window::new(format!("{} #{}", entity.kind, id.0)).id(egui::Id::unique("entity")).open(&mut is_open);
        window.default_pos([context.content_rect().right() - 350.0, 16.0]).default_size([320.0, 420.0]).show(
            context,
            |ui| {
                let mut is_traced = tools.traces.contains_key(&id);
                if ui.checkbox(&mut is_traced, "Draw its path: orange before the last save, blue since").changed() {
                    if is_traced {
                        tools.traces.insert(id, Default::default())
                    } else {
                        tools.traces.remove(&id)
                    };
                }
                ScrollArea::vertical().show(ui, |ui| {
                    Grid::new("fields").num_columns(2).striped(true).show(ui, |ui| {
                        for (name, value) in entity.fields {
                            ui.label(&name);
                            let mut text = tools
                                .editing
                                .as_ref()
                                .filter(|(field, _)| *field == name)
                                .map_or(value.clone(), |(_, text)| text.clone());
                            let field = ui.add(
                                TextEdit::singleline(&mut text).font(TextStyle::Monospace).desired_width(f32::INFINITY),
                            );
                            if field.lost_focus() {
                                tools.editing.take_if(|(field, _)| *field == name);
                                edit = (text != value && ui.input(|input| input.key_pressed(Key::Enter)))
                                    .then(|| format!("world.get({}).{name} = {text}", id.0));
                            } else if field.has_focus() {
                                tools.editing = Some((name, text));
                            }
                            ui.end_row();
                        }
                    });
                });
            },
        );
        self.is_stale |= edit.is_some() || !is_open;
        tools.selected.take_if(|_| !is_open);
        edit.inspect(|line| tools.evaluate(session.game(), line));
    }

    pub(super) fn show_console(&mut self, context: &Context) {
        let (Some(tools), Some(session)) = (&mut self.tools, &mut self.session) else { return };
        let (mut is_open, mut entered) = (tools.shows_console, None);
        Window::new("Console").open(&mut is_open).default_pos([16.0, 300.0]).default_width(520.0).show(context, |ui| {
            ScrollArea::vertical().max_height(220.0).auto_shrink([false, true]).stick_to_bottom(true).show(ui, |ui| {
                tools.log.iter().for_each(|line| _ = ui.monospace(line));
            });
            let line = TextEdit::singleline(&mut tools.line)
                .font(TextStyle::Monospace)
                .hint_text("Lua, with the game's globals");
            let line = ui.add(line.desired_width(f32::INFINITY));
            if line.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                entered = Some(std::mem::take(&mut tools.line));
                line.request_focus();
            }
        });
        tools.shows_console = is_open;
        self.is_stale |= entered.inspect(|line| tools.evaluate(session.game(), line)).is_some();
    }

    pub(super) fn show_times(&mut self, context: &Context) {
        let (Some(tools), Some(session)) = (&mut self.tools, &mut self.session) else { return };
        let history = session.game().history_bytes();
        let (Some((profile, ticks, since)), Some(vm)) = (&mut tools.times, session.game().vm()) else { return };
        if since.elapsed() >= MEASURED_FOR && tools.ticks_measured > 0 {
            (*profile, *ticks, *since) =
                (vm.profile(true).unwrap_or_default(), std::mem::take(&mut tools.ticks_measured), Instant::now());
        }
        Window::new("Time per tick").default_pos([16.0, 16.0]).show(context, |ui| {
            ui.label(format!(
                "{} entities · Lua {:.1} MB · history {:.1} MB",
                vm.population(),
                vm.memory() as f64 / 1e6,
                history as f64 / 1e6
            ));
            let motion = [("motion and contacts".to_string(), profile.motion)].into();
            Grid::new("times").striped(true).show(ui, |ui| {
                for (heading, times) in
                    [("Engine", &motion), ("Packages", &profile.packages), ("Kinds", &profile.kinds)]
                {
                    ui.strong(heading);
                    ui.end_row();
                    let mut slowest: Vec<_> = times.iter().collect();
                    slowest.sort_by_key(|(_, time)| std::cmp::Reverse(**time));
                    for (name, time) in slowest.into_iter().take(12) {
                        ui.label(name);
                        ui.monospace(format!("{:7.3} ms", time.as_secs_f64() * 1e3 / f64::from((*ticks).max(1))));
                        ui.end_row();
                    }
                }
            });
        });
    }
}
