//! A window while it can be drawn on: its display, and the overlay's share of its input and its clipboard.

use std::sync::Arc;

use glam::UVec2;
use reprise_app::{App, Display, Frame};
use reprise_render::{Gpu, RenderError, Screen};
use winit::event::WindowEvent;
use winit::keyboard::PhysicalKey;
use winit::window::Window;

use crate::keys;

pub(crate) struct Surface {
    /// Made for the first frame that has an overlay. Its clipboard must go before the window does.
    overlay: Option<egui_winit::State>,
    pub display: Display,
    pub window: Arc<Window>,
    /// The whole window's.
    pub size: UVec2,
}

impl Surface {
    pub fn new(window: Arc<Window>, ahead: Option<Gpu>, keeps_pace: bool) -> Result<Self, RenderError> {
        let display = Display::new(Screen::new(window.clone(), ahead, keeps_pace)?);
        Ok(Self { overlay: None, display, window, size: UVec2::ZERO })
    }

    /// Shows the overlay an event. Returns whether the app must not see it. A release always reaches the app too.
    pub fn offer_to_overlay(&mut self, event: &WindowEvent, app: &App) -> bool {
        let Some(overlay) = &mut self.overlay else { return false };
        if let WindowEvent::KeyboardInput { event: key, .. } = event {
            let is_function =
                matches!(key.physical_key, PhysicalKey::Code(code) if keys::function_number(code).is_some());
            // Otherwise the game's own Tab and Space would work the overlay's buttons.
            if key.state.is_pressed() && (is_function || !app.is_typing()) {
                return false;
            }
        }
        let is_consumed = overlay.on_window_event(&self.window, event).consumed;
        match event {
            WindowEvent::KeyboardInput { event: key, .. } => key.state.is_pressed(),
            WindowEvent::MouseInput { state, .. } => state.is_pressed() && is_consumed,
            _ => false,
        }
    }

    /// Draws a frame and shows it. Returns `None` if it had to be skipped.
    pub fn show(&mut self, app: &mut App) -> Option<Frame> {
        let window = &*self.window;
        if self.overlay.is_none()
            && let Some(context) = self.display.overlay_context(app)
        {
            let (viewport, scale) = (context.viewport_id(), Some(window.scale_factor() as f32));
            self.overlay = Some(egui_winit::State::new(context.clone(), viewport, window, scale, None, None));
        }
        let mut input = None;
        if let Some(overlay) = &mut self.overlay {
            // The window may have got the focus before there was an overlay to be told.
            overlay.egui_input_mut().focused = window.has_focus();
            input = Some(overlay.take_egui_input(window));
        }
        let mut frame = self.display.draw(app, self.size, input)?;
        if let (Some(overlay), Some(output)) = (&mut self.overlay, frame.overlay_output.take()) {
            overlay.handle_platform_output(window, output);
        }
        window.pre_present_notify();
        self.display.screen.present();
        Some(frame)
    }
}
