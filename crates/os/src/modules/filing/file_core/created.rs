//! The filing systems that modules make with FileCore_Create: ours is the format, and theirs the sectors.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::guest::{self, Added, Answer, CHUNK, Request, Value};
use syracuse_kernel::files::{self, Disc, DiscCall, Drives, FilingSystem, SystemId, VolumeResult};
use syracuse_kernel::{Continuation, Error, Gate, Module, Os, Result, Routine, modules};
use syracuse_media::mount;
use syracuse_media::volume::{Storage, Volume, VolumeError};
use syracuse_riscos::swi;

use super::transfer::{DRIVES, DiscOp, FIRST_HARD_DISC, OFFSET_BITS, Shape, disc_error, misc, reason};
use super::{FileCore, disc};

const MOST_INSTANCES: usize = 16;
const RECORD_SIZE: u32 = 64;

#[derive(Clone, Serialize, Deserialize)]
pub struct Instance {
    id: SystemId,
    /// The base and the private word of its module. The second is also what the module knows it by.
    module: [u32; 2],
    disc_op: Routine,
    misc_op: Routine,
    floppies: u8,
    hard_discs: u8,
}

/// Those whose modules have not been killed. One that is still starting is not yet on the list of modules.
fn instances<'a>(os: &'a Os) -> impl Iterator<Item = &'a Instance> {
    let is_alive = |instance: &&Instance| modules::active(os).iter().any(|module| module.base == instance.module[0]);
    FileCore::of(os).created.iter().filter(is_alive)
}

fn instance(os: &Os, system: &SystemId) -> Option<Instance> {
    FileCore::of(os).created.iter().find(|instance| instance.id == *system).cloned()
}

pub fn is_instance(os: &Os, word: u32) -> bool {
    FileCore::of(os).created.iter().any(|instance| instance.module[1] == word)
}

pub fn create(os: &mut Os) -> Result {
    let [descriptor, base, private_word, drives, ..] = os.frame.r;
    let [flags, title, _banner, disc_op, misc_op] = os.read_words(descriptor)?;
    let [floppies, hard_discs, drive, _] = drives.to_le_bytes();
    let id = SystemId::owned((flags >> 24) as u8, os.read_until(base.wrapping_add(title), |byte| byte <= b' ')?);
    let [disc_op, misc_op] =
        [disc_op, misc_op].map(|offset| Routine { address: base.wrapping_add(offset), r12: private_word });
    // Nothing is done in the background, so the three routines that end such work have nothing to do.
    let nothing = os.rom.entry("file_core_done")?;
    let created = &mut FileCore::of_mut(os).created;
    created.retain(|old| old.id.number() != id.number() && old.module[1] != private_word);
    if created.len() >= MOST_INSTANCES {
        return Err(Error::system_heap_full());
    }
    created.push(Instance { id: id.clone(), module: [base, private_word], disc_op, misc_op, floppies, hard_discs });
    Added::of_mut(os).has_drivers = true;
    files::set_default_drive(os, &id, drive % DRIVES);
    os.set_regs(&[private_word, nothing, nothing, nothing]);
    Ok(())
}

