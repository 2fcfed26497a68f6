//! RamFS: a disc with FileCore's format, in the RAM disc's dynamic area.
//!
//! Nothing needs configuring. If the area is empty when the disc is first used, it is made, and grows as it fills.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{self, Disc, DiscCall, Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::layout::RAM_DISC;
use syracuse_kernel::memory::{self, Area, RamDiscShrinking};
use syracuse_kernel::{Calls, Command, Error, Module, Os, Result, command};
use syracuse_media::adfs::{self, Adfs};
use syracuse_media::volume::{self, Entry, Storage, Volume, VolumeError};
use syracuse_riscos::swi;

use super::file_core::disc;
use super::file_core::transfer::{DiscOp, Shape, bad_parameters, reason};

const ID: SystemId = SystemId::new(23, "RAM");
const FIRST_NAME: &str = "RamDisc0";
const SMALLEST: u32 = 16 << 10;
const LARGEST: u32 = 4 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RamFs {
    /// The size of the area when it was last used, or zero if it is yet to be formatted.
    size: u32,
    /// No program has chosen that size.
    is_automatic: bool,
}

impl Module for RamFs {
    const TITLE: &str = "RamFS";
    const VERSION: Option<&str> = Some("2.09");

    fn register(calls: &mut Calls) {
        calls.provide::<&dyn FilingSystem>(&RamDiscs);
        calls.swi(swi::RamFS_DiscOp, disc_op);
        calls.swi(swi::RamFS_Drives, |os| os.set_regs(&[0, 1, 0]));
        calls.swi(swi::RamFS_FreeSpace, |os| disc::free_space(os, &ID));
        calls.swi(swi::RamFS_DescribeDisc, |os| disc::describe(os, &ID, |_, _| Ok(Shape::default())));
        calls.commands(COMMANDS);
        calls.hook(|os, _: &RamDiscShrinking| insist_on_empty(os));
    }

    /// The files are lost, as they are on RISC OS.
    fn reinitialise(os: &mut Os) -> Result {
        if Self::of(os).size != 0 {
            files::dismount(os, &ID, "")?;
            adfs::format_memory(Memory(os), FIRST_NAME).ok();
        }
        Ok(())
    }
}

const COMMANDS: &[Command] = &[command("RAM", "", (0, 0), "Selects the RAM disc.", select)];

fn select(os: &mut Os, _: &str) -> Result {
    files::select(os, &ID);
    Ok(())
}

struct RamDiscs;

impl FilingSystem for RamDiscs {
    fn ids(&self, _os: &Os) -> Vec<SystemId> {
        vec![ID]
    }

    fn module_titles(&self) -> &[&str] {
        &["FileCore", "RamFS"]
    }

    fn drives(&self) -> Drives {
        Drives::Numbered { count: 1, removable: 0 }
    }

    fn has_drive(&self, _os: &Os, _system: &SystemId, drive: u8) -> bool {
        drive == 0
    }

    fn mount<'a>(&self, os: &'a mut Os, _disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        prepare(os)?;
        let name = Adfs::open(Memory(os))?.name();
        Ok(Box::new(RamDisc { os, name }))
    }

    fn storage<'a>(&self, os: &'a mut Os, _disc: &Disc) -> VolumeResult<Box<dyn Storage + 'a>> {
        prepare(os)?;
        Ok(Box::new(Memory(os)))
    }

    fn disc_call(&self, os: &mut Os, disc: &Disc, call: DiscCall) -> Result<u32> {
        disc::disc_call(os, disc, call)
    }

    fn longest_name(&self) -> usize {
        10
    }
}

fn insist_on_empty(os: &mut Os) -> Result {
    const NOT_EMPTY: u32 = 0x1C3;
    if has_files(os) {
        return Err(Error::new(NOT_EMPTY, "RAM filing system not empty"));
    }
    // The area may be back at this size before it is next used, but in other pages.
    RamFs::of_mut(os).size = 0;
    Ok(())
}

