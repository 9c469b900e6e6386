//! Draws the 3D part of a draw list into a picture of its own: the sun's shadows first, then the world.
//! There is one draw call for each material of each batch, however many figures it has.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec3, Vec4};
use reprise_scene::{Batch, Color, Figure, Lens, Scenery, Surface};
use wgpu::{BindingResource, TextureUsages};

use crate::Gpu;
use crate::gpu::describe;
use crate::models::Models;
use crate::painter::buffer;
use crate::pipelines::{COLOR, DEPTH, Finish, Pipelines};
use crate::table::Table;

/// These three match `scenery.wgsl`.
const MAX_LIGHTS: usize = 16;
const BONES_PER_ROW: usize = 512;
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    cameras: [Mat4; 2],
    values: [Vec4; 9],
    lights: [[Vec4; 2]; MAX_LIGHTS],
}

const MAX_BONES: usize = 2048 * BONES_PER_ROW;

/// How finely the world is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    samples: u32,
    shadow_side: u32,
}

impl Detail {
    /// Smooth edges and fine shadows.
    pub const FULL: Self = Self { samples: 4, shadow_side: 2048 };
    /// For a software rasteriser that must keep pace with a game. It takes under half the time.
    pub const LIGHT: Self = Self { samples: 1, shadow_side: 1024 };
}

/// What the world is drawn on, at one size.
struct Targets {
    size: UVec2,
    /// `None` if the picture is drawn on directly.
    samples: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    picture: wgpu::TextureView,
    group: wgpu::BindGroup,
}

pub(crate) struct SceneryPainter {
    detail: Detail,
    pipelines: Pipelines,
    models: Models,
    shadows: (wgpu::TextureView, wgpu::BindGroup),
    bones: Table,
    figures: Option<wgpu::Buffer>,
    targets: Option<Targets>,
    calls: Vec<(Batch, Range<u32>)>,
}

fn linear(color: Color) -> Vec4 {
    color.0.map(|part| if part < 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) })
}

fn view_of(
    gpu: &Gpu,
    label: &'static str,
    size: UVec2,
    format: wgpu::TextureFormat,
    sample_count: u32,
) -> wgpu::TextureView {
    let read = if sample_count == 1 { TextureUsages::TEXTURE_BINDING } else { TextureUsages::empty() };
    let described = wgpu::TextureDescriptor {
        sample_count,
        ..describe(label, size, format, TextureUsages::RENDER_ATTACHMENT | read)
    };
    gpu.device.create_texture(&described).create_view(&Default::default())
}

/// The sun's camera, and the metres to a texel. It moves and grows in whole steps, so that shadows do not shimmer.
fn sun_camera(lens: &Lens, sun: Vec3, shadow_side: u32) -> (Mat4, f32) {
    let reach = (((lens.offset.length() * 1.5).max(8.0).log2() * 2.0).ceil() / 2.0).exp2();
    let texel = 2.0 * reach / shadow_side as f32;
    let back = Lens { offset: -sun, ..*lens }.axes().transpose();
    let centre = (back * lens.target / texel).round() * texel;
    let flatten = Mat4::from_translation(Vec3::Z * 0.5) * Mat4::from_scale(Vec3::new(1.0, 1.0, -0.125) / reach);
    (flatten * Mat4::from_translation(-centre) * Mat4::from_mat3(back), texel)
}

fn frame(scenery: &Scenery, lens: &Lens, aspect: f32, blend: f32, shadow_side: u32) -> Frame {
    let (air, axes, focus) = (&scenery.atmosphere, lens.axes(), (lens.fov / 2.0).tan().recip());
    let near = Vec4::Z * (lens.offset.length() * 0.01).clamp(0.01, 0.1);
    let projection = Mat4::from_cols(Vec4::X * focus / aspect, Vec4::Y * focus, Vec4::NEG_W, near);
    let sun = air.sun.normalize_or(Vec3::NEG_Y);
    let (sun_camera, texel) = sun_camera(lens, sun, shadow_side);
    let mut lights = [[Vec4::ZERO; 2]; MAX_LIGHTS];
    for (packed, light) in lights.iter_mut().zip(&scenery.lights) {
        *packed =
            [light.places[0].lerp(light.places[1], blend).extend(light.range), linear(light.color) * light.strength];
    }
    let [fog_from, fog_to] = air.fog_range;
    let values = [
        lens.eye().extend(blend),
        axes.x_axis.extend(0.0),
        axes.y_axis.extend(0.0),
        (-sun).extend(texel),
        linear(air.sun_color),
        linear(air.sky),
        linear(air.ground),
        air.fog.map_or(Vec4::ZERO, |fog| fog.0),
        Vec4::new(fog_from, fog_to.max(fog_from + 0.01), scenery.lights.len().min(MAX_LIGHTS) as f32, 0.0),
    ];
    let camera = projection * Mat4::from_mat3(axes.transpose()) * Mat4::from_translation(-lens.eye());
    Frame { cameras: [camera, sun_camera], values, lights }
}

fn finish(batch: &Batch, surface: &Surface) -> Finish {
    let is_plain = !surface.is_two_sided && surface.cutoff <= 0.0 && surface.textures[1].is_none();
    if batch.is_card {
        Finish::Card
    } else if batch.is_blended || surface.is_blended {
        Finish::Blended
    } else if is_plain && !batch.is_mirrored {
        Finish::Solid
    } else {
        Finish::Opaque
    }
}

fn cleared(
    view: &wgpu::TextureView,
    to: f32,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(to), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}

