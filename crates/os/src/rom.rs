//! The ROM's image: the code from `roms/builtin`, a header for each module, the desktop's sprites, and the directory.

use syracuse_kernel::{Header, Registry, Rom};

const CODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/rom.bin"));
/// Every label and constant of the code.
const SYMBOLS: &[(&str, u32)] = &include!(concat!(env!("OUT_DIR"), "/symbols.rs"));

const ADDRESS: u32 = 0x380_0000;
/// The size of the smallest set of chips that a machine takes.
const SIZE: usize = 512 * 1024;

// A header holds no code: only the two offsets that lead to its title and its help string, and those.
const HEADER_SIZE: usize = 128;
const TITLE_FIELD: usize = 16;
const HELP_FIELD: usize = 20;
const TITLE: usize = 48;
const HELP: usize = 80;

fn header_bytes(Header { title, version }: Header) -> [u8; HEADER_SIZE] {
    let mut bytes = [0; HEADER_SIZE];
    let help = format!("{title}\t{version}");
    for (field, offset, text) in [(TITLE_FIELD, TITLE, title), (HELP_FIELD, HELP, &help)] {
        bytes[field] = offset as u8;
        bytes[offset..][..text.len()].copy_from_slice(text.as_bytes());
    }
    bytes
}

pub fn image(registry: &Registry) -> Vec<u8> {
    for trap in registry.trap_names() {
        assert!(SYMBOLS.iter().any(|&(name, _)| name == trap), "roms/builtin has no {trap}");
    }
    let mut image = CODE.to_vec();
    image.resize(image.len().next_multiple_of(HEADER_SIZE), 0);
    let modules = ADDRESS + image.len() as u32;
    image.extend(registry.headers().iter().copied().flat_map(header_bytes));
    let modules_end = ADDRESS + image.len() as u32;

    let mut entries = SYMBOLS.to_vec();
    entries.extend([("modules", modules), ("modules_end", modules_end), ("module_size", HEADER_SIZE as u32)]);
    for (name, area) in syracuse_desktop::art::areas() {
        entries.push((name, ADDRESS + image.len() as u32));
        image.extend(area);
    }
    Rom::append_directory(&mut image, &entries);
    image.resize(image.len().next_power_of_two().max(SIZE), 0);
    image
}
