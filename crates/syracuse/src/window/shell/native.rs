//! The window itself: painting it, making it what the app wants, and sorting its events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{MouseWheelUnit, ViewportId};
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window};

use super::render::{Renderer, Scene};
use crate::window::app::App;
use crate::window::icon;
use crate::window::input::keys::HostKey;
use crate::window::prefs::Backend;
use crate::window::remark::Remark;

const DEBUGGER_SIZE: LogicalSize<f64> = LogicalSize::new(1440.0, 920.0);
/// Every menu and the file dialog still fit.
const SMALLEST_SIZE: LogicalSize<f64> = LogicalSize::new(480.0, 360.0);

pub(super) struct NativeWindow {
    renderer: Renderer,
    pub egui: egui_winit::State,
    pub window: Arc<Window>,
    modifiers: ModifiersState,
    backend: Backend,
    title: String,
    captured: bool,
    full_screen: bool,
    /// The size to go back to when the debugger closes.
    size_without_debugger: Option<LogicalSize<f64>>,
    pub graphics_set_up: Duration,
    pub last_paint: Instant,
    pub last_minimised_poll: Instant,
}

impl NativeWindow {
    pub(super) fn new(event_loop: &ActiveEventLoop, app: &App) -> Result<Self, String> {
        let [width, height] = app.prefs.app.size.map(|length| f64::from(length.clamp(240, 8192)));
        let size = LogicalSize::new(width, height + f64::from(app.bars_height()));
        let icon = Icon::from_rgba(icon::rgba(128), 128, 128).ok();
        let attributes = Window::default_attributes()
            .with_title(app.title())
            .with_inner_size(within_monitor(size, event_loop.primary_monitor()))
            .with_min_inner_size(SMALLEST_SIZE)
            .with_theme(Some(winit::window::Theme::Dark))
            .with_window_icon(icon);
        // Ties the window to its desktop entry, on X11 as well as Wayland.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "syracuse", "syracuse");
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| {
            format!("the display would not open a window ({error}); use --headless to run without one")
        })?);
        let egui = egui_winit::State::new(app.ctx.clone(), ViewportId::ROOT, &window, None, None, Some(2048));
        let backend = app.prefs.picture.renderer;
        let before = Instant::now();
        Ok(Self {
            renderer: Renderer::new(window.clone(), backend),
            graphics_set_up: before.elapsed(),
            egui,
            window,
            modifiers: ModifiersState::empty(),
            backend,
            title: app.title(),
            captured: false,
            full_screen: false,
            size_without_debugger: None,
            last_paint: before,
            last_minimised_poll: before,
        })
    }

    pub(super) fn paint(&mut self, app: &mut App) -> Result<(), String> {
        self.last_paint = Instant::now();
        app.display.has_gpu = self.renderer.is_gpu();
        let mut output = app.ctx.clone().run(self.egui.take_egui_input(&self.window), |ctx| app.ui(ctx));
        for command in std::mem::take(&mut output.platform_output.commands) {
            match command {
                egui::OutputCommand::CopyText(text) => app.clipboard.write(&text),
                egui::OutputCommand::OpenUrl(link) => follow_link(app, &link.url),
                egui::OutputCommand::CopyImage(_) => {}
            }
        }
        if app.mouse.captured {
            output.platform_output.cursor_icon = egui::CursorIcon::None;
        }
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let size = self.window.inner_size();
        let scene = Scene {
            primitives: app.ctx.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            size: [size.width.max(1), size.height.max(1)],
        };
        self.renderer.draw(scene, &output.textures_delta).map_err(|error| {
            format!("the display will not show the window ({error}); use --headless to run without one")
        })?;
        app.health.count_paint();
        if let Some(complaint) = self.renderer.take_complaint() {
            app.warn(complaint);
        }
        Ok(())
    }

    /// Makes the window what the app wants it to be.
    pub(super) fn comply(&mut self, app: &mut App) {
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        if self.backend != app.prefs.picture.renderer {
            self.backend = app.prefs.picture.renderer;
            self.renderer.choose(self.backend);
        }
        if self.full_screen != app.display.full_screen {
            self.full_screen = app.display.full_screen;
            self.window.set_fullscreen(self.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        if self.captured != app.mouse.captured {
            self.captured = self.grab(app.mouse.captured);
            if app.mouse.captured && !self.captured {
                app.warn("The system would not let the mouse be captured. Click the picture to try again.".to_owned());
            }
            app.mouse.captured = self.captured;
        }
        let size = self.window.inner_size().to_logical::<f64>(self.window.scale_factor());
        if app.debugger.is_open && self.size_without_debugger.is_none() {
            self.size_without_debugger = Some(size);
            let wanted = within_monitor(DEBUGGER_SIZE, self.window.current_monitor());
            self.resize(LogicalSize::new(wanted.width.max(size.width), wanted.height.max(size.height)));
        } else if let Some(size) = self.size_without_debugger.take_if(|_| !app.debugger.is_open) {
            self.resize(size);
        }
    }

    fn resize(&self, size: LogicalSize<f64>) {
        if !self.full_screen && !self.window.is_maximized() {
            let _ = self.window.request_inner_size(size);
        }
    }

    /// Returns whether the mouse is now captured. Each system has only one of the two kinds of grab.
    fn grab(&self, wanted: bool) -> bool {
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        let captured = wanted && (grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined));
        if !captured {
            grab(CursorGrabMode::None);
        }
        self.window.set_cursor_visible(!captured);
        captured
    }

    pub(super) fn measure_display(&self, app: &mut App) {
        let millihertz = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        app.display.refresh = Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
    }

    pub(super) fn remember_size(&self, app: &mut App) {
        let size = self.window.inner_size().to_logical::<f32>(self.window.scale_factor());
        if !self.full_screen && !self.window.is_maximized() && self.size_without_debugger.is_none() && size.width > 0.0
        {
            app.prefs.app.size = [size.width, size.height - app.bars_height()].map(|length| length as u32);
        }
    }

    /// Gives the app first refusal of an event. Returns whether egui should see it too.
    pub(super) fn offer(&mut self, app: &mut App, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::CloseRequested => app.quit(0),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(focused) => {
                app.set_focused(*focused);
                app.display.minimised &= !focused;
            }
            // The system has its own ways into and out of full screen.
            WindowEvent::Resized(_) if self.full_screen == app.display.full_screen => {
                self.full_screen = self.window.fullscreen().is_some();
                app.display.full_screen = self.full_screen;
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.measure_display(app),
            // Keys that were already down when the focus came were meant for another window.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput { event, .. } => {
                let Some(key) = host_key(event, self.modifiers) else { return true };
                if key.pressed && key.legend == Some(egui::Key::V) && app.ctx.wants_keyboard_input() {
                    self.egui.set_clipboard_text(app.clipboard.read().unwrap_or_default());
                }
                return !app.key(&key);
            }
            WindowEvent::MouseInput { state, button, .. } if self.captured => {
                let button = match button {
                    MouseButton::Left => egui::PointerButton::Primary,
                    MouseButton::Middle => egui::PointerButton::Middle,
                    MouseButton::Right => egui::PointerButton::Secondary,
                    _ => return false,
                };
                app.mouse_button(button, state.is_pressed(), self.modifiers.shift_key());
                // egui saw the press that captured the mouse, so it must see a release.
                return !state.is_pressed();
            }
            WindowEvent::CursorMoved { position, .. } if !self.captured => {
                app.mouse.device.see_cursor(egui::pos2(position.x as f32, position.y as f32));
            }
            WindowEvent::CursorMoved { .. } | WindowEvent::CursorLeft { .. } => {
                app.mouse.device.lose_cursor();
                return !self.captured || matches!(event, WindowEvent::CursorLeft { .. });
            }
            WindowEvent::MouseWheel { delta, .. } if self.captured => {
                match *delta {
                    MouseScrollDelta::LineDelta(x, y) => app.turn_wheel(MouseWheelUnit::Line, egui::vec2(x, y)),
                    MouseScrollDelta::PixelDelta(pixels) => {
                        let points = pixels.to_logical::<f32>(self.window.scale_factor());
                        app.turn_wheel(MouseWheelUnit::Point, egui::vec2(points.x, points.y));
                    }
                }
                return false;
            }
            _ => {}
        }
        true
    }
}

