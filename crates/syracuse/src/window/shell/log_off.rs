//! Hearing that Windows is logging off or shutting down, which winit does not pass on.
//!
//! Windows sends the news straight to a window's procedure, and ends the process as soon as that returns.
#![expect(unsafe_code, reason = "no safe interface sees messages that are sent, and not posted, to a window")]

use std::cell::OnceCell;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::WM_ENDSESSION;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

thread_local! {
    static LAST_ACT: OnceCell<Box<dyn Fn()>> = const { OnceCell::new() };
}

/// Has `last_act` called when the user's session ends. Call it on the thread that made the window.
pub(super) fn watch(window: &Window, last_act: impl Fn() + 'static) {
    let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|handle| handle.as_raw()) else { return };
    LAST_ACT.with(|slot| _ = slot.set(Box::new(last_act)));
    // SAFETY: winit gives out the handle only on the window's own thread, and the window is alive while it is borrowed.
    // The procedure is a plain function that is given no data of ours.
    unsafe { SetWindowSubclass(handle.hwnd.get() as HWND, Some(procedure), 0, 0) };
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    is_ending: WPARAM,
    why: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    if message == WM_ENDSESSION && is_ending != 0 {
        let _ = LAST_ACT.try_with(|slot| slot.get().map(|last_act| last_act()));
    }
    // SAFETY: the message is passed on as Windows gave it, from within the procedure, as this call requires.
    unsafe { DefSubclassProc(window, message, is_ending, why) }
}
