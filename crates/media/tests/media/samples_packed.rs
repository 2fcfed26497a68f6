//! Sound PackDir, Squash, CFS, tar and 7-Zip files, for the tests and as the fuzzers' seeds.
//!
//! The fixtures were made by GNU tar, `bsdtar`, 7-Zip and the compressors that their names say. Most hold one small
//! application, with a `.inf` file, a long name, links and litter. The password of two is `secret`.

use std::collections::HashMap;

use syracuse_testkit::noise;

use crate::samples::{COMPRESSED, gunzip, text, words};

pub const TAR_BZIP2: &[u8] = include_bytes!("fixtures/app.tar.bz2");
pub const TAR_XZ: &[u8] = include_bytes!("fixtures/app.tar.xz");
pub const TAR_ZSTANDARD: &[u8] = include_bytes!("fixtures/app.tar.zst");
pub const TAR_COMPRESS: &[u8] = include_bytes!("fixtures/app.tar.Z");
pub const PAX_GZIP: &[u8] = include_bytes!("fixtures/pax.tar.gz");
pub const SPARSE_BSD: &[u8] = include_bytes!("fixtures/sparse-bsd.tar.gz");
pub const SPARSE_GNU: &[u8] = include_bytes!("fixtures/sparse-gnu.tar.gz");
pub const SEVEN_ZIP: &[u8] = include_bytes!("fixtures/app.7z");
pub const SEVEN_ZIP_METHODS: &[u8] = include_bytes!("fixtures/methods.7z");
pub const SEVEN_ZIP_SECRET: &[u8] = include_bytes!("fixtures/secret.7z");
/// Its names are encrypted too.
pub const SEVEN_ZIP_HIDDEN: &[u8] = include_bytes!("fixtures/hidden.7z");

/// What the packed files here are stamped with: type &FFD.
pub const LOAD: u32 = 0xFFFF_FD43;
pub const EXEC: u32 = 0x1234_5678;

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    count: usize,
}

impl Bits {
    fn push(&mut self, value: usize, width: u32) {
        for bit in 0..width {
            self.bytes.resize(self.count / 8 + 1, 0);
            self.bytes[self.count / 8] |= ((value >> bit & 1) as u8) << (self.count % 8);
            self.count += 1;
        }
    }
}

/// Takes as much of the data as fills a table of twelve-bit codes. Each code comes with its width.
fn lzw(data: &mut &[u8], first_code: usize) -> Vec<(usize, u32)> {
    let (mut table, mut codes) = (HashMap::new(), Vec::new());
    while !data.is_empty() && first_code + codes.len() < 4095 {
        let mut code = usize::from(data[0]);
        *data = &data[1..];
        while let Some(&longer) = data.first().and_then(|byte| table.get(&(code, *byte))) {
            (code, *data) = (longer, &data[1..]);
        }
        let next_code = first_code + codes.len();
        table.extend(data.first().map(|byte| ((code, *byte), next_code)));
        codes.push((code, (next_code - 1).ilog2().max(8) + 1));
    }
    codes
}

fn zoo(mut data: &[u8]) -> Vec<u8> {
    let (mut bits, mut width) = (Bits::default(), 9);
    while !data.is_empty() {
        bits.push(256, width);
        let codes = lzw(&mut data, 258);
        codes.iter().for_each(|&(code, width)| bits.push(code, width));
        width = (257 + codes.len()).ilog2() + 1;
    }
    bits.push(257, width);
    bits.bytes
}

pub fn packdir(root: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    let details = words(&[LOAD, EXEC, objects.len() as u32, 3]);
    [b"PACK\0\0\0\0\0", root.as_bytes(), b"\0", &details, &objects.concat()].concat()
}

pub fn packdir_directory(name: &str, objects: &[Vec<u8>]) -> Vec<u8> {
    [name.as_bytes(), b"\0", &words(&[LOAD, EXEC, objects.len() as u32, 0x0B, 1]), &objects.concat()].concat()
}

/// A short file is stored.
pub fn packdir_file(name: &str, data: &[u8]) -> Vec<u8> {
    let packed = if data.len() < 16 { data.to_vec() } else { zoo(data) };
    let packed_length = if data.len() < 16 { u32::MAX } else { packed.len() as u32 };
    [name.as_bytes(), b"\0", &words(&[LOAD, EXEC, data.len() as u32, 0x19, 0, packed_length]), &packed].concat()
}

/// Of `text()`.
pub fn squash() -> Vec<u8> {
    [b"SQSH", &words(&[text().len() as u32, LOAD, EXEC, 0])[..], COMPRESSED].concat()
}

pub fn cfs_block(kind: u32, size: usize, data: &[u8]) -> Vec<u8> {
    let mut block = [&words(&[(size as u32) << 8 | kind]), data].concat();
    block.resize(block.len().next_multiple_of(4), 0);
    block
}

