//! Puts any bytes through each parser, and through all that can be done with the result. Shared with the fuzzers.

use std::io::Cursor;
use std::ops::Range;
use std::path::{Component, Path};

use syracuse_media::adfs::Adfs;
use syracuse_media::floppy::Density;
use syracuse_media::hard_disc::{self, SparseImage, Window};
use syracuse_media::inf::Inf;
use syracuse_media::volume::{Entry, Storage, Volume, walk_past_damage};
use syracuse_media::{Media, Options, file_type, mount, names, sprite, text};
use syracuse_media::{open_rom, rom_from_parts};

pub type Target = (&'static str, fn(&[u8]));

pub const TARGETS: [Target; 26] = [
    ("adfs", adfs),
    ("hard_disc", hard_disc),
    ("partitions", partitions),
    ("sectors", any_file),
    ("dos", dos),
    ("gzip", |data| signed(b"\x1F\x8B\x08", data)),
    ("zip", |data| signed(b"PK\x03\x04", data)),
    ("spark", |data| signed(b"\x1A", data)),
    ("arcfs", |data| signed(b"Archive\0", data)),
    ("packdir", |data| signed(b"PACK\0", data)),
    ("squash", |data| signed(b"SQSH", data)),
    ("cfs", cfs),
    ("tar", tar),
    ("7z", seven_zip),
    ("bzip2", |data| signed(b"BZh", data)),
    ("xz", |data| signed(b"\xFD7zXZ\0", data)),
    ("zstd", |data| signed(b"\x28\xB5\x2F\xFD", data)),
    ("compress", |data| signed(b"\x1F\x9D", data)),
    ("hfe", |data| signed(b"HXC", data)),
    ("apd", |data| signed(b"APDX0001", data)),
    ("jfd", |data| signed(b"JFDI", data)),
    ("scp", |data| signed(b"SCP", data)),
    ("rom", roms),
    ("sprite", sprites),
    ("names", host_names),
    ("inf", inf),
];

/// Keeps the input with its own parser.
fn signed(signature: &[u8], data: &[u8]) {
    any_file(&[signature, data.get(signature.len()..).unwrap_or_default()].concat());
}

fn cfs(data: &[u8]) {
    let (length, rest) = data.split_at(data.len().min(4));
    any_file(&[length, b"\x03\x03\0\0", rest.get(4..).unwrap_or_default()].concat());
}

/// The checksum of each header is made right.
fn tar(data: &[u8]) {
    let mut data = data.to_vec();
    for (index, block) in data.as_chunks_mut::<512>().0.iter_mut().enumerate() {
        if index == 0 || block[257..].starts_with(b"ustar") {
            block[148..156].fill(b' ');
            let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
            block[148..156].copy_from_slice(format!("{sum:06o}\0 ").as_bytes());
        }
    }
    any_file(&data);
}

/// The checksums of the catalogue, and of the header that says where it is, are made right.
fn seven_zip(data: &[u8]) {
    let mut data = data.to_vec();
    data.resize(data.len().max(32), 0);
    let [offset, length] = [12, 20].map(|at| u32::from_le_bytes(*data[at..].first_chunk().unwrap()) as usize);
    let catalogue = data[32..].get(offset..).and_then(|rest| rest.get(..length)).unwrap_or_default();
    let check = crc32fast::hash(catalogue);
    data[28..32].copy_from_slice(&check.to_le_bytes());
    let check = crc32fast::hash(&data[12..32]);
    data[8..12].copy_from_slice(&check.to_le_bytes());
    signed(b"7z\xBC\xAF\x27\x1C", &data);
}

fn any_file(data: &[u8]) {
    let options =
        Options { password: (data.len() % 2 == 1).then(|| "secret".into()), allow_damage: true, ..Options::default() };
    match syracuse_media::open("input", Cursor::new(data), &options) {
        Ok(Media::Files(mut tree)) => read_all(&mut tree),
        Ok(Media::Floppies(discs)) => {
            let floppy = &discs[0].floppy;
            for track in [0, 1].into_iter().filter_map(|head| floppy.track(0, head)) {
                for sector in [Density::Single, Density::Double].iter().flat_map(|&density| track.sectors(density)) {
                    track.read_sector(sector, 128 << (sector.id[3] & 3), 1);
                }
            }
            mount(floppy.clone()).into_iter().for_each(|mut volume| read_all(volume.as_mut()));
            let mut written = floppy.clone();
            written.set_write_protected(false);
            let _ = (written.write_at(0x1000, &[1; 0x800]), written.to_image());
        }
        Ok(Media::HardDisc(disc)) => disc.unpacked.into_iter().for_each(use_adfs),
        _ => {}
    }
}

fn read_all(volume: &mut dyn Volume) {
    let _ = (volume.name(), volume.space());
    for (path, entry) in walk_past_damage(volume).0.into_iter().take(50) {
        assert_is_one_component(&names::host_name(&entry));
        if let Some(mut inf) = volume.inf(&path) {
            inf.forget_wrong_checksums(&[]);
            assert!(inf.title().is_none_or(|title| names::is_valid(&title)));
        }
        if let Ok(data) = volume.read(&path, 0, 1 << 20) {
            assert!(data.len() <= 1 << 20);
        }
    }
}

fn use_adfs(storage: impl Storage) {
    let Ok(mut disc) = Adfs::open(storage) else { return };
    let was_sound = disc.check().is_empty();
    read_all(&mut disc);
    let new = ["New".to_string(), "Moved".to_string()];
    let _ = (disc.create_directory(&new[..1]), disc.save(&["Small".into()], 0, 0, &[1; 100]));
    for (index, (path, _)) in walk_past_damage(&mut disc).0.into_iter().take(8).enumerate() {
        let _ = match index % 4 {
            0 => disc.rename(&path, &new),
            1 => disc.write(&path, 5000, &[2; 3000]),
            2 => disc.set_length(&path, 10),
            _ => disc.remove(&path),
        };
    }
    let faults = disc.check();
    assert!(!was_sound || faults.is_empty(), "writing broke a sound disc: {faults:?}");
}

fn padded(data: &[u8], size: usize) -> SparseImage {
    let mut image = SparseImage::new(size as u64);
    image.write_at(0, &data[..data.len().min(size)]).unwrap();
    image
}

/// The last byte of a boot block or of an old map's sector.
fn mend_checksum(block: &mut [u8]) {
    let (last, rest) = block.split_last_mut().unwrap();
    *last = rest.iter().rev().fold(0, |sum: u32, &byte| sum % 256 + sum / 256 + u32::from(byte)) as u8;
}

/// The first byte of one zone of a new map.
fn mend_zone_check(zone: &mut [u8]) {
    zone[0] = 0;
    let words = zone.as_chunks().0.iter().rev().map(|&word| u64::from(u32::from_le_bytes(word)));
    let sum = words.fold(0, |sum, word| sum % (1 << 32) + (sum >> 32) + word) as u32;
    zone[0] = sum.to_le_bytes().iter().fold(0, |a, b| a ^ b);
}

/// The input's checksums are made right, or few changes would get past them.
fn adfs(data: &[u8]) {
    let mut start = data.to_vec();
    start.resize(data.len().max(0x800), 0);
    if start[4..8] == [10, 5, 2, 2] {
        mend_zone_check(&mut start[..0x400]);
        start.copy_within(..0x400, 0x400);
    } else {
        start[..0x200].chunks_mut(0x100).for_each(mend_checksum);
    }
    use_adfs(padded(&start, 800 << 10));
}

/// How much of an input is the start of a hard disc.
pub const HEAD_SIZE: usize = 0x1000;
const BOOT_BLOCK: Range<usize> = 0xC00..0xE00;
const HARD_DISC_SIZE: usize = 16 << 20;

/// Where a new map lies, and the size of each zone, by the record in the boot block.
pub fn map_place(head: &[u8]) -> Option<(Range<usize>, usize)> {
    let record = &head[0xDC0..];
    let [log2_sector_size, log2_bit_size, zones] = [0, 5, 9].map(|at| usize::from(record[at]));
    let spare_bits = usize::from(u16::from_le_bytes([record[10], record[11]]));
    if !(8..=12).contains(&log2_sector_size) || log2_bit_size > 16 {
        return None;
    }
    let zone_size = 1 << log2_sector_size;
    let zone_bits = usize::checked_sub(8 * zone_size, spare_bits)?;
    let start = (zones / 2 * zone_bits).checked_sub(480)? << log2_bit_size;
    Some((start..start + zones * zone_size, zone_size))
}

/// The input is the start of the disc. If that tells of a new map, one copy of it is next, and then what follows both.
fn hard_disc(data: &[u8]) {
    let mut data = data.to_vec();
    data.resize(data.len().max(HEAD_SIZE), 0);
    mend_checksum(&mut data[BOOT_BLOCK]);
    data[..0x200].chunks_mut(0x100).for_each(mend_checksum);
    if let Ok(Media::HardDisc(disc)) = syracuse_media::open("input", Cursor::new(&data), &Options::default()) {
        assert!(disc.layout.size() > 0);
    }
    let Some((place, zone_size)) = map_place(&data) else { return use_adfs(padded(&data, HARD_DISC_SIZE)) };
    data.resize(data.len().max(HEAD_SIZE + place.len()), 0);
    let mut image = padded(&data[..HEAD_SIZE], HARD_DISC_SIZE);
    let (map, rest) = data[HEAD_SIZE..].split_at_mut(place.len());
    map.chunks_mut(zone_size).for_each(mend_zone_check);
    let _ = image.write_at(place.start as u64, &[&*map, map, rest].concat());
    use_adfs(image);
}

/// The input is the start of an image, and then that of a second disc. Its last byte chooses the table's checksum.
fn partitions(data: &[u8]) {
    const SECOND_DISC: u64 = 6 << 20;
    let mut heads = data.to_vec();
    heads.resize(2 * HEAD_SIZE, 0);
    heads.chunks_mut(HEAD_SIZE).for_each(|head| mend_checksum(&mut head[BOOT_BLOCK]));
    let sum = |bytes: &[u8]| bytes.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    match data.last() {
        Some(b'I') => {
            let check = u32::from_be_bytes(*b"Part") + sum(&heads[..508]);
            heads[508..512].copy_from_slice(&check.to_le_bytes());
        }
        Some(b'P') => heads[511] = (0x2A + sum(&heads[..511])) as u8,
        _ => {}
    }
    let _ = syracuse_media::open("input", Cursor::new(&heads), &Options::default());
    let mut image = padded(&heads[..HEAD_SIZE], HARD_DISC_SIZE);
    image.write_at(SECOND_DISC, &heads[HEAD_SIZE..]).unwrap();
    let ranges = hard_disc::partitions(&mut image);
    assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "{ranges:?}");
    for range in ranges {
        use_adfs(Window::new(&mut image, range));
    }
}

