//! Sound files of each format, for the tests and as the fuzzers' seeds.
//!
//! The fixtures hold `text()`, and were made by other programs: the `.arc` files by ARC 5.21 (`garbled.arc` with the
//! password `secret`), `text.Z` by `compress -b12`, `dos.img.gz` by mtools, and the one-cylinder `.hfe` and `.scp` by
//! Greaseweazle.

use std::io::{Cursor, Write};

use syracuse_media::adfs::{self, Format};
use syracuse_media::floppy::{Cells, Density, TrackWriter};
use syracuse_media::volume::Volume;
use syracuse_testkit::noise;

use crate::exercise::{HEAD_SIZE, map_place};

pub const ARC: &[u8] = include_bytes!("fixtures/methods.arc");
pub const GARBLED_ARC: &[u8] = include_bytes!("fixtures/garbled.arc");
pub const COMPRESSED: &[u8] = include_bytes!("fixtures/text.Z");
pub const DOS: &[u8] = include_bytes!("fixtures/dos.img.gz");
pub const HFE_V3: &[u8] = include_bytes!("fixtures/v3.hfe.gz");
pub const SCP: &[u8] = include_bytes!("fixtures/flux.scp.gz");

/// What other tools packed into the fixtures. Its alphabet changes half-way, which makes a compressor clear its table,
/// and it has runs and run marks.
pub fn text() -> Vec<u8> {
    gunzip(include_bytes!("fixtures/text.gz"))
}

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn field(text: &str, size: usize) -> Vec<u8> {
    text.chars().map(|c| c as u8).chain(std::iter::repeat(0)).take(size).collect()
}

pub fn disc(format: Format) -> Vec<u8> {
    let mut disc = adfs::format(vec![0; format.size() as usize], format, "Sample").unwrap();
    let path = |text: &str| text.split('.').map(Into::into).collect::<Vec<_>>();
    disc.create_directory(&path("!App")).unwrap();
    disc.save(&path("!App.!Run"), 0xFFFF_EB42, 0x1234, b"Run Code").unwrap();
    disc.save(&path("!App.Code"), 0x8000, 0x8004, &noise(3, 2500)).unwrap();
    disc.save(&path("Empty"), 0, 0, &[]).unwrap();
    disc.into_storage()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut decoder = flate2::write::GzDecoder::new(Vec::new());
    decoder.write_all(bytes).unwrap();
    decoder.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, data) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(data).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn crc16(data: &[u8]) -> u32 {
    crc::Crc::<u16>::new(&crc::CRC_16_ARC).checksum(data).into()
}

/// One member of a Spark archive.
pub fn spark(name: &str, file_type: u32, method: u8, packed: &[u8], data: &[u8]) -> Vec<u8> {
    let details = [&words(&[packed.len() as u32, 0])[..], &words(&[crc16(data)])[..2]].concat();
    let addresses = words(&[data.len() as u32, 0xFFF0_0000 | file_type << 8, 0, 0x13]);
    [&[0x1A, 0x80 | method][..], &field(name, 13), &details, &addresses, packed].concat()
}

pub fn spark_directory(name: &str, members: &[u8]) -> Vec<u8> {
    let contents = [members, &[0x1A, 0x80]].concat();
    spark(name, 0xDDC, 2, &contents, &contents)
}

/// `!App.Stored`, a deleted entry, and `Text`, which is compressed. All are garbled if there is a password.
pub fn arcfs(password: &[u8]) -> Vec<u8> {
    arcfs_holding(password, &text(), COMPRESSED.len() - 3)
}

/// With only the start of the text, and of its codes.
fn arcfs_holding(password: &[u8], text: &[u8], packed_length: usize) -> Vec<u8> {
    let garble = |data: &[u8], skip| -> Vec<u8> {
        let key = password.iter().cycle().skip(skip).chain(std::iter::repeat(&0));
        data.iter().zip(key).map(|(byte, key)| byte ^ key).collect()
    };
    let entry = |method: u8, name, data: &[u8], packed_length: usize, place| {
        let details = crc16(data) << 16 | 12 << 8 | 3;
        [
            vec![method],
            field(name, 11),
            words(&[data.len() as u32, 0xFFFF_FD00, 0, details, packed_length as u32, place]),
        ]
        .concat()
    };
    let table = [
        entry(0x82, "!App", &[], 0, 1 << 31),
        entry(0x82, "Stored", b"stored", 6, 0),
        entry(0, "", &[], 0, 0),
        entry(1, "Deleted", &[], 0, 0),
        entry(0xFF, "Text", text, packed_length, 6),
        entry(0, "", &[], 0, 0),
    ]
    .concat();
    let header = [field("Archive", 8), words(&[table.len() as u32, 96 + table.len() as u32, 40, 100]), vec![0; 72]];
    [header.concat(), table, garble(b"stored", 0), garble(&COMPRESSED[3..][..packed_length], 1)].concat()
}

