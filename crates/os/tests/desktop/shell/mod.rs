//! Task windows, the task manager and the viewer.

mod missing;
mod protocol;
mod task_manager;
mod task_windows;
pub mod user;
mod viewer;
