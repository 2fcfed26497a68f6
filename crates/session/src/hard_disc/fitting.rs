//! Giving each hard disc to the machine: to its controller if RISC OS can use it there, and else to HostFS.

use std::ops::Range;
use std::path::Path;

use syracuse_machine::{Config, HardDiscGeometry, IoKind, Model};
use syracuse_media::adfs::Adfs;
use syracuse_media::hard_disc::{Interface, Layout, Window, partitions};
use syracuse_media::volume::{Storage, Volume};

use super::HardDisc;
use crate::Message;
use crate::error::shown;
use crate::host::Contents;
use crate::identify::leaf;
use crate::launch::{Place, Source};
use crate::media::Media;
use crate::power_on::models_with;
use crate::rom::model_list;

const FIRST_HARD_DRIVE: u8 = 4;

/// The later boards all have IDE, and the earlier ones all take the ST506 controller, built in or as a podule.
fn interface_of(model: Model) -> Interface {
    if model.spec().io == IoKind::Ioeb { Interface::Ide } else { Interface::St506 }
}

impl HardDisc {
    /// What keeps ADFS from reading the image as a drive, if anything does. The built-in system's reads more.
    fn foreign_feature(&mut self, is_builtin: bool) -> Option<&'static str> {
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
}

pub(crate) fn can_drive(model: Model, interface: Interface) -> bool {
    interface_of(model) == interface
}

impl HardDisc {
    pub(crate) fn geometry_on(&self, model: Model) -> HardDiscGeometry {
        let Layout { cylinders, heads, sectors, sector_size, .. } = self.layout.for_interface(interface_of(model));
        HardDiscGeometry { cylinders, heads, sectors, sector_size }
    }
}

/// Every partition after an image's first is added to `sources`. The built-in system needs no controller.
pub(crate) fn fit_hard_discs(media: &mut Media, sources: &mut Vec<Source>, config: &mut Config, is_builtin: bool) {
    let mut later_partitions = Vec::new();
    for source in sources.iter_mut() {
        let Place::HardDisc { index, .. } = source.place else { continue };
        let (drive, disc) = (media.host.drives.len(), &mut media.host.hard_discs[index]);
        let layout = disc.layout.for_interface(interface_of(config.model));
        let mut ranges = partitions(disc).into_iter();
        let first = ranges.next().unwrap_or(0..disc.size());
        let feature = disc.foreign_feature(is_builtin);
        let has_controller = is_builtin || can_drive(config.model, layout.interface);

        source.place = if feature.is_none() && has_controller && drive < config.hard_discs.len() {
            config.hard_discs[drive] = Some(disc.geometry_on(config.model));
            media.host.drives.push(index);
            Place::HardDisc { index, drive: FIRST_HARD_DRIVE + drive as u8 }
        } else {
            let (number, name) = media.mount_partition(&leaf(&source.file), &source.file, index, first);
            let (model, file) = (config.model, shown(&source.file));
            media.messages.push(Message::Info(match feature {
                Some(feature) => format!("{file} has {feature}, which RISC OS 3.1 cannot read, so it is {name}"),
                None => {
                    let models = model_list(&models_with(|model| can_drive(model, layout.interface)));
                    format!("the {model} has no drive for {file}, so it is {name}; it is an ADFS drive on {models}")
                }
            }));
            Place::Volume(number)
        };

        for (count, range) in (2..).zip(ranges) {
            let partition = Adfs::open(Window::new(&mut media.host.hard_discs[index], range.clone()));
            let label = partition.map_or_else(|_| leaf(&source.file), |partition| partition.name());
            let (number, name) = media.mount_partition(&label, &source.file, index, range);
            media.messages.push(Message::Info(format!("partition {count} of {} is {name}", shown(&source.file))));
            later_partitions.push(Source { file: source.file.clone(), place: Place::Volume(number), is_passive: true });
        }
    }
    sources.append(&mut later_partitions);
}

impl Media {
    /// Gives the volume's number, and its name in full.
    fn mount_partition(&mut self, label: &str, file: &Path, index: usize, range: Range<u64>) -> (usize, String) {
        let number = self.host.mount(label, Contents::HardDisc(index, range), (leaf(file), String::new()));
        (number, format!("HostFS::{}", self.host.volumes[number].name))
    }
}