/// Sector 0 is sound, 1 has a bad CRC, 2 is deleted, and 9 has 128 bytes that are `tail`.
pub fn protected_track(density: Density, tail: u8, is_tail_good: bool) -> Cells {
    let mut writer = TrackWriter::new(density);
    writer.gap(40);
    for (number, is_deleted, is_good) in [(0, false, true), (1, false, false), (2, true, true)] {
        writer.id_field([0, 0, number, 1], true);
        writer.data_field(&noise(number.into(), 256), is_deleted, is_good);
        writer.gap(30);
    }
    writer.id_field([0, 0, 9, 0], true);
    writer.data_field(&[[0x55; 64], [tail; 64]].concat(), false, is_tail_good);
    writer.finish()
}

/// Side 1 of cylinder 0, at each of the densities given.
pub fn apd(densities: &[Density]) -> Vec<u8> {
    let (mut table, mut data) = (vec![0; 166 * 3], Vec::new());
    for &density in densities {
        let cells = protected_track(density, 0, true);
        table[3 + density as usize] = cells.count();
        data.extend(cells.bits());
    }
    [b"APDX0001".to_vec(), words(&table), data].concat()
}

/// Side 1 of cylinder 0: a sound sector, one with a bad CRC at 100 ms, one with a bad ID, and one in single density.
pub fn jfd() -> Vec<u8> {
    let tracks = words(&[u32::MAX, 0]);
    let sectors = words(&[0xFF02_0001, 0, 0x6402_0121, 0, 0xFF02_0211, u32::MAX, 0xFF01_0700, 128, u32::MAX]);
    let offsets = words(&[204, 0, 0x1_0001, 0, 0, 316, 316 + 8, 316 + 8 + sectors.len() as u32, 0, 0, 0]);
    [b"JFDI".to_vec(), offsets, field("Sample", 256), words(&[1, 0, 0]), tracks, sectors, noise(0, 256)].concat()
}

/// The same with a start-up script, and a later change that puts a sector on side 0.
fn changed_jfd() -> Vec<u8> {
    let script = b"Dir ADFS::0.$.Games\nRun ^.!Game\n";
    let mut image = [&jfd()[..], script].concat();
    let end = image.len() as u32;
    image[36..48].copy_from_slice(&words(&[end, end + 4, end + 16]));
    image[312..316].copy_from_slice(&words(&[script.len() as u32]));
    [image, words(&[0, 0xFF02_0001, 0, u32::MAX]), noise(1, 256)].concat()
}

/// Side 0 of cylinder 0, from a drive that runs 3% slow and wavers, with jitter on every reversal.
pub fn scp(revolutions: &[Cells]) -> Vec<u8> {
    scp_of_first(usize::MAX, revolutions)
}

/// With flux for only so many cells of each revolution.
fn scp_of_first(count: usize, revolutions: &[Cells]) -> Vec<u8> {
    let (mut entries, mut samples) = (Vec::new(), Vec::new());
    for cells in revolutions {
        let cell_ticks = 8_240_000.0 / f64::from(cells.count());
        let (start, jitter) = (samples.len(), noise(7, cells.count() as usize));
        let (mut now, mut last) = (0.0, 0);
        for (index, &jitter) in jitter.iter().enumerate() {
            now += cell_ticks * (1.0 + 0.04 * (index as f64 / 3000.0).sin());
            if index < count && cells.bits()[index / 8] << (index % 8) & 0x80 != 0 {
                let time = (now + cell_ticks * (f64::from(jitter) - 128.0) / 800.0) as u32;
                samples.extend(((time - last) as u16).to_be_bytes());
                last = time;
            }
        }
        entries.extend(words(&[
            now as u32,
            (samples.len() - start) as u32 / 2,
            (4 + 12 * revolutions.len() + start) as u32,
        ]));
    }
    let header = [b'S', b'C', b'P', 0, 0x80, revolutions.len() as u8, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0];
    [&header[..], &words(&[0x2B0]), &[0; 167 * 4], b"TRK\0", &entries, &samples].concat()
}

