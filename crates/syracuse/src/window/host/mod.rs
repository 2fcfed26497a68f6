//! The services of the host: its sound device, clipboard, file dialogs and threads, and the files that are captured.

pub mod audio;
pub mod capture;
pub mod clipboard;
pub mod file_dialog;
pub mod threads;
