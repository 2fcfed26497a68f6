//! ELF executables, which RISC OS cannot load. Each is turned into a file of plain code, which `*Run` starts.

mod header;
mod later_arm;
mod segments;

use object::LittleEndian;
use object::read::elf::ElfFile32;
use syracuse_media::volume::{Entry, Volume};

/// With all its debugging information.
pub(crate) const LARGEST_FILE: u32 = 64 << 20;
/// The start of application space.
const BASE: u32 = 0x8000;

const SWI_OS_GET_ENV: u32 = 0xEF00_0010;
const MOV_SP_R1: u32 = 0xE1A0_D001;
const BRANCH: u32 = 0xEA00_0000;
const BRANCH_OFFSET: u32 = 0x00FF_FFFF;
/// A branch counts from this far past itself.
const PIPELINE: u32 = 8;

type File<'a> = ElfFile32<'a, LittleEndian>;

/// Application space as the program is to find it, and after that a few instructions that start it.
#[derive(Clone)]
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    pub load: u32,
    pub exec: u32,
    /// Why it may well go wrong, to follow the file's name.
    pub warning: Option<String>,
}

pub(crate) fn is_elf(start: &[u8]) -> bool {
    start.starts_with(&object::elf::ELFMAG)
}

/// Whether a file on a disc is an ELF file that says it can be run, unlike the object files beside it.
pub(crate) fn is_executable_on(volume: &mut dyn Volume, path: &[String]) -> bool {
    volume.read(path, 0, header::SIZE as u32).is_ok_and(|start| is_elf(&start) && header::check(&start).is_ok())
}

pub(crate) fn too_large() -> String {
    format!("the ELF file is over the limit of {} MB; strip it with arm-none-eabi-strip", LARGEST_FILE >> 20)
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the ELF file is cut short or damaged ({cause}); link it again")
}

impl Image {
    /// An error is a cause and a remedy, to follow the file's name.
    pub(crate) fn of(elf: &[u8]) -> Result<Self, String> {
        header::check(elf)?;
        let file = File::parse(elf).map_err(damaged)?;
        let (mut bytes, entry) = segments::lay_out(&file)?;
        let warning = later_arm::warning(&file, &bytes);
        let exec = BASE + bytes.len() as u32;
        bytes.extend(starter(exec, entry));
        Ok(Self { bytes, load: BASE, exec, warning })
    }

    /// `None` if the file on the disc is no ELF file.
    pub(crate) fn on(volume: &mut dyn Volume, path: &[String], entry: &Entry) -> Result<Option<Self>, String> {
        if entry.is_directory || !volume.read(path, 0, header::SIZE as u32).is_ok_and(|start| is_elf(&start)) {
            return Ok(None);
        } else if entry.length > LARGEST_FILE {
            return Err(too_large());
        }
        let elf = volume.read(path, 0, LARGEST_FILE).map_err(|error| error.to_string())?;
        Self::of(&elf).map(Some)
    }
}

/// Code for `address` that gives the program its command line and a stack, since `_start` may be written in C.
fn starter(address: u32, entry: u32) -> Vec<u8> {
    let mut words = vec![SWI_OS_GET_ENV, MOV_SP_R1];
    let branch_address = address + 4 * words.len() as u32;
    let distance = entry.wrapping_sub(branch_address + PIPELINE);
    words.push(BRANCH | (distance >> 2) & BRANCH_OFFSET);
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
