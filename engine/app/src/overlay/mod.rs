//! The developer overlay of `reprise dev`: what it remembers and does. The other files here are its panels.

mod gui;
mod inspector;
mod line;
mod timeline;
mod widgets;

use std::collections::BTreeMap;
use std::time::Instant;

use glam::{Vec2, vec4};
use reprise_runtime::Game;
use reprise_scene::{Brush, Color, DrawList, Spot};
use reprise_script::{EntityId, Profile, Tick};
use winit::keyboard::KeyCode;

use self::gui::Gui;
use self::inspector::CONSOLE;
use self::line::Line;
use self::widgets::Ui;
use crate::app::App;
use crate::session::Session;

const MAX_LOG_LINES: usize = 500;
/// A path that no loop bounds shows this many ticks either side of the present.
const PATH_TICKS: Tick = 600;
const PATH_LAYER: f32 = 2e9;

/// Where one entity was at each tick, under the code before the last save and under the code now.
#[derive(Default)]
struct Trace {
    old: BTreeMap<Tick, glam::Vec3>,
    new: BTreeMap<Tick, glam::Vec3>,
}

pub(crate) struct Tools {
    pub is_paused: bool,
    pub speed: f32,
    is_shown: bool,
    shows_shapes: bool,
    shows_console: bool,
    /// The start of the loop, and its end once that is marked.
    marks: Option<(Tick, Option<Tick>)>,
    selected: Option<EntityId>,
    traces: BTreeMap<EntityId, Trace>,
    log: Vec<String>,
    pub gui: Gui,
    /// While times are shown: the last measurement with its count of ticks, and when and at which count the next began.
    times: Option<(Profile, u32, Instant)>,
    ticks_measured: u32,
    last_tick: Tick,
    /// The program that the traces' new paths belong to.
    program: usize,
}

impl Default for Tools {
    fn default() -> Self {
        let (marks, selected, traces, log, gui, times) = Default::default();
        let (is_paused, shows_shapes, shows_console, ticks_measured, last_tick, program) = Default::default();
        Self {
            is_paused,
            speed: 1.0,
            is_shown: true,
            shows_shapes,
            shows_console,
            marks,
            selected,
            traces,
            log,
            gui,
            times,
            ticks_measured,
            last_tick,
            program,
        }
    }
}

impl Tools {
    fn stretch(&self) -> Option<(Tick, Tick)> {
        self.marks.and_then(|(start, end)| Some((start, end?)))
    }

    /// Keeps up with the game after each tick and each save.
    pub fn follow(&mut self, session: &mut Session, printed: Vec<String>) {
        printed.into_iter().for_each(|line| self.say(line));
        let game = session.game();
        let program = std::rc::Rc::as_ptr(game.program()).addr();
        if std::mem::replace(&mut self.program, program) != program {
            for trace in self.traces.values_mut() {
                trace.old.append(&mut trace.new);
            }
            self.stretch().inspect(|(start, _)| game.seek(*start));
        }
        self.marks.take_if(|(start, end)| !game.timeline().contains(&end.unwrap_or(*start)));
        let now = game.now();
        self.ticks_measured += u32::from(std::mem::replace(&mut self.last_tick, now) + 1 == now);
        let Some(vm) = game.vm() else { return };
        if std::rc::Rc::as_ptr(vm.program()).addr() == program {
            self.traces.iter_mut().for_each(|(id, trace)| trace.new.extend(vm.position(*id).map(|pos| (now, pos))));
        }
        if let Some((start, _)) = self.stretch().filter(|(_, end)| now >= *end && !self.is_paused) {
            game.seek(start);
        }
    }

    fn say(&mut self, line: String) {
        // The console has room for about this many letters in a row.
        for letters in line.lines().map(|row| row.chars().collect::<Vec<_>>()) {
            self.log.extend(letters.chunks(72).map(String::from_iter));
        }
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }

    /// Marks the start of a loop, then its end, then clears it.
    fn mark(&mut self, now: Tick) {
        self.marks = match self.marks {
            None => Some((now, None)),
            Some((start, None)) if start != now => Some((start.min(now), Some(start.max(now)))),
            Some(_) => None,
        };
    }

