//! The DWARF sections of a file, unpacked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::convert::Infallible;
use std::io::Read;

use gimli::{EndianSlice, LittleEndian, SectionId};
use object::{CompressedData, CompressionFormat, Object, ObjectSection};

use super::fault::Fault;

/// Unpacked, all together.
const MOST_BYTES: usize = 64 << 20;

const WANTED: [SectionId; 13] = [
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugFrame,
    SectionId::DebugInfo,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugLoc,
    SectionId::DebugLocLists,
    SectionId::DebugRanges,
    SectionId::DebugRngLists,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
    SectionId::EhFrame,
];

pub type ElfFile<'a> = object::read::elf::ElfFile32<'a, object::Endianness>;
pub type Bytes<'a> = EndianSlice<'a, LittleEndian>;

pub struct Sections<'a> {
    contents: HashMap<SectionId, Cow<'a, [u8]>>,
    /// `.eh_frame` gives addresses by their distance from itself.
    pub eh_frame_address: u64,
}

impl<'a> Sections<'a> {
    pub fn of(file: &ElfFile<'a>) -> Result<Self, Fault> {
        let eh_frame_address = file.section_by_name(".eh_frame").map_or(0, |section| section.address());
        let mut sections = Self { contents: HashMap::new(), eh_frame_address };
        for id in WANTED {
            // An older way of compressing a section changes its name.
            let packed_name = id.name().replace(".debug", ".zdebug");
            let Some(section) = file.section_by_name(id.name()).or(file.section_by_name(&packed_name)) else {
                continue;
            };
            let packed = section.compressed_data().map_err(Fault::damaged)?;
            if packed.uncompressed_size > (MOST_BYTES - sections.size()) as u64 {
                return Err(Fault::TooLarge);
            }
            sections.contents.insert(id, unpack(packed)?);
        }
        Ok(sections)
    }

    pub fn size(&self) -> usize {
        self.contents.values().map(|bytes| bytes.len()).sum()
    }

    /// It is empty if the file has no such section.
    pub fn get(&self, id: SectionId) -> Bytes<'_> {
        EndianSlice::new(self.contents.get(&id).map_or(&[], |bytes| bytes), LittleEndian)
    }

    pub fn dwarf(&self) -> gimli::Dwarf<Bytes<'_>> {
        let Ok(dwarf) = gimli::Dwarf::load(|id| Ok::<_, Infallible>(self.get(id)));
        dwarf
    }
}

fn unpack(packed: CompressedData<'_>) -> Result<Cow<'_, [u8]>, Fault> {
    let unpacker: Box<dyn Read> = match packed.format {
        CompressionFormat::None => return Ok(packed.data.into()),
        CompressionFormat::Zlib => Box::new(flate2::read::ZlibDecoder::new(packed.data)),
        CompressionFormat::Zstandard => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed.data).map_err(Fault::damaged)?)
        }
        _ => return Err(Fault::UnknownCompression),
    };
    let mut bytes = Vec::new();
    // Asking for a byte too many makes it reach its checksum.
    unpacker.take(packed.uncompressed_size + 1).read_to_end(&mut bytes).map_err(Fault::damaged)?;
    if bytes.len() as u64 != packed.uncompressed_size {
        return Err(Fault::damaged("a compressed section is not of the size that it says"));
    }
    Ok(bytes.into())
}
