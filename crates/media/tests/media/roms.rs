//! ROM images and sets.

use syracuse_media::{Error, Media};
use syracuse_media::{open_rom, rom_from_parts};
use syracuse_testkit::noise;

use crate::open;
use crate::samples::{self, gzip, zip};

pub fn chips(whole: &[u8], width: usize) -> Vec<Vec<u8>> {
    let chip = |index: usize| whole.chunks(4).flat_map(|word| &word[index * width..][..width]).copied().collect();
    (0..4 / width).map(chip).collect()
}

pub fn unnamed(parts: impl IntoIterator<Item = Vec<u8>>) -> Vec<(String, Vec<u8>)> {
    parts.into_iter().map(|part| (String::new(), part)).collect()
}

#[test]
fn chips_in_any_order_make_the_whole_even_if_doubled() {
    let whole = samples::rom("2.00", 512 << 10);
    for (width, order) in [(1, &[2, 0, 3, 1][..]), (1, &[3, 2, 1, 0]), (2, &[1, 0]), (4, &[0])] {
        for copies in [1, 2] {
            let chips = chips(&whole, width);
            let parts = order.iter().map(|&index| chips[index].repeat(copies)).chain([vec![0; 256]]);
            let rom = rom_from_parts(unnamed(parts)).unwrap();
            assert!(rom.bytes[..] == whole && rom.version == Some(200) && !rom.known);
        }
    }
}

#[test]
fn a_rom_is_told_inside_a_zip_or_gzip() {
    let whole = samples::rom("1.20", 256 << 10);
    let [a, b, c, d] = &chips(&whole, 1)[..] else { unreachable!() };
    for bytes in [gzip(&whole), zip(&[("w", d), ("x", b), ("cmos.bin", &[0; 256]), ("y", a), ("z", c)])] {
        let Ok(Media::Rom(rom)) = open(&bytes) else { panic!("not a ROM") };
        assert!(rom.bytes[..] == whole && rom.name.starts_with("Arthur 1.20"));
        assert_eq!(rom.models(), ["a310", "a305", "a440"]);
        assert_eq!(rom_from_parts(unnamed([bytes])).unwrap().crc32, rom.crc32);
    }
}

#[test]
fn an_unknown_image_needs_only_a_plausible_size() {
    let image = noise(1, 512 << 10);
    for bytes in [gzip(&image), zip(&[("own.rom", &image)]), image.clone()] {
        let rom = open_rom("own", bytes).unwrap();
        assert!(rom.bytes[..] == image && rom.version.is_none());
    }
}

#[test]
fn wrong_files_are_refused() {
    let refusal = |bytes| open_rom("a", bytes).unwrap_err().to_string();
    assert_eq!(open_rom("a", Vec::new()).err(), Some(Error::Empty));
    assert!(refusal(noise(1, 1000)).contains("not a ROM"));
    assert!(refusal(samples::rom("3.10", 1 << 20)).contains("cut short"));
    assert!(refusal(samples::rom("2.00", 300_000)).contains("cut short"));
    assert!(refusal(samples::rom("3.70", 4 << 20)).contains("Risc PC"));
    assert!(refusal(samples::disc(syracuse_media::adfs::Format::E)).contains("a disc image"));
    let three = chips(&samples::rom("2.00", 512 << 10), 1).split_off(1);
    assert!(rom_from_parts(unnamed(three)).unwrap_err().to_string().contains("four chips"));
}

/// No real image is at hand: this has the name, and a kernel that states a Risc PC's version.
fn arclibre(size: usize) -> Vec<u8> {
    let mut image = samples::rom("3.60", size);
    image[0x5_0000..][..8].copy_from_slice(b"ArcLibre");
    image
}

#[test]
fn arclibre_is_recognised_in_both_sizes_however_it_is_packed() {
    for (size, first_model, models) in [(2 << 20, "a3000", 11), (4 << 20, "a5000", 5)] {
        let image = arclibre(size);
        let opened = [image.clone(), gzip(&image), zip(&[("rom", &image)]), image.repeat(2)].map(|bytes| {
            let Ok(Media::Rom(rom)) = open(&bytes) else { panic!("not a ROM") };
            rom
        });
        for rom in opened.into_iter().chain([1, 2].map(|width| rom_from_parts(unnamed(chips(&image, width))).unwrap()))
        {
            assert!(rom.bytes[..] == image && rom.name.starts_with("ArcLibre") && rom.is_recognised());
            assert_eq!((rom.version, rom.models()[0], rom.models().len()), (Some(311), first_model, models));
        }
    }
}

#[test]
fn arclibre_keeps_its_blank_space_and_is_never_taken_for_a_risc_pcs_rom() {
    let half_full = [arclibre(2 << 20), vec![0xFF; 2 << 20]].concat();
    assert_eq!(open_rom("a", half_full.clone()).unwrap().bytes.len(), 4 << 20);
    assert_eq!(rom_from_parts(unnamed([half_full, arclibre(2 << 20)])).unwrap().bytes.len(), 2 << 20);
    for size in [1 << 20, 3_000_000] {
        assert!(open_rom("a", arclibre(size)).unwrap_err().to_string().contains("cut short"));
    }
}

#[test]
fn a_program_that_mentions_arclibre_is_not_taken_for_it() {
    let mut program = [&[0, 0, 0xA0, 0xE1][..], b"Needs ArcLibre"].concat();
    program.resize(64 << 10, 0);
    assert!(matches!(open(&zip(&[("tool", &program), ("notes", b"text")])), Ok(Media::Files(_))));
    let beside = rom_from_parts(unnamed([program, samples::rom("3.11", 2 << 20)])).unwrap();
    assert!(beside.name.starts_with("RISC OS 3.11"));
}
