//! The event loop: winit's events go in to the [`App`], and its wishes and pictures come out.

mod ending;
#[cfg(windows)]
mod log_off;
mod native;
mod render;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub(super) use self::ending::Life;
use self::native::NativeWindow;
use super::app::App;

/// Not every system says when a window is minimised, so one without the focus is asked.
const MINIMISED_POLL: Duration = Duration::from_millis(500);

/// Asks for a paint at this time.
pub(super) struct Repaint(Instant);

/// Returns the exit status when the user has quit, or else what has failed. Either way, everything has been saved.
pub(super) fn run(event_loop: EventLoop<Repaint>, app: App, started: Instant) -> Result<u8, String> {
    let proxy = event_loop.create_proxy();
    app.ctx.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            let _ = proxy.send_event(Repaint(when));
        }
    });
    let life = Rc::new(RefCell::new(Life::Open(Box::new(app))));
    let mut shell = Shell { life, native: None, next_paint: None, started: Some(started), failure: None };
    let ended = event_loop.run_app(&mut shell).map_err(|error| format!("the display failed: {error}"));
    let status = shell.life.borrow_mut().close()?;
    shell.failure.map_or(ended, Err).map(|()| status)
}

struct Shell {
    /// Shared with what hears of a log-off.
    life: Rc<RefCell<Life>>,
    native: Option<NativeWindow>,
    next_paint: Option<Instant>,
    /// When the program started, until the machine's first frame has been shown.
    started: Option<Instant>,
    failure: Option<String>,
}

fn paint_at(next_paint: &mut Option<Instant>, when: Instant) {
    *next_paint = Some(next_paint.map_or(when, |next| next.min(when)));
}

impl ApplicationHandler<Repaint> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let mut life = self.life.borrow_mut();
        let Some(app) = life.app().filter(|_| self.native.is_none()) else { return };
        #[cfg(target_os = "linux")]
        {
            app.display.takes_drops = !winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(event_loop);
        }
        let native = match NativeWindow::new(event_loop, app) {
            Ok(native) => self.native.insert(native),
            Err(failure) => return self.failure = Some(failure),
        };
        native.measure_display(app);
        app.file_dialog.parent = Some(native.window.clone());
        #[cfg(windows)]
        {
            let life = self.life.clone();
            log_off::watch(&native.window, move || _ = life.try_borrow_mut().map(|mut life| life.close()));
        }
        paint_at(&mut self.next_paint, Instant::now());
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Repaint(when): Repaint) {
        paint_at(&mut self.next_paint, when);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, Some(app)) = (event, self.life.borrow_mut().app()) {
            app.raw_mouse_motion(egui::vec2(x as f32, y as f32));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let mut life = self.life.borrow_mut();
        let (Some(native), Some(app)) = (&mut self.native, life.app()) else { return };
        if event != WindowEvent::RedrawRequested {
            if native.offer(app, &event) && native.egui.on_window_event(&native.window, &event).repaint {
                paint_at(&mut self.next_paint, Instant::now());
            }
            return;
        }
        self.failure = native.paint(app).err().or(self.failure.take());
        if let Some(started) = self.started.take_if(|_| app.status.frame.is_some()) {
            let total = started.elapsed().as_millis();
            let graphics = native.graphics_set_up.as_millis();
            log::info!("first frame after {total} ms, of which {graphics} ms set up graphics");
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let mut life = self.life.borrow_mut();
        let Some(app) = life.app() else { return event_loop.exit() };
        // Here and not only in a paint, since a hidden window may never be asked for one.
        app.update();
        let Some(native) = self.native.as_mut().filter(|_| self.failure.is_none() && !app.is_quitting()) else {
            return event_loop.exit();
        };
        native.comply(app);
        let now = Instant::now();
        let focused = app.display.focused;
        if !focused && now - native.last_minimised_poll >= MINIMISED_POLL {
            native.last_minimised_poll = now;
            app.display.minimised = native.window.is_minimized() == Some(true);
            app.update();
        }
        // Without this, a display with no vertical sync would be painted without end.
        let earliest = native.last_paint + app.display.refresh.mul_f32(0.7);
        let mut wake = self.next_paint.filter(|_| !app.display.minimised).map(|next| next.max(earliest));
        if wake.take_if(|wake| *wake <= now).is_some() {
            self.next_paint = None;
            native.window.request_redraw();
        }
        let wake = wake.into_iter().chain((!focused).then(|| native.last_minimised_poll + MINIMISED_POLL)).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let mut life = self.life.borrow_mut();
        // Surfaces must go while the display is still connected.
        if let (Some(native), Some(app)) = (self.native.take(), life.app()) {
            native.remember_size(app);
            native.window.set_visible(false);
        }
        // On macOS this is the last that runs. Elsewhere `run` reports the outcome.
        let _ = life.close();
    }
}
