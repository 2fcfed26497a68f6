//! The processor's backend. What egui draws under and over the picture is kept in two layers, which are drawn
//! again only when their shapes change, so that a running game costs little more than scaling its picture.

use std::num::NonZeroU32;
use std::sync::Arc;

use egui::epaint::Primitive;
use egui::{ClippedPrimitive, Mesh, Rect};
use softbuffer::{Context, SoftBufferError, Surface};
use winit::window::Window;

use super::raster::Layer;
use super::{Scene, Textures, picture_of, scale};

#[derive(Default)]
struct CachedLayer {
    meshes: Vec<(Rect, Mesh)>,
    layer: Layer,
}

impl CachedLayer {
    fn update(&mut self, primitives: Vec<ClippedPrimitive>, scene: &Scene, textures: &Textures, stale: bool) {
        let mesh = |clipped: ClippedPrimitive| match clipped.primitive {
            Primitive::Mesh(mesh) => Some((clipped.clip_rect, mesh)),
            Primitive::Callback(_) => None,
        };
        let meshes: Vec<_> = primitives.into_iter().filter_map(mesh).collect();
        let size = scene.size.map(|length| length as usize);
        if !stale && self.layer.size() == size && meshes == self.meshes {
            return;
        }
        self.layer.clear(size);
        for (clip, mesh) in &meshes {
            if let Some((image, options)) = textures.get(&mesh.texture_id) {
                self.layer.draw_mesh(mesh, *clip, scene.pixels_per_point, image, options.magnification);
            }
        }
        self.meshes = meshes;
    }
}

pub(super) struct SoftwareRenderer {
    surface: Surface<Arc<Window>, Arc<Window>>,
    window: Arc<Window>,
    under: CachedLayer,
    over: CachedLayer,
}

impl SoftwareRenderer {
    pub(super) fn new(window: &Arc<Window>) -> Result<Self, SoftBufferError> {
        let surface = Surface::new(&Context::new(window.clone())?, window.clone())?;
        Ok(Self { surface, window: window.clone(), under: CachedLayer::default(), over: CachedLayer::default() })
    }

    pub(super) fn draw(&mut self, mut scene: Scene, textures: &Textures, stale: bool) -> Result<(), SoftBufferError> {
        let [Some(width), Some(height)] = scene.size.map(NonZeroU32::new) else { return Ok(()) };
        let mut under = std::mem::take(&mut scene.primitives);
        let over = under.split_off(under.iter().position(|shape| picture_of(shape).is_some()).unwrap_or(under.len()));
        let picture = over.first().cloned();
        self.under.update(under, &scene, textures, stale);
        self.over.update(over, &scene, textures, stale);

        self.surface.resize(width, height)?;
        let mut screen = self.surface.buffer_mut()?;
        screen.copy_from_slice(self.under.layer.pixels());
        if let Some(primitive) = &picture
            && let Some((rect, picture)) = picture_of(primitive)
        {
            let shown = rect * scene.pixels_per_point;
            let clip = primitive.clip_rect * scene.pixels_per_point;
            scale::draw(picture, shown, clip, &mut screen, width.get() as usize);
        }
        self.over.layer.lay_over(&mut screen);
        self.window.pre_present_notify();
        screen.present()
    }
}
