//! The modules as programs see them: a list of headers in guest memory, and the service calls that go round it.

mod header;
mod instances;
mod list;
mod service_calls;
mod unplugged;

pub use self::header::Field;
pub(crate) use self::header::{ModuleCommand, is_plausible, parse_version};
pub use self::instances::{InstanceName, instances, named};
pub(crate) use self::instances::{
    activate, check_name_is_free, deactivate, instance_count, instance_name, name_instance, prefer,
};
pub use self::list::{Instance, active, loaded, lookup};
pub(crate) use self::list::{ModuleList, make_faster, not_in_rom, rom_modules, swi_handler};
pub(crate) use self::service_calls::offer_reason;
pub use self::service_calls::{Withholding, service_call};
pub(crate) use self::unplugged::{is_unplugged, set_unplugged, title_at_place};