/// One of FileCore's SWIs, for the instance in R8.
pub fn serve(os: &mut Os, number: u32) -> Result {
    Call(number).resume(os)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Call(u32);

impl Continuation for Call {
    const NAME: &str = "FileCore call";

    fn resume(self, os: &mut Os) -> Result {
        let instance = FileCore::of(os).created.iter().find(|instance| instance.module[1] == os.reg(8)).cloned();
        let instance = instance.ok_or_else(Error::bad_parameters)?;
        let system = &instance.id;
        let done = guest::attempt(os, self, |os, _| match self.0 {
            swi::FileCore_FreeSpace => disc::free_space(os, system),
            swi::FileCore_DescribeDisc => disc::describe(os, system, |os, drive| Ok(instance.mount(os, drive)?.1)),
            swi::FileCore_DiscOp => instance.disc_op(os),
            swi::FileCore_Drives => {
                let drive = files::default_drive(os, system);
                os.set_regs(&[drive, instance.floppies, instance.hard_discs].map(u32::from));
                Ok(())
            }
            _ => {
                os.enter(Gate { catch: false, ..os.gate(instance.misc_op, os.frame.r) });
                os.adopt_results();
                Ok(())
            }
        });
        done.map(drop)
    }
}

impl Instance {
    /// A driver's error is one of FileCore's numbers, a controller's with its address, or a pointer with bit 30 set.
    fn call(&self, os: &mut Os, routine: Routine, values: Vec<Value>) -> Result<Answer> {
        const IS_DISC_ERROR: u32 = 1 << 31;
        const IS_POINTER: u32 = 1 << 30;
        let answer = guest::call(os, Request::code_with_own_errors(routine, values))?;
        match answer.r[0] {
            _ if !answer.overflow => Ok(answer),
            code @ ..0x100 => Err(self.id.error(code, format!("Disc error {code:02X}"))),
            code if code & IS_DISC_ERROR != 0 => {
                Err(disc_error(&self.id, (code >> 24) as u8 & 0x3F, (code >> 21) as u8 & 7, code << 11 >> 3))
            }
            pointer => Err(os.read_error(pointer & !IS_POINTER)),
        }
    }

    /// The record to give the driver for a drive's disc.
    fn mount(&self, os: &mut Os, drive: u8) -> Result<(Vec<u8>, Shape)> {
        const BOOT_BLOCK: u32 = 0xC00;
        const BOOT_BLOCK_SIZE: u32 = 0x200;
        const BOOT_RECORD: usize = 0x1C0;
        let is_hard = drive >= FIRST_HARD_DISC;
        let address = u32::from(drive) << OFFSET_BITS | if is_hard { BOOT_BLOCK } else { 0 };
        let [reason, drive, address, size] = [misc::MOUNT, drive.into(), address, BOOT_BLOCK_SIZE].map(Value::Word);
        let values = vec![reason, drive, address, Value::Room(BOOT_BLOCK_SIZE), size, Value::Room(RECORD_SIZE)];
        let answer = self.call(os, self.misc_op, values)?;
        // The disc's own record, in its boot block or its map, is better than what the driver has found out.
        let places = [if is_hard { BOOT_RECORD } else { 4 }, BOOT_BLOCK_SIZE as usize];
        let records = places.into_iter().filter_map(|start| answer.data.get(start..start + RECORD_SIZE as usize));
        let mut shapes = records.filter_map(|record| Some((record.to_vec(), Shape::of_record(record.first_chunk()?))));
        let is_likely = |(_, shape): &(Vec<u8>, Shape)| (8..=10).contains(&shape.log2_sector_size) && shape.sectors > 0;
        let fallback = Shape { log2_sector_size: 10, sectors: 1, heads: 1, size: 1 << OFFSET_BITS, ..Shape::default() };
        Ok(shapes.find(is_likely).unwrap_or_else(|| (fallback.to_record().to_vec(), fallback)))
    }

    fn disc_op(&self, os: &mut Os) -> Result {
        let operation = DiscOp::of(os);
        let [_, r1, r2, r3, r4, ..] = os.frame.r;
        let record = match operation.record {
            0 => Value::Data(self.mount(os, operation.drive)?.0),
            own => own.into(),
        };
        let mut values = Vec::from([0, r1 & 0xF0 | operation.reason, r2, r3, r4].map(Value::Word));
        values.push(record);
        let answer = self.call(os, self.disc_op, values)?;
        os.frame.r[2..5].copy_from_slice(&answer.r[2..5]);
        Ok(())
    }
}

/// Stands for all of them.
pub struct Created;

impl FilingSystem for Created {
    fn ids(&self, os: &Os) -> Vec<SystemId> {
        instances(os).map(|instance| instance.id.clone()).collect()
    }

    fn drives(&self) -> Drives {
        Drives::Numbered { count: DRIVES, removable: 0 }
    }

    fn has_drive(&self, os: &Os, system: &SystemId, drive: u8) -> bool {
        instance(os, system).is_some_and(|instance| match drive.checked_sub(FIRST_HARD_DISC) {
            Some(index) => index < instance.hard_discs,
            None => drive < instance.floppies,
        })
    }

    fn mount<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Volume + 'a>> {
        mount(self.storage(os, disc)?)
    }

    fn storage<'a>(&self, os: &'a mut Os, disc: &Disc) -> VolumeResult<Box<dyn Storage + 'a>> {
        let instance = instance(os, &disc.system).ok_or(VolumeError::NoDisc)?;
        let (record, shape) = instance.mount(os, disc.drive).map_err(files::carried)?;
        Ok(Box::new(Driven { os, instance, drive: disc.drive, record, shape }))
    }

    fn disc_call(&self, os: &mut Os, disc: &Disc, call: DiscCall) -> Result<u32> {
        disc::disc_call(os, disc, call)
    }

    fn module(&self, os: &Os, system: &SystemId) -> Option<[u32; 2]> {
        instance(os, system).map(|instance| instance.module)
    }

    fn longest_name(&self) -> usize {
        10
    }
}

