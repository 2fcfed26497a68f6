//! What every routine works with: the caller's registers under its calling standard, and the library's static data.

mod arguments;
mod caller;
pub mod chunk;
pub mod errno;
mod jobs;
mod memory;
pub mod statics;

use syracuse_kernel::Calls;

pub use self::arguments::Arguments;
pub use self::caller::{Client, Standard};
pub use self::jobs::{Job, register_job, serve};
pub use self::memory::LONGEST;

/// Names the routines that serve traps of the ROM, under both calling standards.
macro_rules! routines {
    ($calls:expr, $($name:literal => $routine:expr,)*) => {$(
        $crate::client::serve($calls, [concat!("trap_clib_r_", $name), concat!("trap_clib_a_", $name)], $routine);
    )*};
}
pub(crate) use routines;

/// C's `EOF`, and what most routines fail with.
pub const EOF: u32 = u32::MAX;

pub fn register(calls: &mut Calls) {
    jobs::register(calls);
}