/// Enough of an operating system to be taken for one.
pub fn rom(version: &str, size: usize) -> Vec<u8> {
    let mut rom = noise(5, size);
    let help = format!("UtilityModule\0MOS Utilities\t{version} (01 Jan 1990)\0");
    rom[..4].copy_from_slice(&0xEA00_0040_u32.to_le_bytes());
    rom[0x100..0x100 + help.len()].copy_from_slice(help.as_bytes());
    rom
}

/// A file of one sprite, one row high.
pub fn sprite(name: &str, mode: u32, last_bit: u32, palette: &[u32], image: u32, mask: Option<u32>) -> Vec<u8> {
    let image_at = 44 + 8 * palette.len() as u32;
    let mask_at = image_at + if mask.is_some() { 4 } else { 0 };
    let palette = palette.iter().flat_map(|&colour| [colour; 2]);
    let data = words(&palette.chain([image]).chain(mask).collect::<Vec<_>>());
    let details = words(&[0, 0, 0, last_bit, image_at, mask_at, mode]);
    [words(&[1, 16, 20 + mask_at, mask_at + 4]), field(name, 12), details, data].concat()
}

/// Each member of an ARC file as an archive of its own, cut down to its first bytes so that it is quick to unpack.
fn openings(mut archive: &[u8]) -> Vec<Vec<u8>> {
    let mut openings = Vec::new();
    while let Some((header, rest)) = archive.split_at_checked(29) {
        let (packed, rest) = rest.split_at(u32::from_le_bytes(*header[15..].first_chunk().unwrap()) as usize);
        openings.push(spark("Text", 0xFFF, header[1], &packed[..packed.len().min(300)], &text()[..200]));
        archive = rest;
    }
    openings
}

const SHRUNK: u8 = 1;
const REDUCED: u8 = 5;
const IMPLODED: u8 = 6;
const DEFLATED: u8 = 8;
const ENCRYPTED: u8 = 1;

/// A zip file whose headers give another method and other flags than its data has.
fn zip_claiming(method: u8, flags: u8) -> Vec<u8> {
    let mut archive = zip(&[("a", &text()[..300])]);
    let central = archive.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for flags_at in [6, central + 8] {
        archive[flags_at] = flags;
        archive[flags_at + 2] = method;
    }
    archive
}

/// A disc with several zones: its start, one copy of its map, and the directories and files that follow.
fn head_and_middle(format: Format) -> Vec<u8> {
    let image = disc(format);
    let (map, _) = map_place(&image).unwrap();
    [&image[..HEAD_SIZE], &image[map.end..][..map.len() + 0x2000]].concat()
}

/// The start of one as Arthur's were: a D disc's map and root, a boot block with a defect, and nothing in use.
fn old_map_hard_disc() -> Vec<u8> {
    const SECTORS: u32 = 20_480;
    const FIRST_FREE: u32 = 14;
    let mut head = adfs::format(vec![0; Format::D.size() as usize], Format::D, "Old").unwrap().into_storage();
    head.truncate(HEAD_SIZE);
    for (at, number) in [(0, FIRST_FREE), (0xFC, SECTORS), (0x100, SECTORS - FIRST_FREE - 1)] {
        head[at..at + 3].copy_from_slice(&number.to_le_bytes()[..3]);
    }
    head[0xC00..0xC08].copy_from_slice(&words(&[0x1400, 0x2000_0000]));
    head[0xDC0..0xDD4].copy_from_slice(&words(&[0x04_20_08, 0, 0, 0x400, SECTORS * 256]));
    head
}

