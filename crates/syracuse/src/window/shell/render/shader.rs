//! The shader that scales the `pixels` buffer to the window, blends it with the frame before, and gives the CRT look.

use egui::{PaintCallbackInfo, Rect};
use egui_wgpu::{CallbackResources, CallbackTrait};
use pixels::wgpu;

use super::surface::{FORMAT, Surface, copy_crop};
use crate::window::picture::{CURVATURE, PicturePaint};

/// The shader's `Picture`, padded to a multiple of sixteen bytes.
type Uniforms = [u32; 12];

pub(super) struct Shader {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    frames: Option<Frames>,
}

/// What the shader reads, made for the picture's present size.
struct Frames {
    newer: wgpu::Texture,
    older: wgpu::Texture,
    /// The older frame on its way to the card.
    older_bytes: Vec<u8>,
    bindings: wgpu::BindGroup,
}

impl Shader {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { pipeline: pipeline(device), uniforms, sampler, frames: None }
    }

    /// Readies the drawing of the surface's frame at `shown`, which is in the window's pixels.
    pub(super) fn prepare(&mut self, surface: &Surface, shown: Rect, picture: &PicturePaint) -> PicturePass {
        let current = self.frames.take().filter(|frames| frames.newer == *surface.frame_texture());
        let frames = current.unwrap_or_else(|| self.frames_for(surface));
        let frames = self.frames.insert(frames);
        if let Some((older, _)) = &picture.blend {
            copy_crop(older, picture.crop, &mut frames.older_bytes);
            let row_bytes = frames.older.width() * size_of::<u32>() as u32;
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            let target = frames.older.as_image_copy();
            let size = frames.older.size();
            surface.queue().write_texture(target, &frames.older_bytes, layout, size);
        }
        surface.queue().write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&uniforms(shown, picture)));
        PicturePass { pipeline: self.pipeline.clone(), bindings: frames.bindings.clone() }
    }

    fn frames_for(&self, surface: &Surface) -> Frames {
        let newer = surface.frame_texture().clone();
        let older = surface.device().create_texture(&wgpu::TextureDescriptor {
            label: Some("the frame before"),
            size: newer.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: newer.dimension(),
            format: newer.format(),
            usage: newer.usage(),
            view_formats: &[],
        });
        let [newer_view, older_view] = [&newer, &older].map(|texture| texture.create_view(&Default::default()));
        let bindings = surface.device().create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: self.uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&newer_view) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(&older_view) },
                wgpu::BindGroupEntry { binding: 3, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        let older_bytes = vec![0; (newer.width() * newer.height()) as usize * size_of::<u32>()];
        Frames { newer, older, older_bytes, bindings }
    }
}

fn uniforms(shown: Rect, picture: &PicturePaint) -> Uniforms {
    let size = picture.crop.size();
    let newer_share = picture.blend.as_ref().map_or(1.0, |(_, share)| *share);
    let [x, y, width, height] = [shown.min.x, shown.min.y, shown.width(), shown.height()];
    let numbers = [x, y, width, height, size.x, size.y, CURVATURE.x, CURVATURE.y, newer_share];
    let mut uniforms = Uniforms::default();
    uniforms[..numbers.len()].copy_from_slice(&numbers.map(f32::to_bits));
    uniforms[numbers.len()] = picture.filter as u32;
    uniforms
}

const SHADER: &str = include_str!("../../../../../../assets/shaders/picture.wgsl");

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("picture"),
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("picture"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("shade"),
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    })
}

pub(super) struct PicturePass {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

impl CallbackTrait for PicturePass {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

#[cfg(test)]
mod tests {
    use pixels::wgpu::naga::front::wgsl;
    use pixels::wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shader_is_valid_on_the_least_capable_card() {
        let module = wgsl::parse_str(super::SHADER).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    }
}
