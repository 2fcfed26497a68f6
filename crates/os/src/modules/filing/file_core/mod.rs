//! FileCore: what the filing systems with its format have in common, and those that modules build on it.

pub mod backup;
pub mod commands;
mod created;
pub mod disc;
pub mod formats;
pub mod transfer;

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::FilingSystem;
use syracuse_kernel::modules::{self, InstanceName};
use syracuse_kernel::{Calls, Module, Os, Result};
use syracuse_riscos::swi;

use self::created::Instance;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FileCore {
    created: Vec<Instance>,
}

impl Module for FileCore {
    const TITLE: &str = "FileCore";
    const VERSION: Option<&str> = Some("2.41");

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&created::Created);
        calls.provide(InstanceName { title: Self::TITLE, name: "ADFS" });
        calls.swi(swi::FileCore_Create, created::create);
        for (number, of_adfs) in [
            (swi::FileCore_DiscOp, swi::ADFS_DiscOp),
            (swi::FileCore_Drives, swi::ADFS_Drives),
            (swi::FileCore_FreeSpace, swi::ADFS_FreeSpace),
            (swi::FileCore_DescribeDisc, swi::ADFS_DescribeDisc),
            (swi::FileCore_MiscOp, swi::ADFS_MiscOp),
        ] {
            calls.swi(number, move |os| for_instance(os, number, of_adfs));
        }
        // Sectors are read afresh every time, so there is no cache to discard.
        calls.swi(swi::FileCore_DiscardReadSectorsCache, |_| {});
        calls.swi(swi::FileCore_FloppyStructure, formats::floppy_structure);
        calls.swi(swi::FileCore_DiscFormat, formats::disc_format);
        calls.swi(swi::FileCore_LayoutStructure, formats::lay_out_structure);
        calls.commands(commands::COMMANDS);
        calls.continuation::<created::Call>();
        calls.continuation::<commands::Line>();
        calls.continuation::<commands::Verify>();
        calls.continuation::<backup::Backup>();
        calls.continuation::<formats::Laid>();
    }
}

/// R8 says whose drives are meant. A word that no module was given can only be meant as ADFS's.
fn for_instance(os: &mut Os, number: u32, of_adfs: u32) -> Result {
    if created::is_instance(os, os.reg(8)) {
        return created::serve(os, number);
    }
    let r = os.frame.r;
    let is_ram_disc = modules::named(os, "RamFS").is_ok_and(|module| module.private_word == r[8]);
    // The two modules' SWIs are in the same order.
    let chunk = if is_ram_disc && !os.rom.is_first_release() { swi::RamFS_DiscOp } else { swi::ADFS_DiscOp };
    os.try_swi(chunk + (of_adfs - swi::ADFS_DiscOp), &r);
    os.adopt_results();
    Ok(())
}