fn has_files(os: &mut Os) -> bool {
    let is_formatted = (1..=area_size(os)).contains(&RamFs::of(os).size);
    is_formatted && Adfs::open(Memory(os)).and_then(|mut disc| disc.list(&[])).is_ok_and(|it| !it.is_empty())
}

fn area_size(os: &Os) -> u32 {
    memory::area_size(os, Area::RamDisc)
}

/// Makes the disc fit the area, which a program may have made, resized or removed since it was last used.
fn prepare(os: &mut Os) -> VolumeResult<()> {
    let (size, before) = (area_size(os), RamFs::of(os).size);
    if size == before && size > 0 {
        return Ok(());
    }
    if size == 0 {
        memory::grow_area(os, Area::RamDisc, SMALLEST).map_err(files::carried)?;
    }
    RamFs::of_mut(os).is_automatic = size == 0;
    let is_laid_out = (1..=size).contains(&before) && lay_out_again(os, before).is_ok();
    // Files that cannot be moved to a larger disc stay on the old one.
    if !is_laid_out && !has_files(os) {
        adfs::format_memory(Memory(os), FIRST_NAME)?;
    }
    RamFs::of_mut(os).size = area_size(os);
    Ok(())
}

/// Moves the files from a disc of `old_size` to one that fills the area. If they do not fit, nothing changes.
fn lay_out_again(os: &mut Os, old_size: u32) -> VolumeResult<()> {
    let mut old = Adfs::open(os.read_bytes(RAM_DISC, old_size).map_err(files::carried)?)?;
    let mut new = adfs::format_memory(vec![0; area_size(os) as usize], &old.name())?;
    volume::copy_all(&mut old, &mut new).map_err(|(_, error)| error)?;
    new.set_boot_option(old.boot_option())?;
    os.charge(old_size / 2);
    RamFs::of_mut(os).size = area_size(os);
    Memory(os).write_at(0, &new.into_storage())
}

/// How much more an automatic disc could have.
fn room_to_grow(os: &Os) -> u32 {
    // With no application running, its space can be had as well.
    let spare = memory::free_memory(os) + memory::area_size(os, Area::Application);
    if RamFs::of(os).is_automatic { spare.min(LARGEST.saturating_sub(area_size(os))) } else { 0 }
}

/// Adds `wanted` bytes, and if it can an eighth more, so that a file which grows steadily is not copied too often.
fn grow(os: &mut Os, wanted: u32) -> VolumeResult<()> {
    let before = area_size(os);
    let mut sizes = [wanted.saturating_add(before / 8), wanted].into_iter().map(|size| size.max(1));
    if room_to_grow(os) == 0 || !sizes.any(|size| size <= LARGEST && memory::grow_area(os, Area::RamDisc, size).is_ok())
    {
        return Err(VolumeError::DiscFull);
    }
    // A larger disc has a coarser map, in which the same files may need more room still.
    while let Err(error) = lay_out_again(os, before) {
        let may_help = matches!(error, VolumeError::DiscFull) && room_to_grow(os) > 0;
        if !may_help || memory::grow_area(os, Area::RamDisc, before / 4).is_err() {
            memory::shrink_area(os, Area::RamDisc, area_size(os) - before).ok();
            return Err(error);
        }
    }
    Ok(())
}

/// The area, as sectors.
struct Memory<'a, 'b>(&'a mut Os<'b>);

impl Memory<'_, '_> {
    fn address(&self, offset: u64, length: usize) -> VolumeResult<u32> {
        if offset.saturating_add(length as u64) > self.size() {
            return Err(VolumeError::Other(format!("&{offset:X} is past the end of the disc")));
        }
        Ok(RAM_DISC + offset as u32)
    }
}