fn dos(data: &[u8]) {
    mount(padded(data, 720 << 10)).into_iter().for_each(|mut volume| read_all(volume.as_mut()));
}

/// The input starts a ROM, which is offered whole, as two chips or as four.
fn roms(data: &[u8]) {
    let mut whole = data.to_vec();
    // A larger one is slow, but ArcLibre has no small size.
    whole.resize(if data.ends_with(b"ArcLibre") { 2 << 20 } else { 256 << 10 }, 0xFF);
    let width = [1, 2, 4][data.len() % 3];
    let mut chips = vec![(String::new(), vec![0xFF; whole.len() / 4 * width]); 4 / width];
    for (at, &byte) in whole.iter().enumerate().take(data.len()) {
        chips[3 / width - at % 4 / width].1[at / 4 * width + at % width] = byte;
    }
    let _ = open_rom("input", data.to_vec());
    if let Ok(rom) = rom_from_parts(chips) {
        assert!(rom.bytes.len().is_power_of_two() && !rom.models().is_empty());
    }
}

fn sprites(data: &[u8]) {
    if let Some(picture) = sprite::picture(data, "!app") {
        assert_eq!(picture.rgba.len(), (picture.width * picture.height * 4) as usize);
    }
}

fn assert_is_one_component(host_name: &str) {
    let components: Vec<_> = Path::new(host_name).components().collect();
    assert!(matches!(components[..], [Component::Normal(_)]), "{host_name:?}");
    assert!(!host_name.contains(|c: char| c.is_control() || "<>:\"/\\|?*".contains(c)), "{host_name:?}");
    assert!(!host_name.ends_with(['.', ' ']), "{host_name:?}");
}

