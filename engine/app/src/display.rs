//! One frame: the game, and over it the menus or the developer overlay, and the notices.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use reprise_render::{LikelyGpu, Painter, RenderError, Screen, begin_pass};
use reprise_scene::{Color, Stage, Viewpoint};
use winit::window::Window;

use crate::app::App;
use crate::notices::draw_progress;
use crate::shell::view_of;

pub(crate) struct Display {
    pub window: Arc<Window>,
    pub screen: Screen,
    /// The whole window's.
    pub size: UVec2,
    game: Painter,
    /// For the menus and notices; made when first needed.
    top: Option<Painter>,
    /// What notices are drawn on while the menus are shut.
    blank: Rc<RefCell<Stage>>,
    /// The size for which the game was last prepared.
    prepared: UVec2,
}

impl Display {
    pub fn new(window: Arc<Window>, likely: Option<LikelyGpu>, keeps_pace: bool) -> Result<Self, RenderError> {
        let screen = Screen::new(window.clone(), likely, keeps_pace)?;
        Ok(Self {
            game: screen.painter(),
            window,
            screen,
            size: UVec2::ZERO,
            top: None,
            blank: Rc::default(),
            prepared: UVec2::ZERO,
        })
    }

    /// The stage with the menus, the touch controls and the notices on it.
    fn draw_top(&mut self, app: &mut App) -> Rc<RefCell<Stage>> {
        let (view, device) = (view_of(app.pixels.as_vec2()), app.devices.in_use);
        if let Some(Err(problem)) =
            app.shell.as_mut().filter(|_| app.is_menu_open).map(|shell| shell.draw(view, device))
        {
            app.lose_shell(&problem);
        }
        let shared = app.shell.as_ref().filter(|_| app.is_menu_open).map_or(&self.blank, |shell| &shell.stage).clone();
        let (stage, (actions, _)) = (&mut *shared.borrow_mut(), app.listener());
        if !app.is_menu_open {
            stage.begin_drawing(0, view, Color::BLACK, [Viewpoint::of_view(view); 2]);
            app.show_tools(&mut stage.list, self.window.scale_factor() as f32);
            app.devices.draw_touch_controls(&mut stage.list, &actions, app.pixels.as_vec2());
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

    /// Waits until all that was drawn is done.
    pub fn finish(&self) {
        self.screen.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
    }

    /// Returns the time that it took before the driver's turn, and the game's 2D draw calls. `None` if it was skipped.
    pub fn draw(&mut self, app: &mut App) -> Option<(Duration, usize)> {
        let (frame, start) = (self.screen.acquire(self.size)?, Instant::now());
        let (size, corner) = (UVec2::new(frame.width(), frame.height()), app.corner);
        let pixels = app.pixels.min(size.saturating_sub(corner)).max(UVec2::ONE);
        let game = app.session.as_mut().map(|session| session.game().stage().clone());
        let viewer = (std::mem::take(&mut app.is_stale) || pixels != self.prepared).then(|| app.viewer());
        if let (Some(viewer), Some(session), Some(stage)) = (viewer, &mut app.session, &game) {
            stage.borrow_mut().viewer = viewer;
            session.draw();
            app.tools.as_ref().inspect(|tools| tools.draw(session.game()));
            self.game.prepare(&self.screen.gpu, &stage.borrow().list, pixels);
            self.prepared = pixels;
        }
        let (top, blend, gpu) = (self.draw_top(app), app.blend(), &self.screen.gpu);
        let (top, game) = (top.borrow(), game.as_ref().map(|stage| stage.borrow()));
        let painter = (!top.list.styles.is_empty()).then(|| self.top.get_or_insert_with(|| self.screen.painter()));
        let painter = painter.map(|painter| {
            painter.prepare(gpu, &top.list, pixels);
            &*painter
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass =
            begin_pass(&mut encoder, &frame, game.as_ref().map_or(Color::BLACK, |stage| stage.list.background));
        game.inspect(|stage| self.game.paint(gpu, &mut pass, &stage.list, blend, corner));
        painter.inspect(|painter| painter.paint(gpu, &mut pass, &top.list, 1.0, corner));
        drop(pass);
        let (commands, own) = (encoder.finish(), start.elapsed());
        gpu.queue.submit([commands]);
        self.window.pre_present_notify();
        self.screen.present();
        Some((own, self.game.calls()))
    }
}
