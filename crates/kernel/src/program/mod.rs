//! Programs: their environment, how they start and end, their errors and exceptions, tasks, and loading modules.

mod environment;
mod exceptions;
mod floating_point;
mod life;
mod loader;
mod module_commands;
mod os_module;
mod tasks;

pub use self::environment::{Environment, default_handler, read_handler, set_handler};
pub use self::life::enter_application;
pub(crate) use self::life::{announce_application, set_command_line, too_many_scripts};
pub use self::loader::announce_module;
pub(crate) use self::loader::{Loader, stop_unplugged};
pub(crate) use self::tasks::end_present_task;
pub use self::tasks::{
    FirstTaskIdle, TaskEnded, TaskFailed, abandon_task, kill_task, set_shared, start_task, switch_to_task,
};
