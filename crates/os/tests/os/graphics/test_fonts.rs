//! Fonts of our own making, in each of RISC OS's formats. Their letters are plain shapes:
//! A is a box, B a triangle, C an oval, D a ring, E a dot with a stroke, F a box with E for an accent, G a triangle that
//! includes D, and H two stems and a bar, with hints.

use std::collections::BTreeMap;

const DESIGN_SIZE: i16 = 1000;
const FONT_BOX: [i16; 4] = [-100, -200, 1100, 1100];
/// Each letter's box and width.
const METRICS: [(u8, [i16; 5]); 9] = [
    (b' ', [0, 0, 0, 0, 333]),
    (b'A', [100, 0, 600, 700, 700]),
    (b'B', [0, -150, 650, 733, 701]),
    (b'C', [50, -100, 650, 800, 702]),
    (b'D', [0, 0, 600, 600, 703]),
    (b'E', [0, 0, 600, 700, 704]),
    (b'F', [100, 0, 800, 850, 805]),
    (b'G', [0, -150, 850, 733, 906]),
    (b'H', [73, 0, 617, 690, 707]),
];

// The kinds of a path's segments, and the flags of its end.
const MOVE: u8 = 1;
const LINE: u8 = 2;
const CURVE: u8 = 3;
const STROKES_FOLLOW: u8 = 4;
const INCLUSIONS_FOLLOW: u8 = 8;
/// A character's flags: an outline with twelve-bit coordinates.
const OUTLINE: u8 = 9;
const WITH_ACCENT: u8 = 0x30;

