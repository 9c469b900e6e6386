//! The developer overlay of `reprise dev`. It works on a game alone, and knows nothing of the app around it.

mod console;
mod gui;
mod inspector;
mod paths;
mod timeline;
mod times;

use std::rc::{Rc, Weak};
use std::time::Duration;

use glam::Vec2;
use reprise_render::Letterbox;
use reprise_runtime::Game;
use reprise_vm::{Program, Tick};

use self::console::Console;
pub(crate) use self::gui::Gui;
use self::inspector::Inspector;
use self::paths::Paths;
use self::times::Times;

/// A path that no loop bounds shows this many ticks either side of the present.
const PATH_TICKS: Tick = 600;
/// How near to an entity a click must be, in pixels.
const PICK_REACH: f32 = 28.0;

/// Something that a key or a button of the overlay does.
#[derive(Clone, Copy)]
enum Command {
    Hide,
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

/// What the overlay needs the app to do.
#[derive(Default)]
pub(crate) struct Requests {
    /// The ticks to play.
    pub steps: u32,
    /// Whether to draw the game again.
    pub redraw: bool,
}

pub(crate) struct Overlay {
    pub is_paused: bool,
    pub speed: f32,
    /// The pixels that the timeline takes from the bottom of the window.
    pub timeline_pixels: u32,
    /// Whether keys are for a line of text, and not for the game.
    pub is_typing: bool,
    pub requests: Requests,
    is_shown: bool,
    shows_shapes: bool,
    /// The start of the loop, and its end once that is marked.
    marks: Option<(Tick, Option<Tick>)>,
    console: Console,
    inspector: Inspector,
    paths: Paths,
    /// `None` unless they are shown.
    times: Option<Times>,
    /// The newest that it has seen.
    program: Weak<Program>,
}

impl Overlay {
    pub fn new() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            timeline_pixels: 0,
            is_typing: false,
            requests: Requests::default(),
            is_shown: true,
            shows_shapes: false,
            marks: None,
            console: Console::default(),
            inspector: Inspector::default(),
            paths: Paths::default(),
            times: None,
            program: Weak::new(),
        }
    }

    /// The first and the last tick of the loop.
    fn looped(&self) -> Option<(Tick, Tick)> {
        self.marks.and_then(|(start, end)| Some((start, end?)))
    }

    /// Keeps up with the game after each tick and each save.
    pub fn follow(&mut self, game: &mut Game, printed: Vec<String>) {
        for line in printed {
            self.console.print(line);
        }
        if !self.program.ptr_eq(&Rc::downgrade(game.program())) {
            self.program = Rc::downgrade(game.program());
            self.paths.make_old();
            if let Some((start, _)) = self.looped() {
                game.seek(start);
            }
        }
        self.marks.take_if(|(start, end)| !game.timeline().contains(&end.unwrap_or(*start)));
        if let Some(times) = &mut self.times {
            times.follow(game.now());
        }
        self.paths.follow(game);
        if let Some((start, _)) = self.looped().filter(|(_, end)| game.now() >= *end && !self.is_paused) {
            game.seek(start);
        }
    }

    /// Adds collision shapes and paths to the game's picture.
    pub fn draw(&self, game: &mut Game) {
        if let Some(vm) = game.vm().filter(|_| self.shows_shapes) {
            vm.draw_colliders();
        }
        let selected = self.inspector.selected.filter(|_| self.is_shown).and_then(|id| game.vm()?.position(id));
        let (from, to) = self.looped().unwrap_or((game.now().saturating_sub(PATH_TICKS), game.now() + PATH_TICKS));
        self.paths.draw(&mut game.stage().borrow_mut().list, from..=to, selected);
    }

    /// Lays out the panels, and does what is asked of them.
    pub fn show(&mut self, ui: &mut egui::Ui, game: &mut Game, now: Duration) {
        if !self.is_shown {
            (self.timeline_pixels, self.is_typing) = (0, false);
            return;
        }
        let mut commands = Vec::new();
        let timeline = self.show_timeline(ui, game, &mut commands);
        self.timeline_pixels = (timeline.height() * ui.pixels_per_point()).round() as u32;
        let room = ui.max_rect().with_max_y(timeline.top());
        if self.times.as_mut().is_some_and(|times| !times.show(ui, room, game, now)) {
            commands.push(Command::Times);
        }
        let selected = self.inspector.selected;
        let edit = self.inspector.show(ui, room, game, &mut self.paths);
        let entered = self.console.show(ui, room, game);
        for line in edit.into_iter().chain(entered) {
            self.console.evaluate(game, &line);
            self.requests.redraw = true;
        }
        self.requests.redraw |= selected != self.inspector.selected;
        self.is_typing = ui.text_edit_focused() || self.console.wants_focus();
        for command in commands {
            self.obey(command, game);
        }
    }

    /// Takes a function key.
    pub fn press(&mut self, number: u8, game: &mut Game) {
        let command = match number {
            1 => Command::Hide,
            2 => Command::Shapes,
            3 => Command::Console,
            4 => Command::Back(300),
            5 => Command::Pause,
            6 => Command::Back(1),
            7 => Command::Step,
            8 => Command::TakeOver,
            9 => Command::Mark,
            _ => return,
        };
        self.obey(command, game);
    }

    fn obey(&mut self, command: Command, game: &mut Game) {
        self.requests.redraw = true;
        match command {
            Command::Hide => self.is_shown = !self.is_shown,
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Step => {
                self.is_paused = true;
                self.requests.steps += 1;
            }
            Command::Seek(tick) => {
                self.is_paused = true;
                game.seek(tick);
            }
            Command::Back(ticks) => self.obey(Command::Seek(game.now().saturating_sub(ticks)), game),
            Command::Shapes => self.shows_shapes = !self.shows_shapes,
            Command::Console => {
                self.console.toggle();
                (self.is_shown, self.is_typing) = (true, self.console.is_open());
            }
            Command::Times => {
                self.times = if self.times.is_some() { None } else { Some(Times::default()) };
                if let Some(vm) = game.vm() {
                    vm.profile(self.times.is_some());
                }
            }
            Command::Mark => self.mark(game.now()),
            Command::TakeOver => {
                (self.marks, self.is_paused) = (None, false);
                game.take_over();
            }
        }
    }

    /// Marks the start of a loop, then its end, then clears it.
    fn mark(&mut self, now: Tick) {
        self.marks = match self.marks {
            None => Some((now, None)),
            Some((start, None)) if start != now => Some((start.min(now), Some(start.max(now)))),
            Some(_) => None,
        };
    }

    /// Whether a click selects an entity, since the player is not the one who is playing.
    pub fn is_picking(&self, game: &Game) -> bool {
        self.is_shown && (self.is_paused || game.is_replaying() || game.fault().is_some())
    }

    /// Selects the entity at a pixel.
    pub fn pick(&mut self, game: &mut Game, pixel: Vec2, place: Letterbox) {
        self.inspector.selected = game.vm().and_then(|vm| vm.pick(place.to_view(pixel), PICK_REACH / place.scale));
        self.requests.redraw = true;
    }
}
