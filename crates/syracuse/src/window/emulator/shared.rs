//! What both the window and the emulation thread can reach.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use egui::Vec2;
use syracuse_session::Session;

use super::status::Status;

pub struct Shared {
    session: Mutex<Session>,
    /// A mutex is not fair, and a thread in turbo would otherwise never let go for long enough.
    window_is_waiting: AtomicBool,
    status: Mutex<Status>,
    /// Mouse counts that the thread has yet to take, y downwards.
    mouse: Mutex<Vec2>,
}

impl Shared {
    pub(super) fn new(session: Session) -> Self {
        Self {
            session: Mutex::new(session),
            window_is_waiting: AtomicBool::new(false),
            status: Mutex::default(),
            mouse: Mutex::default(),
        }
    }

    /// For the window, which gets it before the thread does again.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.window_is_waiting.store(true, Ordering::Relaxed);
        let session = lock(&self.session);
        self.window_is_waiting.store(false, Ordering::Relaxed);
        session
    }

    /// For the thread.
    pub(super) fn session_after_window(&self) -> MutexGuard<'_, Session> {
        while self.window_is_waiting.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_micros(200));
        }
        lock(&self.session)
    }

    pub(super) fn into_session(self) -> Session {
        self.session.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    /// Returns whether it is the first movement since the thread last took any.
    pub(super) fn add_mouse_counts(&self, counts: Vec2) -> bool {
        let mut waiting = lock(&self.mouse);
        let is_first = *waiting == Vec2::ZERO;
        *waiting += counts;
        is_first
    }

    pub(super) fn take_mouse_counts(&self) -> Vec2 {
        std::mem::take(&mut lock(&self.mouse))
    }
}

/// A panic on one thread must not keep the other from saving the session.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
