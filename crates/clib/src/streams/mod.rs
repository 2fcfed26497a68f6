//! stdio.h's streams. Files are reached by SWIs, so vectors and other filing systems see them.

mod console;
mod files;
mod open;
mod position;
mod read;
mod stream;
mod write;

use syracuse_kernel::Calls;

pub use self::open::{close, open, open_standard_streams};
pub use self::stream::{STDERR, STDIN, STDOUT, Stream};
pub use self::write::complain;

pub fn register(calls: &mut Calls) {
    console::register(calls);
    files::register(calls);
    open::register(calls);
    position::register(calls);
    read::register(calls);
    write::register(calls);
}
