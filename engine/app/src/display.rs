//! One frame: the game, and over it the menus or the developer overlay, and the notices.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use glam::UVec2;
use reprise_render::{Painter, Screen, begin_pass};
use reprise_scene::{Color, Stage, Viewpoint};

use crate::app::App;
use crate::notices::draw_progress;
use crate::overlay::Gui;
use crate::shell::view_of;

/// All that draws an app on one screen. When the screen's device is lost, so is this.
pub struct Display {
    /// What it draws on.
    pub screen: Screen,
    game: Painter,
    /// For the menus and notices; made when first needed.
    top: Option<Painter>,
    /// For the overlay; made when first needed.
    gui: Option<Gui>,
    /// What notices are drawn on while the menus are shut.
    blank: Rc<RefCell<Stage>>,
    /// The size for which the game was last prepared.
    prepared: UVec2,
}

/// A frame that has been drawn, and is yet to be presented.
pub struct Frame {
    /// The time that it took before the driver's turn.
    pub time: Duration,
    /// The game's 2D draw calls.
    pub calls: usize,
    /// What the overlay asks of the clipboard and the cursor.
    pub overlay_output: Option<egui::PlatformOutput>,
}

impl Display {
    /// With nothing drawn.
    pub fn new(screen: Screen) -> Self {
        Self { game: screen.painter(), screen, top: None, gui: None, blank: Rc::default(), prepared: UVec2::ZERO }
    }

    /// The overlay's egui, for which the host gathers input. `None` unless the app has an overlay.
    pub fn overlay_context(&mut self, app: &App) -> Option<&egui::Context> {
        app.overlay.as_ref()?;
        Some(self.gui.get_or_insert_with(|| Gui::new(&self.screen)).context())
    }

    /// Waits until all that was drawn is done.
    pub fn finish(&self) {
        self.screen.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    /// Draws on a window of that size. Returns `None` if the frame had to be skipped.
    pub fn draw(&mut self, app: &mut App, size: UVec2, overlay_input: Option<egui::RawInput>) -> Option<Frame> {
        if let (Some(gui), Some(input)) = (&mut self.gui, overlay_input) {
            gui.receive(input);
        }
        let (target, start) = (self.screen.acquire(size)?, app.clock.now());
        let (size, corner) = (UVec2::new(target.width(), target.height()), app.corner);
        let overlay_output = self.run_overlay(app);
        let pixels = app.game_pixels().min(size.saturating_sub(corner)).max(UVec2::ONE);
        let game = self.prepare_game(app, pixels);
        let top = self.draw_top(app);
        let (top, game, gpu) = (top.borrow(), game.as_ref().map(|stage| stage.borrow()), &self.screen.gpu);
        let has_top = !top.list.styles.is_empty();
        if has_top {
            self.top.get_or_insert_with(|| self.screen.painter()).prepare(gpu, &top.list, pixels);
        }

        let mut encoder = gpu.encoder("frame");
        let mut commands = self.gui.as_mut().map(|gui| gui.prepare(gpu, &mut encoder, size)).unwrap_or_default();
        let mut pass = begin_pass(&mut encoder, &target, game.as_ref().map_or(Color::BLACK, |it| it.list.background));
        if let Some(stage) = &game {
            self.game.paint(gpu, &mut pass, &stage.list, app.blend(), corner);
        }
        if let Some(painter) = self.top.as_ref().filter(|_| has_top) {
            painter.paint(gpu, &mut pass, &top.list, 1.0, corner);
        }
        if let Some(gui) = &self.gui {
            gui.paint(&mut pass, size);
        }
        drop(pass);
        commands.push(encoder.finish());
        let time = app.clock.now() - start;
        gpu.queue.submit(commands);
        Some(Frame { time, calls: self.game.calls(), overlay_output })
    }

    fn run_overlay(&mut self, app: &mut App) -> Option<egui::PlatformOutput> {
        let gui = self.gui.as_mut()?;
        let output = gui.run(app.is_typing(), |ui| app.show_overlay(ui));
        app.obey_overlay();
        if gui.has_input_left() {
            app.wake();
        }
        Some(output)
    }

    /// Has the game drawn again if it has changed. Returns its stage.
    fn prepare_game(&mut self, app: &mut App, pixels: UVec2) -> Option<Rc<RefCell<Stage>>> {
        let stage = app.game()?.stage().clone();
        if app.is_stale || pixels != self.prepared {
            stage.borrow_mut().viewer = app.viewer();
            let session = app.session.as_mut()?;
            session.draw();
            if let Some(overlay) = &app.overlay {
                overlay.draw(session.game());
            }
            self.game.prepare(&self.screen.gpu, &stage.borrow().list, pixels);
            (app.is_stale, self.prepared) = (false, pixels);
        }
        Some(stage)
    }

    /// The stage with the menus, the touch controls and the notices on it.
    fn draw_top(&self, app: &mut App) -> Rc<RefCell<Stage>> {
        let pixels = app.game_pixels().as_vec2();
        let view = view_of(pixels);
        if let Some(shell) = app.shell.as_mut().filter(|_| app.is_menu_open)
            && let Err(problem) = shell.draw(view, app.devices.in_use)
        {
            app.lose_shell(&problem);
        }
        let shared = app.shell.as_ref().filter(|_| app.is_menu_open).map_or(&self.blank, |shell| &shell.stage).clone();
        let (stage, (actions, _)) = (&mut *shared.borrow_mut(), app.listener());
        if !app.is_menu_open {
            stage.begin_drawing(0, view, Color::BLACK, [Viewpoint::of_view(view); 2]);
            app.devices.draw_touch_controls(&mut stage.list, &actions, pixels);
            if let Some(playback) = app.session.as_mut().and_then(|session| session.playback()) {
                let (first, last) = playback.span().into_inner();
                draw_progress(&mut stage.list, (playback.game.now() - first) as f32 / (last - first).max(1) as f32);
            }
        }
        let next = if app.session.as_ref().is_some_and(|session| session.files.is_some()) {
            "Nothing is lost. Save a fix, and play goes on."
        } else {
            "The game has stopped with its state intact. Escape opens the menu."
        };
        let fault = app.fault().filter(|_| !app.is_menu_open);
        app.notices.draw(&mut stage.list, fault.as_ref().map(|problem| (problem, next)), app.is_menu_open);
        stage.list.finish();
        shared.clone()
    }
}
