//! What the library asks of the system: SWIs, variables, the time and the locale.

mod calendar;
pub mod locale;
mod shortcuts;
mod swis;
pub mod time;

use syracuse_kernel::Calls;

/// `_kernel_ERROR`.
pub const KERNEL_ERROR: u32 = -2i32 as u32;

pub fn register(calls: &mut Calls) {
    locale::register(calls);
    shortcuts::register(calls);
    swis::register(calls);
    time::register(calls);
}
