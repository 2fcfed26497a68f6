//! Finding the drives and discs that get icons.

use serde::{Deserialize, Serialize};
use syracuse_kernel::Result;
use syracuse_riscos::reason::sprite_op;
use syracuse_riscos::swi;

use crate::apps::filer::files;
use crate::apps::runtime::System;
use crate::apps::runtime::kit::{BarPlace, ButtonType, Icon, Rect, text_width};

const FIRST_HARD_DISC: u32 = 4;
const DRIVES: u32 = 8;
const MOST_HOST_DISCS: u32 = 32;
const TALLEST_SPRITE: u32 = 88;
/// Where modules put applications.
const APPLICATIONS: &str = "Resources:$.Apps";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    HardDisc,
    Floppy,
    Applications,
    Ram,
    Host,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    pub kind: Kind,
    /// Its number, or on HostFS its name.
    pub drive: String,
    pub label: String,
}

impl Device {
    fn new(kind: Kind, drive: impl ToString, label: &str) -> Self {
        Self { kind, drive: drive.to_string(), label: label.into() }
    }

    pub fn filing_system(&self) -> &'static str {
        match self.kind {
            Kind::HardDisc | Kind::Floppy => "ADFS",
            Kind::Applications => "Resources",
            Kind::Ram => "RAM",
            Kind::Host => "HostFS",
        }
    }

    /// The directory that a click opens.
    pub fn root(&self) -> String {
        match self.kind {
            Kind::Applications => APPLICATIONS.into(),
            _ => format!("{}::{}.$", self.filing_system(), self.drive),
        }
    }

    /// The name of the disc that is in it now.
    pub async fn disc_name(&self, system: &System) -> Result<String> {
        disc_name(system, &self.root()).await
    }

    pub async fn icon(&self, system: &System) -> Icon {
        const LEAST_WIDTH: i32 = 96;
        const USUAL_HEIGHT: i32 = 68;
        const LABEL_BOTTOM: i32 = -16;
        const SPRITE_BOTTOM: i32 = 20;
        const LONGEST_LABEL: usize = 10;
        let sprite = match self.kind {
            Kind::HardDisc => "harddisc",
            Kind::Floppy => "floppydisc",
            Kind::Applications => "romapps",
            Kind::Ram => "ramfs",
            Kind::Host => "hostfs",
        };
        let label: String = self.label.chars().take(LONGEST_LABEL).collect();
        let height = sprite_height(system, sprite).await.unwrap_or(USUAL_HEIGHT);
        let bounds = Rect::new(0, LABEL_BOTTOM, text_width(&label).max(LEAST_WIDTH), SPRITE_BOTTOM + height);
        Icon::sprite_over_text(bounds, sprite, &label).button_type(ButtonType::Click)
    }

    /// With the priorities that RISC OS gives, less one for each icon that comes before it.
    pub fn place(&self, index: u32) -> BarPlace {
        let priority: u32 = match self.kind {
            Kind::HardDisc => 0x7000_0000,
            Kind::Floppy => 0x6000_0000,
            Kind::Applications => 0x5000_0000,
            Kind::Ram => 0x4000_0000,
            Kind::Host => 0x1000_0000,
        };
        BarPlace::Left(priority - index)
    }
}

/// In OS units.
async fn sprite_height(system: &System, name: &str) -> Result<i32> {
    const Y_EIG_FACTOR: u32 = 5;
    let [.., rows, _, mode, _, _, _] = system.swi(swi::Wimp_SpriteOp, (sprite_op::READ_INFO, 0, name)).await?.r;
    let shift = system.swi(swi::OS_ReadModeVariable, (mode, Y_EIG_FACTOR)).await?.r[2];
    Ok(rows.wrapping_shl(shift).min(TALLEST_SPRITE) as i32)
}

async fn disc_name(system: &System, root: &str) -> Result<String> {
    let path = files::canonical(system, root).await?;
    Ok(path.split_once("::").map_or("", |(_, rest)| rest).trim_end_matches(".$").into())
}

/// In their order on the icon bar. No floppy is read.
pub async fn find_all(system: &System) -> Vec<Device> {
    let mut devices = Vec::new();
    if let Ok(reply) = system.swi(swi::ADFS_Drives, ()).await {
        for drive in FIRST_HARD_DISC..DRIVES {
            if system.swi(swi::ADFS_ControllerType, (drive,)).await.is_ok_and(|controller| controller.r[0] != 0) {
                let name = disc_name(system, &format!("ADFS::{drive}.$")).await;
                devices.push(Device::new(Kind::HardDisc, drive, &name.unwrap_or_else(|_| format!(":{drive}"))));
            }
        }
        let floppies = 0..reply.r[1].min(FIRST_HARD_DISC);
        devices.extend(floppies.map(|drive| Device::new(Kind::Floppy, drive, &format!(":{drive}"))));
    }
    if exists(system, APPLICATIONS).await {
        devices.push(Device::new(Kind::Applications, "", "Apps"));
    }
    // Looking at the RAM disc would make one.
    if system.swi(swi::RamFS_Drives, ()).await.is_ok() {
        devices.push(Device::new(Kind::Ram, 0, "RAM"));
    }
    for number in 0..MOST_HOST_DISCS {
        let Ok(name) = disc_name(system, &format!("HostFS::{number}.$")).await else { break };
        if !is_scrap_disc(system, &name).await {
            devices.push(Device::new(Kind::Host, &name, &name));
        }
    }
    devices
}

async fn exists(system: &System, path: &str) -> bool {
    matches!(files::find(system, path).await, Ok(Some(_)))
}

/// The disc that Syracuse makes for temporary files. It has a longer name if one of the user's has that one.
async fn is_scrap_disc(system: &System, name: &str) -> bool {
    name.starts_with("Scrap") && exists(system, &format!("HostFS::{name}.$.ScrapDir")).await
}