impl Storage for Memory<'_, '_> {
    fn size(&self) -> u64 {
        area_size(self.0).into()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> VolumeResult<()> {
        self.0.read_into(self.address(offset, buffer.len())?, buffer).map_err(files::carried)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> VolumeResult<()> {
        self.0.write_bytes(self.address(offset, data.len())?, data).map_err(files::carried)
    }
}

struct RamDisc<'a, 'b> {
    os: &'a mut Os<'b>,
    name: String,
}

impl<'b> RamDisc<'_, 'b> {
    fn open(&mut self) -> VolumeResult<Adfs<Memory<'_, 'b>>> {
        Adfs::open(Memory(self.os))
    }

    /// Makes a change that needs about `size` more bytes, enlarging an automatic disc until it fits.
    fn adding(&mut self, size: u32, change: impl Fn(&mut dyn Volume) -> VolumeResult<()>) -> VolumeResult<()> {
        loop {
            match change(&mut self.open()?) {
                Err(VolumeError::DiscFull) => {
                    let free = self.open()?.space()?.0 as u32;
                    grow(self.os, size.saturating_sub(free))?;
                }
                outcome => return outcome,
            }
        }
    }

    /// What a file must gain to have this length.
    fn gain(&mut self, path: &[String], length: u32) -> u32 {
        length.saturating_sub(self.entry(path).map_or(0, |entry| entry.length))
    }
}

impl Volume for RamDisc<'_, '_> {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn entry(&mut self, path: &[String]) -> VolumeResult<Entry> {
        self.open()?.entry(path)
    }

    fn list(&mut self, path: &[String]) -> VolumeResult<Vec<Entry>> {
        self.open()?.list(path)
    }

    fn read(&mut self, path: &[String], offset: u32, length: u32) -> VolumeResult<Vec<u8>> {
        self.open()?.read(path, offset, length)
    }

    fn write(&mut self, path: &[String], offset: u32, data: &[u8]) -> VolumeResult<()> {
        let gain = self.gain(path, offset.saturating_add(data.len() as u32));
        self.adding(gain, |disc| disc.write(path, offset, data))
    }

    fn save(&mut self, path: &[String], load: u32, exec: u32, data: &[u8]) -> VolumeResult<()> {
        let gain = self.gain(path, data.len() as u32);
        self.adding(gain, |disc| disc.save(path, load, exec, data))
    }

    fn set_length(&mut self, path: &[String], length: u32) -> VolumeResult<()> {
        let gain = self.gain(path, length);
        self.adding(gain, |disc| disc.set_length(path, length))
    }

    fn set_info(&mut self, path: &[String], load: u32, exec: u32, attributes: u8) -> VolumeResult<()> {
        self.open()?.set_info(path, load, exec, attributes)
    }

    fn create_directory(&mut self, path: &[String]) -> VolumeResult<()> {
        self.adding(0, |disc| disc.create_directory(path))
    }

    fn remove(&mut self, path: &[String]) -> VolumeResult<()> {
        self.open()?.remove(path)
    }

    fn rename(&mut self, from: &[String], to: &[String]) -> VolumeResult<()> {
        self.adding(0, |disc| disc.rename(from, to))
    }

    fn space(&mut self) -> VolumeResult<(u64, u64)> {
        let (free, total) = self.open()?.space()?;
        let more = u64::from(room_to_grow(self.os));
        Ok((free + more, total + more))
    }
}

fn disc_op(os: &mut Os) -> Result {
    let operation = DiscOp::of(os);
    if operation.drive != 0 {
        return Err(ID.bad_drive());
    }
    prepare(os).map_err(|error| ID.volume_error(error))?;
    let (address, length) = (RAM_DISC + DiscOp::offset(os), os.reg(4));
    match operation.reason {
        reason::READ_TRACK.. => return Ok(()),
        _ if u64::from(DiscOp::offset(os)) + u64::from(length) > area_size(os).into() => {
            return Err(bad_parameters(&ID));
        }
        reason::WRITE => {
            let data = operation.take(os, length)?;
            os.write_bytes(address, &data)?;
        }
        _ => operation.give(os, &os.read_bytes(address, length)?)?,
    }
    DiscOp::advance(os, length);
    Ok(())
}
