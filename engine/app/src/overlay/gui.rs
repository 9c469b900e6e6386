//! egui, between the host's input, the overlay's panels and the graphics device.

use std::sync::Arc;

use egui::{
    ClippedPrimitive, Color32, Context, FontData, FontDefinitions, FontFamily, Key, RawInput, TexturesDelta, Ui,
};
use egui_wgpu::{Renderer, ScreenDescriptor};
use glam::UVec2;
use reprise_render::{Gpu, Screen};

pub(crate) struct Gui {
    context: Context,
    renderer: Renderer,
    /// What no frame has seen yet.
    input: RawInput,
    /// What the last run has made.
    primitives: Vec<ClippedPrimitive>,
    textures: TexturesDelta,
    /// Those that the last frame was the last to use.
    unused_textures: Vec<egui::TextureId>,
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    let files = [
        ("sans", reprise_scene::SANS),
        ("mono", epaint_default_fonts::HACK_REGULAR),
        ("fallback", reprise_scene::FALLBACK),
    ];
    fonts.font_data.extend(files.map(|(name, bytes)| (name.into(), Arc::new(FontData::from_static(bytes)))));
    fonts.families.insert(FontFamily::Proportional, vec!["sans".into(), "fallback".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["mono".into(), "sans".into(), "fallback".into()]);
    fonts
}

fn restyle(style: &mut egui::Style) {
    // A paused game stops drawing soon after the last input, and so nothing here may depend on time.
    (style.visuals.text_cursor.blink, style.animation_time) = (false, 0.0);
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(215);
    style.visuals.error_fg_color = Color32::from_rgb(255, 120, 120);
}

/// Whether a key acts on the whole of a line that has been typed.
fn acts_on_line(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key: Key::Enter | Key::Tab | Key::ArrowUp | Key::ArrowDown, pressed: true, .. })
}

impl Gui {
    pub fn new(screen: &Screen) -> Self {
        let context = Context::default();
        context.set_fonts(fonts());
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(restyle);
        let renderer = Renderer::new(&screen.gpu.device, screen.format(), Default::default());
        let (input, primitives, textures, unused_textures) = Default::default();
        Self { context, renderer, input, primitives, textures, unused_textures }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn receive(&mut self, input: RawInput) {
        self.input.append(input);
    }

    /// Lays out the panels. `is_typing` says whether keys are meant for a line of text.
    pub fn run(&mut self, is_typing: bool, show: impl FnMut(&mut Ui)) -> egui::PlatformOutput {
        let mut input = self.input.take();
        if is_typing && !self.context.text_edit_focused() {
            // A line takes the focus a frame after its window opens, and what is typed meanwhile waits for it.
            self.input.events = std::mem::take(&mut input.events);
        } else if let Some(place) = input.events.iter().skip(1).position(acts_on_line) {
            // However slow the frames are, such a key must find all that was typed before it, and nothing after.
            self.input.events = input.events.split_off(place + 1);
        }
        let output = self.context.run_ui(input, show);
        self.primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.textures.append(output.textures_delta);
        output.platform_output
    }

    pub fn has_input_left(&self) -> bool {
        !self.input.events.is_empty()
    }

    fn describe(&self, size: UVec2) -> ScreenDescriptor {
        ScreenDescriptor { size_in_pixels: size.into(), pixels_per_point: self.context.pixels_per_point() }
    }

    /// Uploads what [`Self::run`] has made. The commands must be submitted before the encoder's.
    pub fn prepare(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, size: UVec2) -> Vec<wgpu::CommandBuffer> {
        for id in self.unused_textures.drain(..) {
            self.renderer.free_texture(&id);
        }
        for (id, changes) in std::mem::take(&mut self.textures.set) {
            for change in &changes {
                self.renderer.update_texture(&gpu.device, &gpu.queue, id, change);
            }
        }
        self.unused_textures.extend(std::mem::take(&mut self.textures.free));
        let screen = self.describe(size);
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.primitives, &screen)
    }

    pub fn paint(&self, pass: &mut wgpu::RenderPass<'static>, size: UVec2) {
        self.renderer.render(pass, &self.primitives, &self.describe(size));
    }
}
