//! The host's sound device, clipboard, file dialogs and threads, and the writing of screenshots and videos.

pub mod audio;
pub mod capture;
pub mod clipboard;
pub mod file_dialog;
pub mod threads;
