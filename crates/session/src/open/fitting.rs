//! Giving each hard disc to the machine: to its controller if RISC OS can use it there, and else to HostFS.

use syracuse_machine::Config;
use syracuse_media::adfs::Adfs;
use syracuse_media::hard_disc::{Window, partitions};
use syracuse_media::volume::{Storage, Volume};

use super::launch::{DiscLocation, ProgramSource};
use crate::discs::{Discs, can_drive, interface_of};
use crate::report::{Message, shown};
use crate::settings::{model_list, models_with};
use crate::store::leaf;

const FIRST_HARD_DRIVE: u8 = 4;

/// Every partition after an image's first is added to `sources`. The built-in system needs no controller.
pub(super) fn fit_hard_discs(
    discs: &mut Discs,
    sources: &mut Vec<ProgramSource>,
    config: &mut Config,
    is_builtin: bool,
) {
    let mut later_partitions = Vec::new();
    for source in sources.iter_mut() {
        let DiscLocation::HardDisc { index, .. } = source.place else { continue };
        let (drive, disc) = (discs.host.drives.len(), &mut discs.host.hard_discs[index]);
        let layout = disc.layout.for_interface(interface_of(config.model));
        let mut ranges = partitions(disc).into_iter();
        let first = ranges.next().unwrap_or(0..disc.size());
        let feature = disc.foreign_feature(is_builtin);
        let has_controller = is_builtin || can_drive(config.model, layout.interface);

        source.place = if feature.is_none() && has_controller && drive < config.hard_discs.len() {
            config.hard_discs[drive] = Some(disc.geometry_on(config.model));
            discs.host.drives.push(index);
            DiscLocation::HardDisc { index, drive: FIRST_HARD_DRIVE + drive as u8 }
        } else {
            let (number, name) = discs.mount_partition(&leaf(&source.file), &source.file, index, first);
            let (model, file) = (config.model, shown(&source.file));
            discs.messages.push(Message::Info(match feature {
                Some(feature) => format!("{file} has {feature}, which RISC OS 3.1 cannot read, so it is {name}"),
                None => {
                    let models = model_list(&models_with(|model| can_drive(model, layout.interface)));
                    format!("the {model} has no drive for {file}, so it is {name}; it is an ADFS drive on {models}")
                }
            }));
            DiscLocation::Volume(number)
        };

        for (count, range) in (2..).zip(ranges) {
            let partition = Adfs::open(Window::new(&mut discs.host.hard_discs[index], range.clone()));
            let label = partition.map_or_else(|_| leaf(&source.file), |partition| partition.name());
            let (number, name) = discs.mount_partition(&label, &source.file, index, range);
            discs.messages.push(Message::Info(format!("partition {count} of {} is {name}", shown(&source.file))));
            later_partitions.push(ProgramSource {
                file: source.file.clone(),
                place: DiscLocation::Volume(number),
                is_passive: true,
            });
        }
    }
    sources.append(&mut later_partitions);
}
