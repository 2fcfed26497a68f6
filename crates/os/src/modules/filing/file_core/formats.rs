//! The floppy formats, and the calls with which a formatting program lays them down.

use serde::{Deserialize, Serialize};
use syracuse_kernel::files::{self, SystemId};
use syracuse_kernel::{Continuation, Os, Result, memory};
use syracuse_media::adfs::{self, Format};
use syracuse_riscos::reason::os_gbpb;
use syracuse_riscos::swi;

use super::transfer::{Shape, bad_parameters};

/// These calls have no filing system of their own, and their errors are ADFS's.
const ERRORS: SystemId = SystemId::new(8, "ADFS");
const END_OF_DEFECTS: u32 = 0x2000_0000;

/// A format's tracks, as FileCore_DiscFormat describes them. A list of IDs may follow it.
#[derive(Clone, Copy)]
pub struct Layout {
    pub sector_size: u32,
    /// For each side.
    pub first_gaps: [u32; 2],
    pub gap: u32,
    pub sectors: u8,
    pub density: u8,
    pub options: u8,
    /// The first sector's number, the interleave, and the skews from side to side and from track to track.
    pub order: [u8; 4],
    pub filler: u8,
    pub tracks: u32,
}

impl Layout {
    pub const SIZE: u32 = 36;
    pub const INDEX_MARK: u8 = 1;
    const SIDES_IN_TURN: u8 = 0xC;

    pub fn read(os: &Os, address: u32) -> Result<Self> {
        let [sector_size, first, second, gap, low, high, tracks] = os.read_words(address)?;
        let ([sectors, density, options, start], [interleave, side, track, filler]) =
            (low.to_le_bytes(), high.to_le_bytes());
        let order = [start, interleave, side, track];
        Ok(Self { sector_size, first_gaps: [first, second], gap, sectors, density, options, order, filler, tracks })
    }

    pub fn write(&self, os: &mut Os, address: u32) -> Result {
        let ([first, second], [start, interleave, side, track]) = (self.first_gaps, self.order);
        let low = u32::from_le_bytes([self.sectors, self.density, self.options, start]);
        let high = u32::from_le_bytes([interleave, side, track, self.filler]);
        os.write_words(address, &[self.sector_size, first, second, self.gap, low, high, self.tracks])
    }

    /// What a controller that could do anything would be asked for.
    fn ideal(specifier: u32) -> Option<Self> {
        const L: u32 = 0x80;
        const D: u32 = 0x81;
        const E: u32 = 0x82;
        const F: u32 = 0x83;
        let usual = Self {
            sector_size: 1024,
            first_gaps: [303, 32],
            gap: 90,
            sectors: 5,
            density: 2,
            options: 0,
            order: [0; 4],
            filler: 0xA5,
            tracks: 160,
        };
        match specifier {
            L => {
                let (options, order) = (Self::SIDES_IN_TURN, [0, 0, 0, 4]);
                Some(Self { sector_size: 256, first_gaps: [42; 2], gap: 57, sectors: 16, options, order, ..usual })
            }
            D | E => Some(usual),
            F => Some(Self {
                first_gaps: [50; 2],
                sectors: 10,
                density: 4,
                options: Self::INDEX_MARK,
                order: [0, 0, 0, 2],
                ..usual
            }),
            _ => None,
        }
    }
}

/// FileCore_DiscFormat: fills in a layout, and has the driver's SWI in R1 make it one that it can do.
pub fn disc_format(os: &mut Os) -> Result {
    let [block, vetting_swi, parameter, specifier, ..] = os.frame.r;
    let layout = Layout::ideal(specifier).ok_or_else(|| bad_parameters(&ERRORS))?;
    os.write_bytes(block, &[0; Layout::SIZE as usize + 4])?;
    layout.write(os, block)?;
    os.call_swi(vetting_swi & 0xFF_FFFF & !swi::X, &[block, parameter]);
    Ok(())
}

