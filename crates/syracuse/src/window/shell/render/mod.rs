//! Puts egui's shapes and the machine's picture on the screen, with the graphics card or without.

mod gpu;
mod raster;
mod scale;
mod shader;
mod software;
mod surface;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ColorImage, ImageData, TextureId, TextureOptions, TexturesDelta};
use winit::window::Window;

use self::gpu::GpuRenderer;
use self::software::SoftwareRenderer;
use crate::window::picture::PicturePaint;
use crate::window::prefs::Backend;

/// One frame of the window.
pub(super) struct Scene {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    pub size: [u32; 2],
}

fn picture_of(primitive: &ClippedPrimitive) -> Option<(egui::Rect, &PicturePaint)> {
    match &primitive.primitive {
        Primitive::Callback(paint) => Some((paint.rect, paint.callback.downcast_ref()?)),
        Primitive::Mesh(_) => None,
    }
}

/// egui's textures, kept whole so that either backend can take over at any moment.
type Textures = HashMap<TextureId, (Arc<ColorImage>, TextureOptions)>;

enum Drawer {
    Gpu(Box<GpuRenderer>),
    Software(Box<SoftwareRenderer>),
}

pub(super) struct Renderer {
    window: Arc<Window>,
    device: Option<Drawer>,
    textures: Textures,
    /// Why the graphics card is not in use, until the user has been told.
    complaint: Option<String>,
}

impl Renderer {
    pub(super) fn new(window: Arc<Window>, backend: Backend) -> Self {
        let mut renderer = Self { window, device: None, textures: Textures::new(), complaint: None };
        renderer.choose(backend);
        renderer
    }

    pub(super) fn choose(&mut self, backend: Backend) {
        // A window takes one surface at a time.
        self.device = None;
        if backend == Backend::Software {
            return;
        }
        match guarded(|| GpuRenderer::new(&self.window, backend == Backend::Gpu)) {
            Ok(mut gpu) => {
                for (&id, (image, options)) in &self.textures {
                    gpu.set_texture(id, &ImageDelta::full(ImageData::Color(image.clone()), *options));
                }
                self.device = Some(Drawer::Gpu(Box::new(gpu)));
            }
            Err(cause) => self.complain(&cause),
        }
    }

    fn complain(&mut self, cause: &str) {
        self.complaint = Some(format!(
            "No graphics card is usable ({cause}), so the processor draws the picture. For the full CRT look and even \
             motion, install the card's Vulkan or OpenGL driver."
        ));
    }

    pub(super) fn take_complaint(&mut self) -> Option<String> {
        self.complaint.take()
    }

    pub(super) fn is_gpu(&self) -> bool {
        matches!(self.device, Some(Drawer::Gpu(_)))
    }

    /// Fails only if the display will take no pixels at all.
    pub(super) fn draw(&mut self, scene: Scene, changes: &TexturesDelta) -> Result<(), String> {
        for (id, delta) in &changes.set {
            patch(&mut self.textures, *id, delta);
        }
        if let Some(Drawer::Gpu(gpu)) = &mut self.device
            && let Err(cause) = guarded(|| gpu.draw(&scene, changes))
        {
            self.device = None;
            self.complain(&cause);
        }
        if self.device.is_none() {
            let software = SoftwareRenderer::new(&self.window).map_err(|error| error.to_string())?;
            self.device = Some(Drawer::Software(Box::new(software)));
        }
        if let Some(Drawer::Software(software)) = &mut self.device {
            software.draw(scene, &self.textures, !changes.set.is_empty()).map_err(|error| error.to_string())?;
        }
        for id in &changes.free {
            self.textures.remove(id);
        }
        Ok(())
    }
}

/// wgpu panics when a driver misbehaves or a device is lost, and neither should end a game.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("its driver failed".to_owned()))
}

fn patch(textures: &mut Textures, id: TextureId, delta: &ImageDelta) {
    let ImageData::Color(image) = &delta.image;
    match (delta.pos, textures.get_mut(&id)) {
        (Some([x, y]), Some((whole, _))) => {
            let whole = Arc::make_mut(whole);
            for (row, pixels) in image.pixels.chunks(image.width().max(1)).enumerate() {
                whole.pixels[(y + row) * whole.size[0] + x..][..pixels.len()].copy_from_slice(pixels);
            }
        }
        _ => {
            textures.insert(id, (image.clone(), delta.options));
        }
    }
}
