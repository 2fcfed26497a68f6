//! The graphics card's backend: a shader draws the machine's picture, among egui's own shapes.

use std::sync::Arc;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_wgpu::{RendererOptions, ScreenDescriptor};
use pixels::wgpu;
use winit::window::Window;

use super::shader::Shader;
use super::surface::{FORMAT, Surface};
use super::{Scene, picture_of};

pub(super) struct GpuRenderer {
    egui: egui_wgpu::Renderer,
    shader: Shader,
    surface: Surface,
}

impl GpuRenderer {
    pub(super) fn new(window: &Arc<Window>, insist: bool) -> Result<Self, String> {
        let surface = Surface::new(window, insist)?;
        let egui = egui_wgpu::Renderer::new(surface.device(), FORMAT, RendererOptions::default());
        Ok(Self { egui, shader: Shader::new(surface.device()), surface })
    }

    pub(super) fn set_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        self.egui.update_texture(self.surface.device(), self.surface.queue(), id, delta);
    }

    pub(super) fn draw(&mut self, scene: &Scene, changes: &TexturesDelta) -> Result<(), String> {
        for (id, delta) in &changes.set {
            self.set_texture(*id, delta);
        }
        let primitives = self.with_our_shader(scene)?;
        let screen = ScreenDescriptor { size_in_pixels: scene.size, pixels_per_point: scene.pixels_per_point };
        self.surface.paint(scene.size, |encoder, target, context| {
            self.egui.update_buffers(&context.device, &context.queue, encoder, &primitives, &screen);
            let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let window =
                wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops: clear };
            let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(window)], ..Default::default() };
            self.egui.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &primitives, &screen);
        })?;
        for id in &changes.free {
            self.egui.free_texture(id);
        }
        Ok(())
    }

    /// The scene's shapes, with a call of the shader in the picture's place. Its frame goes into the surface's buffer.
    fn with_our_shader(&mut self, scene: &Scene) -> Result<Vec<ClippedPrimitive>, String> {
        let mut primitives = Vec::with_capacity(scene.primitives.len());
        for primitive in &scene.primitives {
            let Some((rect, picture)) = picture_of(primitive) else {
                primitives.push(primitive.clone());
                continue;
            };
            self.surface.set_frame(&picture.frame, picture.crop)?;
            let pass = self.shader.prepare(&self.surface, rect * scene.pixels_per_point, picture);
            let callback = Primitive::Callback(egui_wgpu::Callback::new_paint_callback(rect, pass));
            primitives.push(ClippedPrimitive { clip_rect: primitive.clip_rect, primitive: callback });
        }
        Ok(primitives)
    }
}
