//! Draws a draw list. Instances go to the GPU as they are, and there is one draw call for each change of page.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec4, vec4};
use reprise_scene::{Color, DrawList, Instance, Paint, Picture, Style};
use rustc_hash::FxHashSet;

use crate::atlas::{Atlas, Region, Wanted};
use crate::scenery::{Detail, SceneryPainter};
use crate::sprites::Sprites;
use crate::table::Table;
use crate::{Gpu, Letterbox};

/// These three match `sprites.wgsl`.
const STYLES_PER_ROW: usize = 256;
type PackedStyle = [Vec4; 5];
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Picture,
    PixelArt,
    Glyph,
    Rounded,
    Slice,
}

/// Of the different pictures in one frame.
const MAX_FRAME_PIXELS: u64 = 1 << 28;
const MAX_FRAME_SECONDS: f64 = 10.0;
/// No vector picture is rasterised larger than this a side.
const MAX_RASTER: f32 = 4096.0;
/// A backdrop fills this share of the view, or of a million pixels if the view has fewer.
const BACKDROP: f32 = 0.15;
/// Above this many pixels to the em, glyphs come in steps of size and are scaled.
const MAX_EXACT_GLYPH: f32 = 64.0;

/// The pipeline, and what it has been given.
pub struct Painter {
    /// For anything, and for plain runs.
    pipelines: [wgpu::RenderPipeline; 2],
    atlas: Atlas,
    /// The size of the target.
    pixels: UVec2,
    styles: Table,
    instances: Option<wgpu::Buffer>,
    calls: Vec<Call>,
    format: wgpu::TextureFormat,
    detail: Detail,
    /// Made for the first 3D game.
    scenery: Option<SceneryPainter>,
}

/// The page that a style needs, and whether it is plain.
type Needs = (Option<u32>, bool);

struct Call {
    page: u32,
    /// Whether it has only whole pictures and glyphs, and no pixel art that is magnified.
    is_plain: bool,
    instances: Range<u32>,
}

/// The next step up on a scale with that many steps to each doubling. A little over a step still counts as that step.
fn step_up(scale: f32, steps: f32, slack: f32) -> f32 {
    (((scale / slack).log2() * steps).ceil() / steps).exp2()
}

/// The size to rasterise a picture at. Sizes come in steps, so that something which grows is not rasterised each frame.
fn raster_size(picture: &Picture, magnified: Vec2, window: f32, limit: u32) -> UVec2 {
    let scale = if picture.is_pixels() {
        Vec2::splat(step_up(magnified.max_element() * window, 1.0, 1.0).min(1.0))
    } else {
        magnified.map(|scale| step_up(scale.clamp(0.125, 64.0), 1.0, 1.2)) * step_up(window, 4.0, 1.01)
    };
    let limit = if picture.is_pixels() { limit as f32 } else { MAX_RASTER.min(limit as f32) };
    (picture.size * scale).round().max(Vec2::ONE).min(Vec2::splat(limit)).as_uvec2()
}

/// Halves every size until the pictures of one frame fit in memory and in time.
fn keep_to_budget(styles: &[Style], rasters: &mut [UVec2]) {
    let is_over = |rasters: &[UVec2], is_counted: &mut dyn FnMut(u64, UVec2) -> bool| {
        let (mut pixels, mut seconds) = (0, 0.0);
        for (style, size) in styles.iter().zip(rasters) {
            if let Paint::Picture(picture, _) = &style.paint
                && size.max_element() > 1
                && is_counted(picture.hash, *size)
            {
                pixels += size.as_u64vec2().element_product();
                seconds += picture.seconds_for(*size);
            }
        }
        pixels > MAX_FRAME_PIXELS || seconds > MAX_FRAME_SECONDS
    };
    let is_over_once_each = |rasters: &[UVec2]| {
        let mut seen = FxHashSet::default();
        is_over(rasters, &mut |hash, size| seen.insert((hash, size)))
    };
    // Most frames fit even with their repeats counted, which is quicker to find out.
    while is_over(rasters, &mut |_, _| true) && is_over_once_each(rasters) {
        for size in rasters.iter_mut() {
            *size = (*size + 1) / 2;
        }
    }
}

fn corners(min: Vec2, max: Vec2) -> Vec4 {
    vec4(min.x, min.y, max.x, max.y)
}