impl SceneryPainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, detail: Detail) -> Self {
        let pipelines = Pipelines::new(gpu, format, detail.samples);
        let map = view_of(gpu, "shadow map", UVec2::splat(detail.shadow_side), DEPTH, 1);
        let comparing = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shadow map"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let group = gpu.bind(
            "shadow map",
            &pipelines.layouts[2],
            [BindingResource::TextureView(&map), BindingResource::Sampler(&comparing)],
        );
        Self {
            models: Models::new(gpu, pipelines.layouts[1].clone()),
            bones: Table::new(gpu, "bones", pipelines.layouts[0].clone(), size_of::<Frame>()),
            detail,
            pipelines,
            shadows: (map, group),
            figures: None,
            targets: None,
            calls: Vec::new(),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, scenery: &Scenery, size: UVec2) {
        self.targets.take_if(|targets| targets.size != size);
        self.targets.get_or_insert_with(|| {
            let (picture, sampler) = (
                view_of(gpu, "3D picture", size, COLOR, 1),
                gpu.device.create_sampler(&wgpu::SamplerDescriptor { label: Some("3D picture"), ..Default::default() }),
            );
            let resources = [BindingResource::TextureView(&picture), BindingResource::Sampler(&sampler)];
            let group = gpu.bind("3D picture", &self.pipelines.paste.get_bind_group_layout(0), resources);
            let count = self.detail.samples;
            Targets {
                size,
                samples: (count > 1).then(|| view_of(gpu, "3D samples", size, COLOR, count)),
                depth: view_of(gpu, "3D depth", size, DEPTH, count),
                picture,
                group,
            }
        });
        self.bones.upload(gpu, scenery.bones.iter().take(MAX_BONES).copied().collect(), BONES_PER_ROW);
        let room = gpu.device.limits().max_buffer_size as usize / size_of::<Figure>() / 2;
        let shown = &scenery.figures[..scenery.figures.len().min(room)];
        let figures: Vec<Figure> = shown.iter().map(|(_, figure)| *figure).collect();
        let bytes: &[u8] = bytemuck::cast_slice(&figures);
        self.figures.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let make =
            || buffer(gpu, "figures", bytes.len().next_power_of_two().max(4096) as u64, wgpu::BufferUsages::VERTEX);
        gpu.queue.write_buffer(self.figures.get_or_insert_with(make), 0, bytes);
        self.models.begin_tick();
        self.calls.clear();
        let mut done = 0;
        for run in shown.chunk_by(|a, b| a.0.key() == b.0.key()) {
            let (batch, end) = (&run[0].0, done + run.len() as u32);
            if !batch.model.indices.is_empty() {
                self.calls.push((batch.clone(), done..end));
            }
            done = end;
        }
        self.models.provide(gpu, self.calls.iter().map(|(batch, _)| batch));
    }

    /// Draws each part to which `wanted` gives a finish.
    fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        figures: &wgpu::Buffer,
        wanted: &dyn Fn(&Batch, &Surface) -> Option<Finish>,
    ) {
        for (batch, range) in &self.calls {
            let uploaded = self.models.get(batch);
            for ((surface, indices), group) in batch.model.parts.iter().zip(&uploaded.surfaces) {
                if let Some(finish) = wanted(batch, surface) {
                    pass.set_pipeline(self.pipelines.figures(gpu, finish));
                    pass.set_bind_group(1, group, &[]);
                    pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
                    pass.set_vertex_buffer(1, figures.slice(u64::from(range.start) * size_of::<Figure>() as u64..));
                    pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(indices.clone(), 0, 0..range.len() as u32);
                }
            }
        }
    }

    /// Submits the drawing of what was prepared, and has `onto` lay the result over its viewport.
    pub fn paint(&self, gpu: &Gpu, onto: &mut wgpu::RenderPass, scenery: &Scenery, lens: &Lens, blend: f32) {
        let (Some(targets), Some(group), Some(figures)) = (&self.targets, self.bones.group(), &self.figures) else {
            return;
        };
        let frame = frame(scenery, lens, targets.size.x as f32 / targets.size.y as f32, blend, self.detail.shadow_side);
        gpu.queue.write_buffer(&self.bones.uniforms, 0, bytemuck::bytes_of(&frame));
        let mut encoder = gpu.encoder("3D world");
        let depth_stencil_attachment = cleared(&self.shadows.0, 1.0, wgpu::StoreOp::Store);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment,
            ..Default::default()
        });
        pass.set_bind_group(0, group, &[]);
        self.draw(gpu, &mut pass, figures, &|batch, surface| {
            (batch.casts_shadow && (batch.is_blended || !surface.is_blended)).then_some(Finish::Shadow)
        });
        drop(pass);
        let color = wgpu::RenderPassColorAttachment {
            view: targets.samples.as_ref().unwrap_or(&targets.picture),
            depth_slice: None,
            resolve_target: targets.samples.as_ref().and(Some(&targets.picture)),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                store: if targets.samples.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store },
            },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("figures"),
            color_attachments: &[Some(color)],
            depth_stencil_attachment: cleared(&targets.depth, 0.0, wgpu::StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, group, &[]);
        pass.set_bind_group(2, &self.shadows.1, &[]);
        for group in [&[Finish::Solid][..], &[Finish::Opaque], &[Finish::Blended, Finish::Card]] {
            self.draw(gpu, &mut pass, figures, &|batch, it| Some(finish(batch, it)).filter(|it| group.contains(it)));
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        onto.set_pipeline(&self.pipelines.paste);
        onto.set_bind_group(0, &targets.group, &[]);
        onto.draw(0..3, 0..1);
    }
}
