//! The pipelines that draw the 3D world, and the layouts of what they are given.

use std::cell::OnceCell;

use reprise_scene::{Figure, Vertex};
use wgpu::{BindingType, TextureFormat, TextureSampleType};

use crate::Gpu;

pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A way to draw figures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    Shadow,
    /// Opaque, with one side and no holes, so that back faces and hidden pixels are dropped before any shading.
    Solid,
    /// Anything else that is opaque.
    Opaque,
    Blended,
    /// Blended and unlit.
    Card,
}

pub(crate) struct Pipelines {
    /// For the frame, a surface and the shadow map.
    pub layouts: [wgpu::BindGroupLayout; 3],
    module: wgpu::ShaderModule,
    samples: u32,
    /// By finish, each made on first use.
    figures: [OnceCell<wgpu::RenderPipeline>; 5],
    /// Lays the finished picture on the target.
    pub paste: wgpu::RenderPipeline,
}

const fn texture(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(crate) const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub(crate) const TABLE: BindingType = texture(TextureSampleType::Float { filterable: false });
pub(crate) const PICTURE: BindingType = texture(TextureSampleType::Float { filterable: true });
pub(crate) const FILTERING: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

pub(crate) fn layout(gpu: &Gpu, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, ty): (u32, &BindingType)| wgpu::BindGroupLayoutEntry { binding, visibility, ty: *ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// A pipeline with no inputs, no depth and one sample.
pub(crate) fn plain<'a>(
    label: &'a str,
    module: &'a wgpu::ShaderModule,
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipelineDescriptor<'a> {
    wgpu::RenderPipelineDescriptor {
        label: Some(label),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }
}

const BLEND: Option<wgpu::BlendState> = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);

/// Blends onto the final target, whose alpha stays as it was cleared.
pub(crate) fn onto(format: TextureFormat) -> [Option<wgpu::ColorTargetState>; 1] {
    [Some(wgpu::ColorTargetState { format, blend: BLEND, write_mask: wgpu::ColorWrites::COLOR })]
}

impl Pipelines {
    /// `format` is the final target's.
    pub fn new(gpu: &Gpu, format: TextureFormat, samples: u32) -> Self {
        let shadows = [texture(TextureSampleType::Depth), BindingType::Sampler(wgpu::SamplerBindingType::Comparison)];
        let layouts = [
            layout(gpu, "3D frame", &[UNIFORM, TABLE]),
            layout(gpu, "surface", &[UNIFORM, PICTURE, PICTURE, FILTERING]),
            layout(gpu, "shadow map", &shadows),
        ];
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("paste.wgsl"));
        let paste = gpu.device.create_render_pipeline(&plain("paste", &module, &onto(format)));
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("scenery.wgsl"));
        Self { layouts, module, samples, figures: Default::default(), paste }
    }

    pub fn figures(&self, gpu: &Gpu, finish: Finish) -> &wgpu::RenderPipeline {
        self.figures[finish as usize].get_or_init(|| self.make(gpu, finish))
    }

    fn make(&self, gpu: &Gpu, finish: Finish) -> wgpu::RenderPipeline {
        let vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Float32x4];
        let figure = wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4, 12 => Float32x4];
        let buffers = [
            (size_of::<Vertex>(), wgpu::VertexStepMode::Vertex, &vertex[..]),
            (size_of::<Figure>(), wgpu::VertexStepMode::Instance, &figure[..]),
        ]
        .map(|(size, step_mode, attributes)| {
            Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
        });
        let (is_shadow, is_blended) = (finish == Finish::Shadow, matches!(finish, Finish::Blended | Finish::Card));
        let label = format!("figures: {finish:?}");
        let groups = self.layouts.each_ref().map(Some);
        let bind_group_layouts = &groups[..if is_shadow { 1 } else { 3 }];
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(&label),
            bind_group_layouts,
            ..Default::default()
        });
        let targets = [Some(wgpu::ColorTargetState { blend: BLEND.filter(|_| is_blended), ..COLOR.into() })];
        let mut described = plain(&label, &self.module, &targets);
        (described.layout, described.vertex.buffers) = (Some(&layout), &buffers);
        // The camera's depth runs from 1 at the eye to 0 at infinity, which spreads a float's precision evenly.
        let nearer = if is_shadow { wgpu::CompareFunction::Less } else { wgpu::CompareFunction::GreaterEqual };
        described.depth_stencil = Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!is_blended),
            depth_compare: Some(nearer),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let (vertex, fragment) = match finish {
            Finish::Shadow => ("shadow", None),
            Finish::Solid => ("vertex", Some("solid")),
            Finish::Opaque | Finish::Blended => ("vertex", Some("fragment")),
            Finish::Card => ("vertex", Some("card")),
        };
        described.vertex.entry_point = Some(vertex);
        described.fragment =
            fragment.and(described.fragment).map(|state| wgpu::FragmentState { entry_point: fragment, ..state });
        described.primitive.cull_mode = (finish == Finish::Solid).then_some(wgpu::Face::Back);
        described.multisample.count = if is_shadow { 1 } else { self.samples };
        gpu.device.create_render_pipeline(&described)
    }
}
