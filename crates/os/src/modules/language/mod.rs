//! Messages, territories and alphabets.

mod international;
mod message_trans;
mod territory;

pub use self::international::International;
pub use self::message_trans::MessageTrans;
pub use self::territory::{Constants, TerritoryManager};
