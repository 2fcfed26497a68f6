//! The `pixels` surface: the graphics card, the window's place on it, and the buffer that holds the VIDC's frame.

use std::sync::Arc;

use pixels::wgpu::{self, SurfaceError, TextureFormat};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use syracuse_machine::Frame;
use winit::window::Window;

use crate::window::picture::Crop;

/// egui blends in gamma space, so the surface must not convert. wgpu promises this format on every backend.
pub(super) const FORMAT: TextureFormat = TextureFormat::Bgra8Unorm;

pub(super) struct Surface {
    pixels: Pixels<'static>,
    size: [u32; 2],
    window: Arc<Window>,
}

/// Copies the part of a frame that is shown into a buffer of exactly that size.
pub(super) fn copy_crop(frame: &Frame, crop: Crop, buffer: &mut [u8]) {
    for (row, target) in buffer.chunks_exact_mut(crop.width * size_of::<u32>()).enumerate() {
        target.copy_from_slice(bytemuck::cast_slice(crop.row(frame, row)));
    }
}

impl Surface {
    /// Unless `insist`, refuses a driver that only imitates a card: our own software backend is much cheaper.
    pub(super) fn new(window: &Arc<Window>, insist: bool) -> Result<Self, String> {
        let inner = window.inner_size();
        let size = [inner.width.max(1), inner.height.max(1)];
        let target = SurfaceTexture::new(size[0], size[1], window.clone());
        let pixels = PixelsBuilder::new(1, 1, target).surface_texture_format(FORMAT).build().map_err(|error| {
            log::info!("no graphics card: {error}");
            "no driver was found"
        })?;
        let info = pixels.adapter().get_info();
        log::info!("graphics: {} through {}", info.name, info.backend);
        if info.device_type == wgpu::DeviceType::Cpu && !insist {
            return Err("only a simulated one was found".to_owned());
        }
        Ok(Self { pixels, size, window: window.clone() })
    }

    pub(super) fn device(&self) -> &wgpu::Device {
        self.pixels.device()
    }

    pub(super) fn queue(&self) -> &wgpu::Queue {
        self.pixels.queue()
    }

    /// Where the buffer goes at each paint. It is made anew when the frame changes size.
    pub(super) fn frame_texture(&self) -> &wgpu::Texture {
        self.pixels.texture()
    }

    pub(super) fn set_frame(&mut self, frame: &Frame, crop: Crop) -> Result<(), String> {
        let (width, height) = (crop.width as u32, crop.height as u32);
        if (self.frame_texture().width(), self.frame_texture().height()) != (width, height) {
            self.pixels.resize_buffer(width, height).map_err(|_| "the machine's picture is too large for it")?;
        }
        copy_crop(frame, crop, self.pixels.frame_mut());
        Ok(())
    }

    /// Shows what `draw` draws. It is not called if the window cannot take a frame just now.
    pub(super) fn paint(
        &mut self,
        size: [u32; 2],
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView, &pixels::PixelsContext),
    ) -> Result<(), String> {
        if self.size != size {
            self.pixels.resize_surface(size[0], size[1]).map_err(|_| "the window is too large for it")?;
            self.size = size;
        }
        let outcome = self.pixels.render_with(|encoder, target, context| {
            draw(encoder, target, context);
            // Only here is a frame sure to follow. Wayland allows no further paint until one has.
            self.window.pre_present_notify();
            Ok(())
        });
        match outcome {
            Ok(()) => Ok(()),
            // Only the event loop can learn the window's new size, so the next try must wait for it.
            Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => {
                self.window.request_redraw();
                Ok(())
            }
            Err(error) => {
                log::info!("the graphics card has failed: {error:?}");
                Err("it lost the window".to_owned())
            }
        }
    }
}