impl Painter {
    /// For targets of that format, which should not be an sRGB one: colours blend as they are written.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, detail: Detail) -> Self {
        let Sprites { pipelines, layouts: [frame, page] } = gpu.sprites(format);
        let (styles, atlas) = (Table::new(gpu, "styles", frame, size_of::<[Vec4; 2]>()), Atlas::new(gpu, page));
        Self {
            pipelines,
            atlas,
            pixels: UVec2::ONE,
            styles,
            instances: None,
            calls: Vec::new(),
            format,
            detail,
            scenery: None,
        }
    }

    /// Makes the 2D pipelines and draws nothing with each, since some drivers compile only on first use.
    pub(crate) fn warm_up(gpu: &Gpu, format: wgpu::TextureFormat) {
        let mut painter = Self::new(gpu, format, Detail::FULL);
        painter.prepare(gpu, &DrawList::default(), UVec2::ONE);
        painter.calls = [false, true].map(|is_plain| Call { page: 0, is_plain, instances: 0..1 }).into();
        let mut encoder = gpu.encoder("warm-up");
        let target = gpu.texture("warm-up", UVec2::ONE, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        painter.paint_flat(&mut begin_pass(&mut encoder, &target, Color::BLACK), 0..1);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Hands the GPU a draw list, to be shown that many pixels large. Do this again when either changes.
    pub fn prepare(&mut self, gpu: &Gpu, list: &DrawList, pixels: UVec2) {
        self.pixels = pixels;
        let place = Letterbox::new(list.view, pixels);
        if list.camera[1].lens.is_some() {
            let size = place.size.as_uvec2();
            self.scenery.get_or_insert_with(|| SceneryPainter::new(gpu, self.format, self.detail)).prepare(
                gpu,
                &list.scenery,
                size,
            );
        }
        let (window, limits) = (place.scale, gpu.device.limits());
        let zoom = |style: &Style| list.camera[1].zoom_at(style.parallax);
        let raster = |style: &Style| {
            let Paint::Picture(picture, source) = &style.paint else { return UVec2::ZERO };
            raster_size(
                picture,
                style.rect.size().abs() / (source.size() * picture.size) * zoom(style),
                window,
                limits.max_texture_dimension_2d,
            )
        };
        let styles = &list.styles[..list.styles.len().min(STYLES_PER_ROW * limits.max_texture_dimension_2d as usize)];
        let mut rasters: Vec<UVec2> = styles.iter().map(raster).collect();
        keep_to_budget(styles, &mut rasters);
        self.atlas.begin_frame(gpu);
        let pictures = styles.iter().zip(&rasters).filter_map(|(style, size)| {
            let Paint::Picture(picture, source) = &style.paint else { return None };
            let shown = (size.as_vec2() * source.size()).element_product();
            Some(Wanted {
                picture,
                pixels: *size,
                is_backdrop: shown > BACKDROP * place.size.element_product().max(1e6),
            })
        });
        self.atlas.provide(gpu, pictures);
        let pack = |(style, raster): (&Style, UVec2)| {
            self.pack(gpu, list, style, raster, window * zoom(style)).unwrap_or_default()
        };
        let (mut packed, needs): (Vec<PackedStyle>, Vec<Needs>) = styles.iter().zip(rasters).map(pack).unzip();
        for ([.., more], page) in packed.iter_mut().zip(&needs).filter_map(|(it, (page, _))| Some(it).zip(*page)) {
            (more.z, more.w) = self.atlas.texel(page).into();
        }
        self.styles.upload(gpu, packed, STYLES_PER_ROW);
        self.upload_instances(gpu, list, &needs);
    }

    /// A style as the shader reads it, and what it needs. `None` if it shows nothing.
    fn pack(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        style: &Style,
        raster: UVec2,
        scale: f32,
    ) -> Option<(PackedStyle, Needs)> {
        let mut rect = corners(style.rect.min, style.rect.max);
        let texels = |region: Region, min: Vec2, max: Vec2| {
            corners(
                region.corner.as_vec2() + min * region.size.as_vec2(),
                region.corner.as_vec2() + max * region.size.as_vec2(),
            )
        };
        let (mode, data, more, page) = match &style.paint {
            Paint::Picture(picture, source) => {
                let region = self.atlas.picture(picture, raster)?;
                let magnified = (style.rect.size().abs() * scale / (source.size() * raster.as_vec2())).max_element();
                let mode = if picture.is_pixels() && magnified > 1.001 { Mode::PixelArt } else { Mode::Picture };
                (mode, texels(region, source.min, source.max), Vec2::ZERO, Some(region.page))
            }
            Paint::Glyph(glyph) => {
                let wanted = glyph.size * scale;
                let em = if wanted <= MAX_EXACT_GLYPH { wanted } else { step_up(wanted, 6.0, 1.0).min(512.0) };
                let (region, offset) = self.atlas.glyph(
                    gpu,
                    &mut list.fonts.borrow_mut(),
                    glyph.key,
                    (em * 4.0).round().max(1.0) as u32,
                )?;
                rect = corners(offset.as_vec2(), offset.as_vec2() + region.size.as_vec2()) * (glyph.size / em);
                (Mode::Glyph, texels(region, Vec2::ZERO, Vec2::ONE), Vec2::ZERO, Some(region.page))
            }
            Paint::Rounded { .. } if style.rect.max.min_element() <= 0.0 => return None,
            Paint::Rounded { radius, stroke, soft } => {
                (Mode::Rounded, corners(style.rect.max, Vec2::new(*radius, *stroke)), Vec2::new(*soft, 0.0), None)
            }
            Paint::Slice([centre, from, to]) => (Mode::Slice, corners(*centre, *from), *to, None),
        };
        let is_whole = match &style.paint {
            Paint::Picture(_, source) => (source.min, source.max) == (Vec2::ZERO, Vec2::ONE),
            _ => page.is_some(),
        };
        let shows = style.colors != [Vec4::ZERO; 2];
        shows.then(|| {
            (
                [
                    rect,
                    data,
                    style.colors[0],
                    style.colors[1],
                    vec4(f32::from(mode as u8), style.parallax, more.x, more.y),
                ],
                (page, is_whole && mode != Mode::PixelArt),
            )
        })
    }

    fn upload_instances(&mut self, gpu: &Gpu, list: &DrawList, needs: &[Needs]) {
        let runs = list.runs();
        let bytes = runs.iter().map(|(run, _)| size_of_val(*run) as u64).sum::<u64>();
        self.instances.take_if(|buffer| buffer.size() < bytes);
        let buffer = self.instances.get_or_insert_with(|| {
            buffer(gpu, "sprites", (bytes + bytes / 4).next_multiple_of(4096).max(4096), wgpu::BufferUsages::VERTEX)
        });
        self.calls = vec![Call { page: 0, is_plain: true, instances: 0..0 }];
        let mut done = 0;
        for (run, is_one_picture) in runs {
            gpu.queue.write_buffer(buffer, u64::from(done) * size_of::<Instance>() as u64, bytemuck::cast_slice(run));
            for part in run.chunks(if is_one_picture { run.len() } else { 1 }) {
                let (last, end) = (self.calls.len() - 1, done + part.len() as u32);
                let ((page, is_plain), call) =
                    (needs.get(part[0].style as usize).copied().unwrap_or_default(), &mut self.calls[last]);
                match page.filter(|page| *page != call.page) {
                    Some(page) => self.calls.push(Call { page, is_plain, instances: done..end }),
                    None => (call.is_plain, call.instances.end) = (call.is_plain & is_plain, end),
                }
                done = end;
            }
        }
    }

    /// Draws what was prepared, `blend` of the way through its tick, with its top left at `corner` of the target.
    pub fn paint(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, list: &DrawList, blend: f32, corner: UVec2) {
        let (place, [from, to]) = (Letterbox::new(list.view, self.pixels), list.camera);
        let camera = from.pos.lerp(to.pos, blend).extend(from.zoom + (to.zoom - from.zoom) * blend).extend(blend);
        gpu.queue.write_buffer(&self.styles.uniforms, 0, bytemuck::bytes_of(&[camera, corners(list.view, place.size)]));
        let corner = place.corner + corner.as_vec2();
        pass.set_viewport(corner.x, corner.y, place.size.x, place.size.y, 0.0, 1.0);
        let mut done = 0;
        if let Some((scenery, lens)) = self.scenery.as_ref().zip(to.lens) {
            done = list.backdrop() as u32;
            self.paint_flat(pass, 0..done);
            scenery.paint(gpu, pass, &list.scenery, &from.lens.unwrap_or(lens).toward(&lens, blend), blend);
        }
        self.paint_flat(pass, done..u32::MAX);
    }

    /// How many draw calls the 2D part of what was prepared takes.
    pub fn calls(&self) -> usize {
        self.calls.iter().filter(|call| !call.instances.is_empty()).count()
    }

    /// Draws a stretch of the instances.
    fn paint_flat(&self, pass: &mut wgpu::RenderPass, stretch: Range<u32>) {
        let (Some(styles), Some(instances)) = (self.styles.group(), &self.instances) else { return };
        pass.set_bind_group(0, styles, &[]);
        let within = |all: &Range<u32>| all.start.max(stretch.start)..all.end.min(stretch.end);
        for (call, range) in self.calls.iter().map(|call| (call, within(&call.instances))).filter(|it| !it.1.is_empty())
        {
            pass.set_pipeline(&self.pipelines[usize::from(call.is_plain)]);
            pass.set_bind_group(1, self.atlas.group(call.page), &[]);
            // An offset, since OpenGL ES has no first instance.
            pass.set_vertex_buffer(0, instances.slice(u64::from(range.start) * size_of::<Instance>() as u64..));
            pass.draw(0..4, 0..range.len() as u32);
        }
    }
}

/// Begins a frame by filling the target with a colour.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    background: Color,
) -> wgpu::RenderPass<'static> {
    let [r, g, b, _] = background.0.as_dvec4().to_array();
    let view = target.create_view(&wgpu::TextureViewDescriptor {
        format: Some(target.format().remove_srgb_suffix()),
        ..Default::default()
    });
    let ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("frame"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
        .forget_lifetime()
}

pub(crate) fn buffer(gpu: &Gpu, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
