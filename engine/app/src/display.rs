//! One frame: the game, then the menus and notices, then the developer overlay.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::UVec2;
use reprise_render::{Painter, RenderError, Screen, begin_pass};
use reprise_scene::{Color, Stage, Viewpoint};
use winit::window::Window;

use crate::app::App;
use crate::overlay::Gui;
use crate::shell::view_of;

pub(crate) struct Display {
    pub window: Arc<Window>,
    screen: Screen,
    game: Painter,
    /// For the menus and notices; made when first needed.
    top: Option<Painter>,
    /// What notices are drawn on while the menus are shut.
    blank: Rc<RefCell<Stage>>,
    pub gui: Option<Gui>,
    /// The size for which the game was last prepared.
    prepared: UVec2,
}

impl Display {
    pub fn new(window: Window) -> Result<Self, RenderError> {
        let window = Arc::new(window);
        let screen = Screen::new(window.clone())?;
        Ok(Self {
            game: Painter::new(&screen.gpu, screen.format()),
            window,
            screen,
            top: None,
            blank: Rc::default(),
            gui: None,
            prepared: UVec2::ZERO,
        })
    }

    /// The stage with the menus, the touch controls and the notices on it.
    fn draw_top(&mut self, app: &mut App) -> Rc<RefCell<Stage>> {
        let view = view_of(app.pixels.as_vec2());
        if let Some(Err(problem)) = app.shell.as_mut().filter(|_| app.is_menu_open).map(|shell| shell.draw(view)) {
            app.lose_shell(&problem);
        }
        let shared = app.shell.as_ref().filter(|_| app.is_menu_open).map_or(&self.blank, |shell| &shell.stage).clone();
        let (stage, (actions, _)) = (&mut *shared.borrow_mut(), app.listener());
        if !app.is_menu_open {
            stage.begin_drawing(0, view, Color::BLACK, [Viewpoint::of_view(view); 2]);
            app.devices.draw_touch_controls(&mut stage.list, &actions, app.pixels.as_vec2());
        }
        let next = if app.tools.is_some() {
            "Nothing is lost. Save a fix, and play goes on."
        } else {
            "The game has stopped with its state intact. Escape opens the menu."
        };
        let fault = app.fault().filter(|_| !app.is_menu_open);
        app.notices.draw(&mut stage.list, fault.as_ref().map(|problem| (problem, next)));
        stage.list.finish();
        shared.clone()
    }

    pub fn draw(&mut self, app: &mut App) {
        let Some(frame) = self.screen.acquire(app.pixels) else { return };
        let pixels = UVec2::new(frame.texture.width(), frame.texture.height());
        if app.tools.is_some() && !app.is_menu_open {
            self.gui.get_or_insert_with(|| Gui::new(&self.window, &self.screen)).run(&self.window, app);
        }
        let game = app.session.as_mut().map(|session| session.game().stage().clone());
        if let Some((session, stage)) = app
            .session
            .as_mut()
            .zip(game.as_ref())
            .filter(|_| std::mem::take(&mut app.is_stale) || pixels != self.prepared)
        {
            stage.borrow_mut().shake_scale = Some(app.preferences.shake as f32);
            session.draw();
            app.tools.as_ref().inspect(|tools| tools.draw(session.game()));
            self.game.prepare(&self.screen.gpu, &stage.borrow().list, pixels);
            self.prepared = pixels;
        }
        let (top, blend, gpu) = (self.draw_top(app), app.blend(), &self.screen.gpu);
        let (top, game) = (top.borrow(), game.as_ref().map(|stage| stage.borrow()));
        let painter = (!top.list.styles.is_empty())
            .then(|| self.top.get_or_insert_with(|| Painter::new(gpu, self.screen.format())));
        let painter = painter.map(|painter| {
            painter.prepare(gpu, &top.list, pixels);
            &*painter
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass =
            begin_pass(&mut encoder, &frame.texture, game.as_ref().map_or(Color::BLACK, |stage| stage.list.background));
        game.inspect(|stage| self.game.paint(gpu, &mut pass, &stage.list, blend));
        painter.inspect(|painter| painter.paint(gpu, &mut pass, &top.list, 1.0));
        let uploads = self.gui.as_mut().map(|gui| gui.paint(gpu, &mut pass, pixels)).unwrap_or_default();
        drop(pass);
        gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        gpu.queue.present(frame);
    }
}
