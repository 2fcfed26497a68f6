//! The graphics card's backend: a shader draws the machine's picture, among egui's own shapes.

use std::sync::Arc;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, PaintCallbackInfo, TextureId, TexturesDelta};
use egui_wgpu::{CallbackResources, CallbackTrait, RendererOptions, ScreenDescriptor};
use winit::window::Window;

use super::surface::Surface;
use super::{Scene, picture_of};
use crate::window::picture::PicturePaint;

pub(super) struct Gpu {
    surface: Surface,
    egui: egui_wgpu::Renderer,
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    /// The newest frame above the one before, made for the picture's present size.
    frames: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl Gpu {
    pub(super) fn new(window: &Arc<Window>, insist: bool) -> Result<Self, String> {
        let surface = Surface::new(window, insist)?;
        let (device, format) = (&surface.device, surface.format());
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: size_of::<[u32; 8]>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let egui = egui_wgpu::Renderer::new(device, format, RendererOptions::default());
        Ok(Self { pipeline: pipeline(device, format), egui, uniforms, sampler, frames: None, surface })
    }

    pub(super) fn set_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        self.egui.update_texture(&self.surface.device, &self.surface.queue, id, delta);
    }

    pub(super) fn draw(&mut self, scene: &Scene, changes: &TexturesDelta) -> Result<(), String> {
        for (id, delta) in &changes.set {
            self.set_texture(*id, delta);
        }
        if let Some(target) = self.surface.acquire(scene.size)? {
            self.draw_on(&target.texture, scene);
            target.present();
        }
        for id in &changes.free {
            self.egui.free_texture(id);
        }
        Ok(())
    }

    fn draw_on(&mut self, target: &wgpu::Texture, scene: &Scene) {
        let mut primitives = Vec::with_capacity(scene.primitives.len());
        for primitive in &scene.primitives {
            primitives.push(match picture_of(primitive) {
                Some((rect, picture)) => {
                    let pass = self.load_picture(rect * scene.pixels_per_point, picture);
                    let callback = egui_wgpu::Callback::new_paint_callback(rect, pass);
                    ClippedPrimitive { clip_rect: primitive.clip_rect, primitive: Primitive::Callback(callback) }
                }
                None => primitive.clone(),
            });
        }
        let screen = ScreenDescriptor { size_in_pixels: scene.size, pixels_per_point: scene.pixels_per_point };
        let Surface { device, queue, .. } = &self.surface;
        let mut encoder = device.create_command_encoder(&Default::default());
        self.egui.update_buffers(device, queue, &mut encoder, &primitives, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.egui.render(&mut pass.forget_lifetime(), &primitives, &screen);
        queue.submit([encoder.finish()]);
    }

    fn load_picture(&mut self, shown: egui::Rect, picture: &PicturePaint) -> PicturePass {
        let crop = picture.crop;
        let size = wgpu::Extent3d { width: crop.width as u32, height: crop.height as u32 * 2, ..Default::default() };
        let made = self.frames.take().filter(|(texture, _)| texture.size() == size);
        let made = made.unwrap_or_else(|| self.make_frames(size));
        let (texture, bindings) = self.frames.insert(made);
        let frames = std::iter::once(&picture.frame).chain(picture.blend.as_ref().map(|(older, _)| older));
        let rows: Vec<_> = frames.flat_map(|frame| (0..crop.height).map(move |row| crop.row(frame, row))).collect();
        self.surface.queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&rows.concat()),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.width * 4), ..Default::default() },
            wgpu::Extent3d { height: rows.len() as u32, ..size },
        );
        let newer_share = picture.blend.as_ref().map_or(1.0, |(_, share)| *share);
        let numbers =
            [shown.min.x, shown.min.y, shown.width(), shown.height(), crop.size().x, crop.size().y, newer_share];
        let mut uniforms = [picture.filter as u32; 8];
        uniforms[..7].copy_from_slice(&numbers.map(f32::to_bits));
        self.surface.queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&uniforms));
        PicturePass { pipeline: self.pipeline.clone(), bindings: bindings.clone() }
    }

    fn make_frames(&self, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = self.surface.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8UnormSrgb,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let frames = texture.create_view(&Default::default());
        let bindings = self.surface.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: self.uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&frames) },
                wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        (texture, bindings)
    }
}

const SHADER: &str = include_str!("../../../../../assets/shaders/picture.wgsl");

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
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
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

struct PicturePass {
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
    use wgpu::naga::front::wgsl;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shader_is_valid_on_the_least_capable_card() {
        let module = wgsl::parse_str(super::SHADER).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    }
}
