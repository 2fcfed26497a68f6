//! Messages, and how they travel.

mod connection;
mod decoder;
mod request;
mod socket;

pub(super) use connection::Connection;
pub use connection::Link;
pub use request::{Arguments, Request};
pub use socket::Listener;
pub(super) use socket::Socket;
