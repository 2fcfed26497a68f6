//! The desktop's own tasks, which use only the Wimp's SWIs and messages.

pub mod filer;
pub mod missing;
pub mod runtime;
pub mod task_manager;
pub mod viewer;