fn follow_link(app: &mut App, url: &str) {
    // Not every system says whether a browser came up, so the address is always to be had.
    app.clipboard.write(url);
    match open::that_detached(url) {
        Ok(()) => app.remark(Remark::news(format!("Opening {url}. It is on the clipboard too"))),
        Err(_) => app.warn(format!("No browser could be started. {url} is on the clipboard")),
    }
}

fn within_monitor(size: LogicalSize<f64>, monitor: Option<winit::monitor::MonitorHandle>) -> LogicalSize<f64> {
    let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
    let shrink = room
        .filter(|room| room.height > 0.0)
        .map_or(1.0, |room| (room.width / size.width).min(room.height * 0.92 / size.height));
    LogicalSize::new((size.width * shrink.min(1.0)).round(), (size.height * shrink.min(1.0)).round())
}

fn host_key(event: &KeyEvent, modifiers: ModifiersState) -> Option<HostKey> {
    let PhysicalKey::Code(code) = event.physical_key else { return None };
    let printed = match event.key_without_modifiers() {
        Key::Character(text) => egui::Key::from_name(&text),
        _ => None,
    };
    // egui names keys much as winit names their places, which also serves for layouts with no Latin letters.
    let by_place = || egui::Key::from_name(format!("{code:?}").trim_start_matches("Key"));
    // `text` has what accents and compose sequences come to, but with Ctrl or Alt it may be missing or a control code.
    let is_shortcut = modifiers.control_key() || modifiers.alt_key();
    let composed = event.text.as_ref().filter(|text| !text.chars().any(|letter| letter.is_control() || letter == ' '));
    let text = match (composed, &event.logical_key) {
        (Some(text), _) => Some(text.to_string()),
        (None, Key::Character(text)) if is_shortcut => Some(text.to_string()),
        (None, Key::Character(_) | Key::Dead(_)) if event.text.is_none() => Some(String::new()),
        _ => None,
    };
    let pressed = event.state.is_pressed();
    Some(HostKey { code, legend: printed.or_else(by_place), text, pressed, repeat: event.repeat, modifiers })
}