fn halves(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

fn pairs(values: &[i16]) -> Vec<u8> {
    let pack = |pair: &[i16]| (i32::from(pair[0]) & 0xFFF | i32::from(pair[1]) << 12).to_le_bytes()[..3].to_vec();
    values.chunks(2).flat_map(pack).collect()
}

fn segment(kind: u8, values: &[i16]) -> Vec<u8> {
    [vec![kind], pairs(values)].concat()
}

/// Each corner has an x, a y, and the scaffold line that each is linked to.
fn hinted_polygon(corners: &[[i16; 4]]) -> Vec<u8> {
    let closed = corners.iter().chain(&corners[..1]).enumerate();
    let side = |(index, &[x, y, x_line, y_line]): (usize, &[i16; 4])| {
        segment(if index == 0 { MOVE } else { LINE } | (x_line << 2 | y_line << 5) as u8, &[x, y])
    };
    closed.flat_map(side).collect()
}

fn polygon(values: &[i16]) -> Vec<u8> {
    hinted_polygon(&values.chunks(2).map(|pair| [pair[0], pair[1], 0, 0]).collect::<Vec<_>>())
}

fn square(left: i16, bottom: i16, right: i16, top: i16) -> Vec<u8> {
    polygon(&[left, bottom, right, bottom, right, top, left, top])
}

fn outline(letter: u8) -> Vec<u8> {
    let triangle = polygon(&[0, 0, 650, -150, 300, 733]);
    let paths = match letter {
        b'A' => vec![square(100, 0, 600, 700), vec![0]],
        b'B' => vec![triangle, vec![0]],
        b'C' => {
            let [top, bottom] = [[50, 800, 650, 800, 650, 300], [650, -100, 50, -100, 50, 300]];
            vec![segment(MOVE, &[50, 300]), segment(CURVE, &top), segment(CURVE, &bottom), vec![0]]
        }
        b'D' => vec![square(0, 0, 600, 600), square(150, 150, 450, 450), vec![0]],
        b'E' => {
            let stroke = [segment(MOVE, &[0, 700]), segment(LINE, &[600, 200])].concat();
            vec![square(0, 0, 100, 100), vec![STROKES_FOLLOW], stroke, vec![0]]
        }
        b'F' => return [vec![OUTLINE | WITH_ACCENT, b'A', b'E'], pairs(&[200, 150])].concat(),
        b'G' => vec![triangle, vec![INCLUSIONS_FOLLOW, b'D'], pairs(&[250, 100]), vec![0]],
        _ => {
            let left = [[73, 0, 1, 2], [157, 0, 1, 2], [157, 331, 1, 1], [533, 331, 2, 1], [533, 0, 2, 2]];
            let right = [[617, 0, 2, 2], [617, 690, 2, 3], [533, 690, 2, 3], [533, 372, 2, 1], [157, 372, 1, 1]];
            vec![hinted_polygon(&[&left[..], &right, &[[157, 690, 1, 3], [73, 690, 1, 3]]].concat()), vec![0]]
        }
    };
    let (_, [left, bottom, right, top, _]) = METRICS.into_iter().find(|(known, _)| *known == letter).unwrap();
    [vec![OUTLINE], pairs(&[left, bottom, right - left, top - bottom]), paths.concat()].concat()
}

/// H's two stems, the second linked to the first; its bar; and its bottom and top, which are tangents.
fn scaffold() -> Vec<u8> {
    let line = |position: i16, parent: i16, width: u8| [halves(&[position | parent << 12]), vec![width]].concat();
    let lines = [line(73, 0, 84), line(533, 1, 84), line(331, 0, 41), line(0, 0, 254), line(690, 0, 255)];
    [vec![0, 0, 0, 0b0110, 0b1110], lines.concat()].concat()
}

fn aligned(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

/// A file whose characters are all in its third chunk.
fn chunked(kind: [u8; 2], header: [i16; 5], table: Vec<u8>, characters: BTreeMap<u8, Vec<u8>>) -> Vec<u8> {
    const THIS_CHUNK: u8 = 1 << 2;
    let [bits_per_pixel, version] = kind;
    let mut index = [0; 32];
    let mut data = if version >= 6 && bits_per_pixel == 0 { vec![THIS_CHUNK] } else { Vec::new() };
    for (letter, bytes) in characters {
        index[usize::from(letter % 32)] = 128 + data.len();
        data.extend(bytes);
    }
    let chunk_flags = if version >= 7 { words(&[0x8000_0080]) } else { Vec::new() };
    let chunk = aligned([chunk_flags, words(&index), data].concat());
    let table = aligned([table, b"Test\0Test\0".to_vec()].concat());
    let start = 52 + table.len() + if version >= 8 { 36 } else { 0 };
    let offsets = words(&[[start; 3].to_vec(), [start + chunk.len(); 6].to_vec()].concat());
    let header = [b"FONT".to_vec(), kind.to_vec(), halves(&header)].concat();
    match version {
        8.. => [header, words(&[start - 36, 8, 256, 0, 0, 0, 0, 0, 0]), table, offsets, chunk].concat(),
        _ => [header, offsets, table, chunk].concat(),
    }
}

pub fn outlines(version: u8) -> Vec<u8> {
    let stroke_limit = if version >= 5 { vec![24] } else { Vec::new() };
    let mut index = [0; 256];
    index[usize::from(b'H')] = 512 + stroke_limit.len() as i16;
    index[0] = index[usize::from(b'H')] + scaffold().len() as i16;
    let [left, bottom, width, height] = FONT_BOX;
    let characters = (b'A'..=b'H').map(|letter| (letter, outline(letter))).collect();
    let table = [halves(&index), stroke_limit, scaffold()].concat();
    chunked([0, version], [DESIGN_SIZE, left, bottom, width, height], table, characters)
}

/// It has no y offsets, and kerns AB, AC and BA.
pub fn metrics() -> Vec<u8> {
    const NO_Y_AND_MORE: u8 = 0x0C;
    let mut map = vec![0; 256];
    (1..).zip(METRICS).for_each(|(index, (letter, _))| map[usize::from(letter)] = index);
    let column = |n: usize| halves(&[vec![0], METRICS.map(|(_, values)| values[n]).to_vec()].concat());
    let miscellany = halves(&[-100, -200, 1000, 900, 0, 0, 212, 0x0CEC, 700, 500, -200, 750, 0, 0]);
    let kerns =
        [b"AB".to_vec(), halves(&[-111]), b"C".to_vec(), halves(&[37]), b"\0BA".to_vec(), halves(&[-60]), vec![0, 0]];
    let end = 36 + kerns.concat().len() as i16;
    let header = [format!("{:\r<40}", "Test").into_bytes(), words(&[16, 16]), vec![10, 2, NO_Y_AND_MORE, 0], map];
    [header.concat(), (0..5).flat_map(column).collect(), halves(&[8, 36, end, end]), miscellany, kerns.concat()]
        .concat()
}

/// Six pixels by four, with its box before it.
const SHADED_LETTER: [u8; 16] = [1, 0, 6, 4, 0xFF, 0xFF, 0x8F, 0x0F, 0, 0x01, 0x0F, 0x04, 0, 0x0F, 0, 0xF0];

/// 12 point at 90 by 45 dots an inch.
pub fn old_bitmaps() -> Vec<u8> {
    let mut index = [0; 256];
    index[usize::from(b'A')] = 512;
    let data =
        [words(&[192 * 90, 192 * 45, 90, 45]), vec![1, 0, 6, 4], halves(&index), SHADED_LETTER.to_vec()].concat();
    [vec![12, 4, 90, 45], words(&[0, 20, data.len(), 0]), data].concat()
}

/// The same size. With one bit for a pixel, A is plain and B is packed into runs, with a row that repeats.
pub fn bitmaps(bits_per_pixel: u8) -> Vec<u8> {
    let characters = match bits_per_pixel {
        4 => vec![(b'A', [&[0], &SHADED_LETTER[..]].concat())],
        _ => vec![
            (b'A', vec![0x02, 1, 0, 6, 4, 0x7F, 0x58, 0x86]),
            (b'B', vec![0x86, 0, 0xFF, 7, 6, 0x49, 0x2E, 0x25, 0x76]),
        ],
    };
    chunked([bits_per_pixel, 4], [0, 0, -1, 7, 6], halves(&[10, 192, 90, 192, 45]), characters.into_iter().collect())
}

fn encoding(comment: &str, names: &str) -> Vec<u8> {
    format!("%{comment}\n{}{names}\n{}", "/.notdef\n".repeat(65), "/.notdef\n".repeat(188)).into_bytes()
}

pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = vec![
        ("Test.Outlines", outlines(6)),
        ("Test.V4.Outlines", outlines(4)),
        ("Test.V5.Outlines", outlines(5)),
        ("Test.V7.Outlines", outlines(7)),
        ("Test.V8.Outlines", outlines(8)),
        ("Leaning.Outlines", b"Test\\M 65536 0 30000 65536 0 0\n".to_vec()),
        ("Old.x90y45", old_bitmaps()),
        ("Bits.f240x120", bitmaps(4)),
        ("Bits.b240x120", bitmaps(1)),
        ("Based.Outlines0", outlines(8)),
        ("Based.IntMetric0", metrics()),
        ("Own.Outlines7", outlines(8)),
        ("Own.IntMetric7", metrics()),
        ("Encodings./Base7", encoding(" A test", "/C /A /B")),
        ("Encodings.Mixed", encoding("%RISCOS_BasedOn 7", "/B /C /A")),
    ];
    let names = [
        "Test.IntMetrics",
        "Test.V4.IntMetrics",
        "Test.V5.IntMetrics",
        "Test.V7.IntMetrics",
        "Test.V8.IntMetrics",
        "Leaning.IntMetrics",
        "Old.IntMetrics",
        "Bits.IntMetrics",
    ];
    files.extend(names.map(|name| (name, metrics())));
    files
}
