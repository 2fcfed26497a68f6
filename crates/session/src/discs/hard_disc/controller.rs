//! Whether a model's controller, and ADFS, can use a hard disc.

use syracuse_machine::{HardDiscGeometry, IoKind, Model};
use syracuse_media::adfs::Adfs;
use syracuse_media::hard_disc::{Interface, Layout, Window, partitions};

use super::HardDisc;

/// The later boards all have IDE, and the earlier ones all take the ST506 controller, built in or as a podule.
pub(crate) fn interface_of(model: Model) -> Interface {
    if model.spec().io == IoKind::Ioeb { Interface::Ide } else { Interface::St506 }
}

pub(crate) fn can_drive(model: Model, interface: Interface) -> bool {
    interface_of(model) == interface
}

impl HardDisc {
    /// What keeps ADFS from reading the image as a drive, if anything does. The built-in system's reads more.
    pub(crate) fn foreign_feature(&mut self, is_builtin: bool) -> Option<&'static str> {
        let first = partitions(self).into_iter().next()?;
        if first.start > 0 {
            return Some("a table of partitions");
        }
        let mut disc = Adfs::open(Window::new(self, first)).ok()?;
        disc.foreign_feature().filter(|_| !is_builtin || disc.has_long_names())
    }

    /// The controller that a machine should have for this disc's sake.
    pub(crate) fn wanted_interface(&mut self) -> Option<Interface> {
        self.foreign_feature(false).is_none().then_some(self.layout.interface)
    }

    pub(crate) fn geometry_on(&self, model: Model) -> HardDiscGeometry {
        let Layout { cylinders, heads, sectors, sector_size, .. } = self.layout.for_interface(interface_of(model));
        HardDiscGeometry { cylinders, heads, sectors, sector_size }
    }
}