/// A disc that is reached through guest code, in whole sectors.
struct Driven<'a, 'b> {
    os: &'a mut Os<'b>,
    instance: Instance,
    drive: u8,
    record: Vec<u8>,
    shape: Shape,
}

impl Driven<'_, '_> {
    fn transfer(&mut self, reason: u32, offset: u64, memory: Value, length: usize) -> VolumeResult<Vec<u8>> {
        let address = u32::from(self.drive) << OFFSET_BITS | offset as u32;
        let record = Value::Data(self.record.clone());
        let values = vec![0.into(), reason.into(), address.into(), memory, (length as u32).into(), record];
        Ok(self.instance.call(self.os, self.instance.disc_op, values).map_err(files::carried)?.data)
    }

    /// The whole sectors that some bytes lie in.
    fn sectors(&self, offset: u64, length: usize) -> VolumeResult<std::ops::Range<u64>> {
        let (size, end) = (u64::from(self.shape.sector_size()), offset + length as u64);
        if end > self.size() {
            return Err(VolumeError::Other(format!("&{offset:X} is past the end of the disc")));
        }
        Ok(offset - offset % size..end.next_multiple_of(size))
    }
}

impl Storage for Driven<'_, '_> {
    fn size(&self) -> u64 {
        // A floppy's driver need not say how large it is.
        if self.shape.size == 0 { 1 << OFFSET_BITS } else { self.shape.size.min(1 << OFFSET_BITS).into() }
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> VolumeResult<()> {
        let sectors = self.sectors(offset, buffer.len())?;
        let mut data = Vec::new();
        for start in sectors.clone().step_by(CHUNK as usize) {
            let length = (sectors.end - start).min(CHUNK.into()) as u32;
            data.extend(self.transfer(reason::READ, start, Value::Room(length), length as usize)?);
        }
        let wanted = data.get((offset - sectors.start) as usize..).and_then(|data| data.get(..buffer.len()));
        buffer.copy_from_slice(wanted.ok_or(VolumeError::NoDisc)?);
        Ok(())
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> VolumeResult<()> {
        let sectors = self.sectors(offset, data.len())?;
        let mut whole = vec![0; (sectors.end - sectors.start) as usize];
        let (before, rest) = whole.split_at_mut((offset - sectors.start) as usize);
        let (middle, after) = rest.split_at_mut(data.len());
        middle.copy_from_slice(data);
        for (start, part) in [(sectors.start, before), (offset + data.len() as u64, after)] {
            if !part.is_empty() {
                self.read_at(start, part)?;
            }
        }
        for (start, piece) in sectors.step_by(CHUNK as usize).zip(whole.chunks(CHUNK as usize)) {
            self.transfer(reason::WRITE, start, Value::Data(piece.to_vec()), piece.len())?;
        }
        Ok(())
    }
}
