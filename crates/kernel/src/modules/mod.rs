//! The modules as programs see them: a list of headers in guest memory, and the service calls that go round it.

mod header;
mod list;
mod service_calls;

pub use self::header::{Field, ModuleCommand, is_plausible, parse_version};
pub use self::list::{
    Instance, ModuleList, activate, active, deactivate, loaded, lookup, named, rom_modules, swi_handler,
};
pub use self::service_calls::offer_reason;
pub use self::service_calls::service_call;
