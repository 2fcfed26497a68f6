//! Putting an executable's segments where they belong.

use std::ops::Range;

use object::LittleEndian;
use object::elf::{self, ProgramHeader32};
use object::read::elf::{FileHeader, ProgramHeader};

use super::{BASE, File, damaged};

const APPLICATION_SPACE: Range<u32> = BASE..0x100_0000;

struct Segment<'a> {
    /// It is as long as the contents, and any zeros that follow them.
    place: Range<u32>,
    contents: &'a [u8],
}

/// Memory from [`BASE`] to the end of the last segment, in whole words, and the entry point.
pub(super) fn lay_out(file: &File) -> Result<(Vec<u8>, u32), String> {
    let segments = all_segments(file)?;
    let Some(end) = segments.iter().map(|segment| segment.place.end).max() else {
        return Err("the ELF file has nothing to load; link it with its code in a section such as .text".into());
    };
    let contents: u64 = segments.iter().map(|segment| segment.contents.len() as u64).sum();
    if contents > 2 * u64::from(APPLICATION_SPACE.end) {
        return Err(damaged("its segments hold more than any machine's memory"));
    }
    let entry = file.elf_header().e_entry(LittleEndian);
    check_entry(entry, &segments)?;

    let mut memory = vec![0; (end.next_multiple_of(4) - BASE) as usize];
    for Segment { place, contents } in segments {
        memory[(place.start - BASE) as usize..][..contents.len()].copy_from_slice(contents);
    }
    Ok((memory, entry))
}

/// A script may give a segment a load address of its own, for the program to copy it from. Such a one is put in both
/// places, so far as they are in application space, and what is loaded wins over what is to be copied.
fn all_segments<'a>(file: &File<'a>) -> Result<Vec<Segment<'a>>, String> {
    let (mut in_use, mut loaded) = (Vec::new(), Vec::new());
    for header in file.elf_program_headers() {
        let size = header.p_memsz(LittleEndian);
        match header.p_type(LittleEndian) {
            elf::PT_INTERP => return Err("the ELF file needs shared libraries; link it with -static".into()),
            elf::PT_LOAD if size > 0 => {}
            _ => continue,
        }
        let contents = header.data(LittleEndian, file.data()).map_err(|()| damaged("a segment runs past its end"))?;
        if contents.len() > size as usize {
            return Err(damaged("a segment holds more than its size"));
        }
        let (address, load_address) = (header.p_vaddr(LittleEndian), header.p_paddr(LittleEndian));
        let padding = padding_below_base(file, header, contents);
        let (contents, size) = (&contents[padding as usize..], size - padding);
        let at = |start: u32, size: u32| {
            let start = start.checked_add(padding)?;
            let place = start..start.checked_add(size)?;
            (place.start >= APPLICATION_SPACE.start && place.end <= APPLICATION_SPACE.end)
                .then_some(Segment { place, contents })
        };
        let has_copy = load_address != address && !contents.is_empty();
        match (at(address, size), at(load_address, contents.len() as u32).filter(|_| has_copy)) {
            (None, None) => return Err(outside(address, size + padding)),
            (Some(only), None) => loaded.push(only),
            (used, Some(copy)) => {
                in_use.extend(used);
                loaded.push(copy);
            }
        }
    }
    in_use.append(&mut loaded);
    Ok(in_use)
}

/// A linker may start the first segment at a page's boundary below [`BASE`], with just the file's headers and zeros.
fn padding_below_base(file: &File, header: &ProgramHeader32<LittleEndian>, contents: &[u8]) -> u32 {
    let below = BASE.saturating_sub(header.p_vaddr(LittleEndian));
    let headers_end = file.elf_header().e_phoff(LittleEndian) as usize + size_of_val(file.elf_program_headers());
    let is_blank = |bytes: &[u8]| bytes.iter().all(|byte| *byte == 0);
    let is_padding =
        header.p_offset(LittleEndian) == 0 && contents.get(headers_end..below as usize).is_some_and(is_blank);
    if is_padding { below } else { 0 }
}

fn outside(address: u32, size: u32) -> String {
    let Range { start, end } = APPLICATION_SPACE;
    let remedy = if address == start { "make it smaller" } else { "link it at &8000 (-Ttext=0x8000)" };
    format!("its {size} bytes at &{address:X} lie outside application space, which is &{start:X} to &{end:X}; {remedy}")
}

fn check_entry(entry: u32, segments: &[Segment]) -> Result<(), String> {
    let holds_it = |segment: &Segment| (entry.wrapping_sub(segment.place.start) as usize) < segment.contents.len();
    if entry % 2 == 1 {
        Err("it starts in Thumb code, which no Archimedes runs; build it with -march=armv4 -marm".into())
    } else if !entry.is_multiple_of(4) {
        Err(format!("it starts at &{entry:X}, which is not a word's address; align _start"))
    } else if !segments.iter().any(holds_it) {
        Err(format!("it starts at &{entry:X}, where it has no code; define _start, or name the start with -e"))
    } else {
        Ok(())
    }
}