    /// Adds collision shapes and paths to the game's picture.
    pub fn draw(&self, game: &mut Game) {
        game.vm().filter(|_| self.shows_shapes).inspect(|vm| vm.draw_colliders());
        let selected = self.selected.filter(|_| self.is_shown).and_then(|id| game.vm()?.position(id));
        let (from, to) = self.stretch().unwrap_or((game.now().saturating_sub(PATH_TICKS), game.now() + PATH_TICKS));
        let (list, brush) = (&mut game.stage().borrow_mut().list, Brush { layer: PATH_LAYER, ..Brush::default() });
        let (camera, view) = (list.camera[1], list.view);
        for trace in self.traces.values() {
            for (path, color) in [(&trace.old, vec4(1.0, 0.6, 0.2, 1.0)), (&trace.new, vec4(0.3, 0.9, 1.0, 1.0))] {
                let steps =
                    path.range(from..=to).zip(path.range(from..=to).skip(1)).filter(|((a, _), (b, _))| **a + 1 == **b);
                steps.for_each(|((_, a), (_, b))| {
                    list.line(
                        &Brush { color: Color(color), ..brush },
                        Spot::default(),
                        [*a, *b].map(|end| camera.flatten(end, view)),
                        2.5,
                    )
                });
            }
        }
        selected.inspect(|pos| {
            list.rect(
                &Brush { stroke: 2.0, ..brush },
                Spot::new(camera.flatten(*pos, view), 0.0, Vec2::ZERO),
                Vec2::splat(44.0),
                6.0,
            )
        });
        if selected.is_some() || !self.traces.is_empty() {
            list.finish();
        }
    }
}

/// Something that a key or a button of the overlay does.
#[derive(Clone, Copy)]
enum Command {
    Pause,
    Step,
    Seek(Tick),
    Back(Tick),
    Mark,
    TakeOver,
    Shapes,
    Console,
    Times,
}

impl App {
    fn command(&mut self, command: Command) {
        let (Some(tools), Some(game)) = (&mut self.tools, self.session.as_mut().map(Session::game)) else { return };
        self.is_stale = true;
        match command {
            Command::Pause => tools.is_paused ^= true,
            Command::Step => {
                tools.is_paused = true;
                self.step_game();
            }
            Command::Seek(tick) => {
                tools.is_paused = true;
                game.seek(tick);
            }
            Command::Back(ticks) => {
                tools.is_paused = true;
                game.seek(game.now().saturating_sub(ticks));
            }
            Command::Shapes => tools.shows_shapes ^= true,
            Command::Console => {
                (tools.shows_console, tools.is_shown) = (!tools.shows_console, true);
                tools.gui.line = tools.shows_console.then(|| Line::new(CONSOLE, ""));
            }
            Command::Times => {
                tools.times = tools.times.is_none().then(|| (Default::default(), 0, Instant::now()));
                game.vm().map(|vm| vm.profile(tools.times.is_some()));
            }
            Command::Mark => tools.mark(game.now()),
            Command::TakeOver => {
                (tools.marks, tools.is_paused) = (None, false);
                game.take_over();
            }
        }
    }

    /// Draws the panels, and does what was asked of them. `scale` is in pixels to the point.
    pub fn show_tools(&mut self, list: &mut DrawList, scale: f32) {
        let (Some(tools), Some(game)) = (&mut self.tools, self.session.as_mut().map(Session::game)) else { return };
        let (mut gui, mut commands) = (Gui { scale, ..std::mem::take(&mut tools.gui) }, Vec::new());
        let mut ui = Ui::new(&mut gui, list, self.pixels.as_vec2());
        if tools.is_shown {
            tools.show_timeline(&mut ui, game, &mut commands);
            tools.show_times(&mut ui, game, &mut commands);
            self.is_stale |=
                tools.show_inspector(&mut ui, game) | (tools.shows_console && tools.show_console(&mut ui, game));
        }
        ui.finish();
        tools.gui = gui;
        commands.into_iter().for_each(|command| self.command(command));
    }

    /// Returns whether the key is one of the overlay's.
    pub fn tool_key(&mut self, code: KeyCode) -> bool {
        let Some(tools) = self.tools.as_mut().filter(|_| !self.is_menu_open) else { return false };
        match code {
            KeyCode::F1 => tools.is_shown ^= true,
            KeyCode::F2 => self.command(Command::Shapes),
            KeyCode::F3 => self.command(Command::Console),
            KeyCode::F4 => self.command(Command::Back(300)),
            KeyCode::F5 => self.command(Command::Pause),
            KeyCode::F6 => self.command(Command::Back(1)),
            KeyCode::F7 => self.command(Command::Step),
            KeyCode::F8 => self.command(Command::TakeOver),
            KeyCode::F9 => self.command(Command::Mark),
            _ => return false,
        }
        true
    }

    /// Selects the entity under the pointer, if the player is not the one who is playing. Returns whether it tried to.
    pub fn tool_click(&mut self) -> bool {
        let (place, is_menu_open) = (self.listener().1, self.is_menu_open);
        let (Some(tools), Some(game)) = (&mut self.tools, self.session.as_mut().map(Session::game)) else {
            return false;
        };
        let picks =
            tools.is_shown && !is_menu_open && (tools.is_paused || game.is_replaying() || game.fault().is_some());
        if let Some(vm) = game.vm().filter(|_| picks) {
            (tools.selected, self.is_stale) = (vm.pick(place.to_view(self.devices.pointer), 28.0 / place.scale), true);
        }
        picks
    }
}
