//! egui, between the window and the overlay's panels.

use egui::FontFamily;
use glam::UVec2;
use reprise_render::{Gpu, Screen};
use winit::event::WindowEvent;
use winit::window::Window;

use crate::app::App;

pub(crate) struct Gui {
    state: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    output: Option<egui::FullOutput>,
}

impl Gui {
    pub fn new(window: &Window, screen: &Screen) -> Self {
        let state = egui_winit::State::new(
            egui::Context::default(),
            egui::ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        let mut fonts = egui::FontDefinitions::empty();
        let faces = [
            (FontFamily::Proportional, reprise_scene::SANS),
            (FontFamily::Monospace, epaint_default_fonts::HACK_REGULAR),
        ];
        for (family, bytes) in faces {
            fonts.font_data.insert(family.to_string(), egui::FontData::from_static(bytes).into());
            fonts.families.insert(family.clone(), vec![family.to_string()]);
        }
        state.egui_ctx().set_fonts(fonts);
        state.egui_ctx().set_theme(egui::Theme::Dark);
        Self {
            state,
            renderer: egui_wgpu::Renderer::new(&screen.gpu.device, screen.format(), Default::default()),
            output: None,
        }
    }

    /// Shows egui an event. Returns whether the game must not see it; a release always reaches the game too.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let is_consumed = self.state.on_window_event(window, event).consumed;
        match event {
            WindowEvent::KeyboardInput { event, .. } => {
                event.state.is_pressed() && self.state.egui_ctx().text_edit_focused()
            }
            WindowEvent::MouseInput { state, .. } => state.is_pressed() && is_consumed,
            _ => false,
        }
    }

    pub fn run(&mut self, window: &Window, app: &mut App) {
        let input = self.state.take_egui_input(window);
        let mut output = self.state.egui_ctx().run_ui(input, |ui| {
            if app.tools.as_ref().is_some_and(|tools| tools.is_shown) {
                app.show_timeline(ui);
                app.show_inspector(ui.ctx());
                app.show_console(ui.ctx());
                app.show_times(ui.ctx());
            }
        });
        self.state.handle_platform_output(window, std::mem::take(&mut output.platform_output));
        self.output = Some(output);
    }

    /// Draws what [`Self::run`] made. Returns the uploads, which must be submitted before the pass.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'static>,
        pixels: UVec2,
    ) -> Vec<wgpu::CommandBuffer> {
        let Some(mut output) = self.output.take() else { return Vec::new() };
        for (id, changes) in std::mem::take(&mut output.textures_delta.set) {
            changes.iter().for_each(|change| self.renderer.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let jobs = self.state.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: pixels.into(), pixels_per_point: output.pixels_per_point };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut uploads = self.renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &jobs, &screen);
        self.renderer.render(pass, &jobs, &screen);
        std::mem::take(&mut output.textures_delta.free).iter().for_each(|id| self.renderer.free_texture(id));
        uploads.push(encoder.finish());
        uploads
    }
}