/// The starts of two discs 6 MB apart, with ICS's table, Powertec's and Eesox's.
fn partitioned() -> Vec<Vec<u8>> {
    const SECOND: u32 = 6 << 11;
    let heads = disc(Format::Ide { megabytes: 5 })[..HEAD_SIZE].repeat(2);
    let eesox = [field("Eesox", 16), words(&[SECOND, 0, 0, 0])].concat();
    let eesox = eesox.iter().zip(b"Neil Critchell  ".iter().cycle()).map(|(byte, key)| byte ^ key).collect();
    let tables =
        [(0, words(&[0, SECOND, SECOND, SECOND]), b'I'), (8, words(&[SECOND, SECOND]), b'P'), (0xE00, eesox, 0)];
    let with_table =
        |(at, table, kind): (usize, Vec<u8>, u8)| [&heads[..at], &table, &heads[at + table.len()..], &[kind]].concat();
    tables.map(with_table).into()
}

/// Small inputs for each of `exercise::TARGETS`.
pub fn seeds(target: &str) -> Vec<Vec<u8>> {
    let start = |mut bytes: Vec<u8>, length| {
        bytes.truncate(length);
        bytes
    };
    let program = || spark_directory("!App", &spark("Packed", 0xFF8, 3, b"ab\x90\x05\x90\0", b"abbbbb\x90"));
    let hard_disc = || start(disc(Format::St506 { megabytes: 5 }), 0x1200);
    match target {
        "adfs" => [Format::L, Format::D, Format::E, Format::EPlus].map(|format| start(disc(format), 0x3000)).into(),
        "hard_disc" => {
            let formats = [Format::St506 { megabytes: 5 }, Format::Ide { megabytes: 5 }, Format::F, Format::FPlus];
            [&formats.map(head_and_middle)[..], &[old_map_hard_disc(), [vec![0; 512], hard_disc()].concat()]].concat()
        }
        "partitions" => partitioned(),
        "sectors" => [Format::S, Format::E].map(|format| start(disc(format), 0x1400)).into(),
        "dos" => vec![start(gunzip(DOS), 0x3000)],
        "gzip" => vec![gzip(&program()), gzip(&hard_disc()), gzip(&gzip(&jfd()))],
        "zip" => vec![
            zip(&[("!App/!Run,feb", b"Run"), ("Code", b"code"), ("Code.inf", b"Code 8000 8000")]),
            zip(&[("a.arc", &program()), ("b.zip", &zip(&[("c", b"c")]))]),
            zip(&[("disc.adf", &start(disc(Format::E), 0x1000))]),
            zip_claiming(SHRUNK, 0),
            zip_claiming(REDUCED, 0),
            zip_claiming(IMPLODED, 0),
            zip_claiming(DEFLATED, ENCRYPTED),
            syracuse_media::to_zip(&mut adfs::Adfs::open(disc(Format::S)).unwrap()).unwrap(),
        ],
        "spark" => [vec![program()], openings(ARC), openings(GARBLED_ARC)].concat(),
        "arcfs" => [&b""[..], b"secret"].map(|password| arcfs_holding(password, &text()[..600], 300)).into(),
        "hfe" => vec![gunzip(HFE_V3), syracuse_media::to_hfe(&Default::default())],
        "apd" => vec![apd(&[Density::Single, Density::Double])],
        "jfd" => vec![jfd(), changed_jfd()],
        "scp" => {
            let revolutions = [0, 1].map(|tail| protected_track(Density::Single, tail, false));
            vec![scp_of_first(6000, &[protected_track(Density::Double, 0, true)]), scp_of_first(20_000, &revolutions)]
        }
        "rom" => vec![rom("1.20", 0x200), rom("2.00", 0x201), [&rom("3.60", 0x201)[..], b"ArcLibre"].concat()],
        "sprite" => vec![sprite("!app", 12, 7, &[], 0x7B, Some(0x0F)), sprite("!app", 15, 15, &[0; 16], 0x1FF, None)],
        "inf" => vec![
            b"$.Game FF1900 8023 100 LWR/r\r\n".into(),
            b"TAPE \"My%20game\" 1900 8023 3 47 7A21 101500 CRC= 9DD6 TITLE=\"50%25 off\" NEXT Two\nmore".into(),
            b"Host DLR DATETIME=19920430120159".into(),
        ],
        "names" => vec![b"cafe\xCC\x81 %2E,feb".into(), b"nul.txt,8000-a614".into()],
        _ => crate::samples_packed::seeds(target).expect("every target has seeds"),
    }
}
