//! Programs: their environment, how they start and end, their errors and exceptions, tasks, and loading modules.

mod environment;
mod exceptions;
mod life;
mod loader;
mod module_commands;
mod tasks;

pub use self::environment::Environment;
pub use self::life::{announce_application, enter_application, too_many_scripts};
pub use self::loader::Loader;
pub(crate) use self::tasks::end_present_task;
pub use self::tasks::{TaskEnded, kill_task, start_task, switch_to_task};
