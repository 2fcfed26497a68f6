//! The built-in operating system: the kernel, the modules that go with it, and the ROM that it runs from.

mod modules;
mod released;
mod rom;

use std::sync::{Arc, LazyLock};

pub use syracuse_kernel::Boot;
use syracuse_kernel::{Design, Registry, System};
use syracuse_machine::Firmware;

static DESIGN: LazyLock<Design> = LazyLock::new(|| design(registry()));

/// The ROM, and the firmware to install in the machine that runs it.
pub fn builtin(boot: Boot) -> (Arc<[u8]>, Box<dyn Firmware>) {
    build(&DESIGN, boot)
}

/// The kernel and all of the modules.
pub fn registry() -> Registry {
    modules::add_to(syracuse_kernel::registry())
}

/// A system of these modules, which can load every released state.
pub fn design(registry: Registry) -> Design {
    Design { registry, migrations: released::state::MIGRATIONS, undescribed_rom: released::directory::ENTRIES }
}

pub fn build(design: &'static Design, boot: Boot) -> (Arc<[u8]>, Box<dyn Firmware>) {
    (rom::image(&design.registry).into(), Box::new(System::new(design, boot)))
}
