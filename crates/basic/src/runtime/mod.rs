//! What a running program works with. All of it is kept in guest memory, where programs expect to find it.

mod access;
pub mod arrays;
mod errors;
mod interpreter;
pub mod lines;
mod op;
mod pause;
pub mod routines;
mod stack;
mod strings;
mod value;
mod variables;
pub mod workspace;

pub use self::interpreter::Interpreter;
pub use self::op::{Entry, Mode, Next, Op, Run, Step, Unit};
pub use self::pause::Upcoming;
pub use self::stack::{Frame, Reason};
pub use self::strings::LONGEST_STRING;
pub use self::value::{Kind, Place, Scalar, Value};
pub use self::variables::Name;
