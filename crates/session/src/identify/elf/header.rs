//! Telling from an ELF file's first bytes whether an Archimedes could run it.

use object::elf::{self, FileHeader32};
use object::{Endianness, pod};

/// What is looked at lies in the same place in a 64-bit file.
pub(super) const SIZE: usize = size_of::<FileHeader32<Endianness>>();

const CROSS_COMPILE: &str = "build it with arm-none-eabi-gcc -march=armv4 -marm";

pub(super) fn check(start: &[u8]) -> Result<(), String> {
    let (header, _) =
        pod::from_bytes::<FileHeader32<Endianness>>(start).map_err(|()| super::damaged("it ends within its header"))?;
    let is_big_endian = header.e_ident.data == elf::ELFDATA2MSB;
    let order = if is_big_endian { Endianness::Big } else { Endianness::Little };
    let processor = match header.e_machine.get(order) {
        elf::EM_ARM if header.e_ident.class != elf::ELFCLASS64 => None,
        elf::EM_ARM | elf::EM_AARCH64 => Some("a 64-bit ARM"),
        elf::EM_386 | elf::EM_X86_64 => Some("an x86 processor"),
        _ => Some("another processor"),
    };
    if let Some(processor) = processor {
        return Err(format!("it is an ELF file for {processor}; {CROSS_COMPILE}"));
    } else if is_big_endian {
        return Err("it is a big-endian ELF file; build it with -mlittle-endian".into());
    }
    match header.e_type.get(order) {
        elf::ET_EXEC => Ok(()),
        elf::ET_REL => Err("it is an ELF object file; link it first, with arm-none-eabi-ld or vlink".into()),
        elf::ET_DYN => {
            Err("it is an ELF shared object or position-independent executable; link it with -static -no-pie".into())
        }
        _ => Err("it is an ELF file, but no executable; give the file that the linker wrote".into()),
    }
}
