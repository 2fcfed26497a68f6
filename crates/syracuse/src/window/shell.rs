//! The native window: winit's events go in to the [`App`], and its wishes and pictures come out.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::ViewportId;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{CursorGrabMode, Fullscreen, Icon, Window, WindowId};

use super::app::{App, HostKey};
use super::prefs::Backend;
use super::render::{Renderer, Scene};
use super::{icon, ui};

/// Not every system says when a window is minimised, so one without the focus is asked.
const MINIMISED_POLL: Duration = Duration::from_millis(500);
const DEBUGGER_SIZE: LogicalSize<f64> = LogicalSize::new(1440.0, 920.0);

/// Asks for a paint at this time.
pub(super) struct Repaint(Instant);

/// Returns when the user has quit, or the display has failed.
pub(super) fn run(event_loop: EventLoop<Repaint>, app: App, started: Instant) -> (App, Result<(), String>) {
    let proxy = event_loop.create_proxy();
    app.ctx.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            let _ = proxy.send_event(Repaint(when));
        }
    });
    let mut shell = Shell { app, native: None, next_paint: None, started: Some(started), failure: None };
    let ended = event_loop.run_app(&mut shell).map_err(|error| format!("the display failed: {error}"));
    (shell.app, shell.failure.map_or(ended, Err))
}

struct Shell {
    app: App,
    native: Option<Native>,
    next_paint: Option<Instant>,
    /// When the program started, until the machine's first frame has been shown.
    started: Option<Instant>,
    failure: Option<String>,
}

struct Native {
    renderer: Renderer,
    egui: egui_winit::State,
    window: Arc<Window>,
    modifiers: ModifiersState,
    backend: Backend,
    title: String,
    captured: bool,
    full_screen: bool,
    /// The size to go back to when the debugger closes.
    size_without_debugger: Option<LogicalSize<f64>>,
    graphics_set_up: Duration,
    last_paint: Instant,
    last_minimised_poll: Instant,
}

impl Native {
    fn new(event_loop: &ActiveEventLoop, app: &App) -> Result<Self, String> {
        let [width, height] = app.prefs.app.size.map(|length| f64::from(length.clamp(240, 8192)));
        let size = LogicalSize::new(width, height + f64::from(ui::bars_height(&app.prefs)));
        let icon = Icon::from_rgba(icon::rgba(128), 128, 128).ok();
        let attributes = Window::default_attributes()
            .with_title(app.title())
            .with_inner_size(within_monitor(size, event_loop.primary_monitor()))
            .with_min_inner_size(LogicalSize::new(320.0, 240.0))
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
        let (backend, before) = (app.prefs.picture.renderer, Instant::now());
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

    fn paint(&mut self, app: &mut App) -> Result<(), String> {
        self.last_paint = Instant::now();
        app.display.has_gpu = self.renderer.is_gpu();
        let mut output = app.ctx.clone().run_ui(self.egui.take_egui_input(&self.window), |ui| app.ui(ui));
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                app.clipboard.write(text);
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
        self.window.pre_present_notify();
        self.renderer.draw(scene, &output.textures_delta).map_err(|error| {
            format!("the display will not show the window ({error}); use --headless to run without one")
        })?;
        app.display.painted += 1;
        if let Some(complaint) = self.renderer.take_complaint() {
            app.warn(complaint);
        }
        Ok(())
    }

    /// Makes the window what the app wants it to be.
    fn comply(&mut self, app: &mut App) {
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
        if app.debugger_is_open() && self.size_without_debugger.is_none() {
            self.size_without_debugger = Some(size);
            let wanted = within_monitor(DEBUGGER_SIZE, self.window.current_monitor());
            self.resize(LogicalSize::new(wanted.width.max(size.width), wanted.height.max(size.height)));
        } else if let Some(size) = self.size_without_debugger.take_if(|_| !app.debugger_is_open()) {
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

    fn measure_display(&self, app: &mut App) {
        let millihertz = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        app.display.refresh = Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
    }

    fn remember_size(&self, app: &mut App) {
        let size = self.window.inner_size().to_logical::<f32>(self.window.scale_factor());
        if !self.full_screen && !self.window.is_maximized() && self.size_without_debugger.is_none() && size.width > 0.0
        {
            app.prefs.app.size = [size.width, size.height - ui::bars_height(&app.prefs)].map(|length| length as u32);
        }
    }

    /// Gives the app first refusal of an event. Returns whether egui should see it too.
    fn offer(&mut self, app: &mut App, event: &WindowEvent) -> bool {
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
                if key.pressed && key.legend == Some(egui::Key::V) && app.ctx.egui_wants_keyboard_input() {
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
            WindowEvent::CursorMoved { .. } | WindowEvent::MouseWheel { .. } => return !self.captured,
            _ => {}
        }
        true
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
    let symbol = match &event.logical_key {
        Key::Character(text) => text.chars().next(),
        Key::Dead(accent) => *accent,
        _ => None,
    };
    let pressed = event.state.is_pressed();
    Some(HostKey { code, legend: printed.or_else(by_place), symbol, pressed, repeat: event.repeat, modifiers })
}

impl Shell {
    fn paint_at(&mut self, when: Instant) {
        self.next_paint = Some(self.next_paint.map_or(when, |next| next.min(when)));
    }
}

impl ApplicationHandler<Repaint> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        #[cfg(target_os = "linux")]
        {
            self.app.display.takes_drops = !winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(event_loop);
        }
        if self.native.is_none() {
            match Native::new(event_loop, &self.app) {
                Ok(native) => self.native.insert(native).measure_display(&mut self.app),
                Err(failure) => self.failure = Some(failure),
            }
            self.paint_at(Instant::now());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(when): Repaint) {
        self.paint_at(when);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event {
            self.app.raw_mouse_motion(egui::vec2(x as f32, y as f32));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(native) = &mut self.native else { return };
        if event != WindowEvent::RedrawRequested {
            if native.offer(&mut self.app, &event) && native.egui.on_window_event(&native.window, &event).repaint {
                self.paint_at(Instant::now());
            }
            return;
        }
        self.failure = native.paint(&mut self.app).err().or(self.failure.take());
        if let Some(started) = self.started.take_if(|_| self.app.status.frame.is_some()) {
            let (total, graphics) = (started.elapsed().as_millis(), native.graphics_set_up.as_millis());
            log::info!("first frame after {total} ms, of which {graphics} ms set up graphics");
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // Here and not only in a paint, since a hidden window may never be asked for one.
        self.app.update();
        let Some(native) = self.native.as_mut().filter(|_| self.failure.is_none() && !self.app.is_quitting()) else {
            return event_loop.exit();
        };
        native.comply(&mut self.app);
        let (now, focused) = (Instant::now(), self.app.display.focused);
        if !focused && now - native.last_minimised_poll >= MINIMISED_POLL {
            native.last_minimised_poll = now;
            self.app.display.minimised = native.window.is_minimized() == Some(true);
            self.app.update();
        }
        // Without this, a display with no vertical sync would be painted without end.
        let earliest = native.last_paint + self.app.display.refresh.mul_f32(0.7);
        let mut wake = self.next_paint.filter(|_| !self.app.display.minimised).map(|next| next.max(earliest));
        if wake.take_if(|wake| *wake <= now).is_some() {
            self.next_paint = None;
            native.window.request_redraw();
        }
        let wake = wake.into_iter().chain((!focused).then(|| native.last_minimised_poll + MINIMISED_POLL)).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Surfaces must go while the display is still connected.
        if let Some(native) = self.native.take() {
            native.remember_size(&mut self.app);
        }
    }
}