fn host_names(data: &[u8]) {
    let (text, latin1) = (text::decode(data), data.iter().map(|&byte| char::from(byte)).collect::<String>());
    assert!(!text::printable(&text).contains(char::is_control) && !names::display(&latin1).contains(char::is_control));
    let _ = file_type::parse(&text);
    for name in [text, latin1] {
        assert_is_one_component(&names::to_host(&name));
        let valid = names::from_host(&name).0;
        assert!(names::is_valid(&valid), "{valid:?}");
        assert_eq!(names::from_host(&names::to_host(&valid)), (valid, None));
    }
}

/// Whatever is read can be rewritten, in ASCII, and then says the same.
fn inf(data: &[u8]) {
    let described = |inf: &Inf| {
        let mut entry = Entry { name: "Host".into(), ..Entry::default() };
        inf.apply(&mut entry);
        entry
    };
    let Some(mut inf) = Inf::parse(data, "Host") else { return };
    let entry = described(&inf);
    assert!(names::is_valid(&entry.name), "{:?}", entry.name);
    inf.update(&entry);
    let text = inf.to_string();
    assert!(text.lines().next().is_some_and(str::is_ascii), "{text:?}");
    if text.len() as u64 <= Inf::MAX_BYTES {
        assert_eq!(Inf::parse(text.as_bytes(), "Host").as_ref().map(described), Some(entry), "{text:?}");
    }
}