/// The start of an empty disc with the record at `address`, as far as the end of its root directory.
fn empty_disc(os: &Os, address: u32, defects: u32, name: &str) -> Result<Vec<u8>> {
    const ID_LENGTH: usize = 4;
    const MOST_DEFECTS: u32 = 128;
    let mut record = [0; Shape::RECORD_SIZE];
    os.read_into(address, &mut record)?;
    let shape = Shape::of_record(&record);
    let format = match (record[ID_LENGTH] != 0, shape.sector_size(), u64::from(shape.size)) {
        (true, _, size) if size == Format::E.size() => Format::E,
        (true, _, size) if size == Format::F.size() => Format::F,
        (false, 1024, size) if size == Format::D.size() => Format::D,
        (false, 256, size) => {
            let small = [Format::S, Format::M, Format::L].into_iter().find(|format| format.size() == size);
            small.ok_or_else(|| bad_parameters(&ERRORS))?
        }
        _ => return Err(bad_parameters(&ERRORS)),
    };
    let failed = |error| ERRORS.volume_error(error);
    let mut disc = adfs::format(vec![0; format.size() as usize], format, name).map_err(failed)?;
    let listed =
        (0..MOST_DEFECTS).filter(|_| defects != 0).map(|index| os.system_word(defects.wrapping_add(4 * index)));
    for defect in listed.take_while(|&defect| defect < END_OF_DEFECTS) {
        if !disc.add_defect(defect.into()).map_err(failed)? {
            return Err(super::disc::cannot_map_out(&ERRORS));
        }
    }
    let end = disc.inspect().directories.iter().map(|directory| directory.end).max().unwrap_or(0);
    let mut image = disc.into_storage();
    image.truncate(end as usize);
    Ok(image)
}

/// FileCore_FloppyStructure.
pub fn floppy_structure(os: &mut Os) -> Result {
    const BUFFER_SIZE: usize = 4096;
    const NAME: u32 = 22;
    let [buffer, record, _, defects, ..] = os.frame.r;
    let name: String = os.read_string(record.wrapping_add(NAME))?.chars().take(10).collect();
    let name = name.split(' ').next().filter(|name| !name.is_empty()).unwrap_or("Disc");
    let image = empty_disc(os, record, defects, name)?;
    if image.len() > BUFFER_SIZE {
        return Err(bad_parameters(&ERRORS));
    }
    os.set_reg(3, image.len() as u32);
    os.write_bytes(buffer, &image)
}

/// FileCore_LayoutStructure: writes the same to an open file.
pub fn lay_out_structure(os: &mut Os) -> Result {
    const SECTOR_SIZE: usize = 1024;
    const FILLER: u8 = 0xA5;
    let [record, defects, name, handle, ..] = os.frame.r;
    let image = empty_disc(os, record, defects, &files::read_name(os, name)?)?;
    // An F disc's map is in its middle, and what comes before is left as it is.
    let sectors = (0..).step_by(SECTOR_SIZE).zip(image.chunks(SECTOR_SIZE));
    let sectors: Vec<(u32, &[u8])> = sectors.filter(|(_, sector)| sector.iter().any(|&byte| byte != FILLER)).collect();
    let block = memory::claim_rma(os, (sectors.len() * SECTOR_SIZE) as u32)?;
    for (address, (offset, sector)) in (block..).step_by(SECTOR_SIZE).zip(sectors) {
        os.write_bytes(address, sector)?;
        os.call_swi(swi::OS_GBPB, &[os_gbpb::WRITE_AT, handle, address, sector.len() as u32, offset]);
    }
    os.finally(Laid(block));
    Ok(())
}

/// Frees the block that the structure was written from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Laid(u32);

impl Continuation for Laid {
    const NAME: &str = "structure laid out";

    fn resume(self, os: &mut Os) -> Result {
        memory::free_rma(os, self.0).ok();
        os.pass_on_error()
    }
}
