//! The graphics card, and the window's surface on it.
//!
//! The `pixels` crate is not used for this. It retries for ever, at the old size, when the window is resized in the
//! middle of a frame, and it does not give OpenGL the display.

use std::sync::Arc;

use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

/// egui blends in gamma space, so the surface must not convert.
const FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];

pub(super) struct Surface {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    target: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// The surface must be configured before it is next used.
    is_stale: bool,
    window: Arc<Window>,
}

fn no_driver(error: impl std::fmt::Display) -> String {
    log::info!("no graphics card: {error}");
    "no driver was found".to_owned()
}

impl Surface {
    /// Unless `insist`, refuses a driver that only imitates a card: our own software backend is much cheaper.
    pub(super) fn new(window: &Arc<Window>, insist: bool) -> Result<Self, String> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone())));
        let target = instance.create_surface(window.clone()).map_err(no_driver)?;
        let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&target));
        let adapter = pollster::block_on(adapter).map_err(no_driver)?;
        let info = adapter.get_info();
        log::info!("graphics: {} through {}", info.name, info.backend);
        if info.device_type == wgpu::DeviceType::Cpu && !insist {
            return Err("only a simulated one was found".to_owned());
        }
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(no_driver)?;
        let format = target.get_capabilities(&adapter).formats.into_iter().find(|format| FORMATS.contains(format));
        let (format, usual) =
            format.zip(target.get_default_config(&adapter, 1, 1)).ok_or("it cannot draw in this window")?;
        let config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..usual };
        Ok(Self { device, queue, target, config, is_stale: true, window: window.clone() })
    }

    pub(super) fn format(&self) -> TextureFormat {
        self.config.format
    }

    /// The texture to draw the next frame in, or `None` if this frame must be skipped.
    pub(super) fn acquire(&mut self, [width, height]: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>, String> {
        if std::mem::take(&mut self.is_stale) || [self.config.width, self.config.height] != [width, height] {
            (self.config.width, self.config.height) = (width, height);
            self.target.configure(&self.device, &self.config);
        }
        match self.target.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_stale = true;
                Ok(Some(texture))
            }
            // Only the event loop can learn the window's new size, so the next try must wait for it.
            CurrentSurfaceTexture::Outdated => {
                self.is_stale = true;
                self.window.request_redraw();
                Ok(None)
            }
            CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Timeout => Ok(None),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Err("it lost the window".to_owned()),
        }
    }
}
