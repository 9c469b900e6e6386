//! The pipelines that draw in 2D. A device makes them once, for all its painters.

use reprise_scene::Instance;

use crate::Gpu;
use crate::pipelines::{FILTERING, PICTURE, TABLE, UNIFORM, layout, onto, plain};

#[derive(Clone)]
pub(crate) struct Sprites {
    /// For anything, and for plain runs.
    pub pipelines: [wgpu::RenderPipeline; 2],
    /// For the frame, and for a page of the atlas.
    pub layouts: [wgpu::BindGroupLayout; 2],
}

impl Sprites {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("sprites.wgsl"));
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint32];
        let instance = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        };
        let (targets, buffers) = (onto(format), [Some(instance)]);
        let mut described = plain("sprites", &module, &targets);
        (described.vertex.buffers, described.primitive.topology) = (&buffers, wgpu::PrimitiveTopology::TriangleStrip);
        let layouts = [layout(gpu, "2D frame", &[UNIFORM, TABLE]), layout(gpu, "atlas page", &[PICTURE, FILTERING])];
        let bind_group_layouts = &layouts.each_ref().map(Some);
        let both = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("sprites"),
            bind_group_layouts,
            ..Default::default()
        });
        let pipelines = [["vertex", "fragment"], ["plain_vertex", "plain_fragment"]].map(|[first, second]| {
            let vertex = wgpu::VertexState { entry_point: Some(first), ..described.vertex.clone() };
            let fragment = described.fragment.clone().map(|it| wgpu::FragmentState { entry_point: Some(second), ..it });
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&format!("sprites: {second}")),
                layout: Some(&both),
                vertex,
                fragment,
                ..described.clone()
            })
        });
        Self { pipelines, layouts }
    }
}