pub fn cfs_compressed(mut data: &[u8]) -> Vec<u8> {
    let mut blocks = Vec::new();
    while !data.is_empty() {
        let (codes, mut bits, mut last_width) = (lzw(&mut data, 256), Bits::default(), 9);
        for &(code, width) in &codes {
            bits.push(0, width - std::mem::replace(&mut last_width, width));
            bits.push(code, width);
        }
        blocks.extend(cfs_block(1, codes.len(), &bits.bytes));
    }
    blocks
}

pub fn cfs(length: usize, blocks: &[u8]) -> Vec<u8> {
    [&words(&[length as u32, 0x303, LOAD, EXEC]), blocks].concat()
}

/// Of a member of this kind, whose data is to follow.
pub fn tar_header(name: &str, kind: u8, length: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(tar::EntryType::new(kind));
    header.set_size(length);
    header.set_cksum();
    header.as_bytes().to_vec()
}

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = Vec::new();
    for (name, data) in members {
        archive.extend(tar_header(name, b'0', data.len() as u64));
        archive.extend(*data);
        archive.resize(archive.len().next_multiple_of(512), 0);
    }
    [archive, vec![0; 1024]].concat()
}

/// One stored block, whose files are said to be longer than they are by `excess`.
pub fn seven_zip(members: &[(&str, &[u8])], excess: u64) -> Vec<u8> {
    let number = |value: u64| [&[0xFF][..], &value.to_le_bytes()].concat();
    let data: Vec<u8> = members.iter().flat_map(|member| member.1.to_vec()).collect();
    let sizes: Vec<u64> = members.iter().map(|member| member.1.len() as u64 + excess).collect();
    let checks: Vec<u32> = members.iter().map(|member| crc32fast::hash(member.1)).collect();
    let names = members.iter().flat_map(|member| member.0.encode_utf16().chain([0]));
    let names: Vec<u8> = names.flat_map(u16::to_le_bytes).collect();
    let count = number(members.len() as u64);
    let all_sizes_but_last: Vec<u8> = sizes[..sizes.len() - 1].iter().flat_map(|&size| number(size)).collect();
    let catalogue = [
        [&b"\x01\x04\x06\x00\x01\x09"[..], &number(data.len() as u64), b"\0"].concat(),
        [&b"\x07\x0B\x01\x00\x01\x01\x00\x0C"[..], &number(sizes.iter().sum()), b"\0"].concat(),
        [&b"\x08\x0D"[..], &count, b"\x09", &all_sizes_but_last, b"\x0A\x01", &words(&checks), b"\0\0"].concat(),
        [&b"\x05"[..], &count, b"\x11", &number(names.len() as u64 + 1), b"\0", &names, b"\0\0"].concat(),
    ]
    .concat();
    let start = words(&[data.len() as u32, 0, catalogue.len() as u32, 0, crc32fast::hash(&catalogue)]);
    [&b"7z\xBC\xAF\x27\x1C\0\x04"[..], &words(&[crc32fast::hash(&start)]), &start, &data, &catalogue].concat()
}

/// Small inputs for some of `exercise::TARGETS`.
pub fn seeds(target: &str) -> Option<Vec<Vec<u8>>> {
    let letters = &text()[..3000];
    let short = |mut tar: Vec<u8>| {
        tar.truncate(tar.iter().rposition(|&byte| byte != 0).unwrap_or(0).next_multiple_of(512));
        tar
    };
    Some(match target {
        "packdir" => {
            let inner = packdir_directory("Sub", &[packdir_file("Packed", letters), packdir_file("Empty", b"")]);
            vec![packdir("ADFS::4.$.App", &[inner, packdir_file("Stored", b"stored")])]
        }
        "squash" => vec![[b"SQSH", &words(&[300, LOAD, EXEC, 0])[..], &COMPRESSED[..400]].concat()],
        "cfs" => {
            let blocks = [cfs_block(2, 5, &noise(1, 5)), cfs_block(4, 95, &[]), cfs_compressed(letters)];
            vec![cfs(100 + letters.len(), &blocks.concat())]
        }
        "tar" => [gunzip(PAX_GZIP), gunzip(SPARSE_BSD), gunzip(SPARSE_GNU), tar(&[("a", b"a")])].map(short).into(),
        "7z" => {
            let stored = seven_zip(&[("Code", b"code"), ("Code.inf", b"Code 8000 8000")], 0);
            vec![stored, SEVEN_ZIP.into(), SEVEN_ZIP_METHODS.into()]
        }
        "bzip2" => vec![TAR_BZIP2.into()],
        "xz" => vec![TAR_XZ.into()],
        "zstd" => vec![TAR_ZSTANDARD.into()],
        "compress" => vec![TAR_COMPRESS.into()],
        _ => return None,
    })
}
