//! The sprites in ROM: programs lay their windows out round them, so their names and sizes are interface.

use std::collections::BTreeMap;

use syracuse_kernel::vdu::Mode;
use syracuse_machine::Monitor;
use syracuse_riscos::charset;

use crate::rig::{Player, acorn_rom};

/// The width and height in OS units, and whether there is a mask.
type Shape = (u32, u32, bool);

fn shape(width: u32, height: u32, has_mask: bool, mode: u32) -> Shape {
    let mode = Mode::standard(mode).unwrap();
    (width << mode.x_eig, height << mode.y_eig, has_mask)
}

fn our_sprites(area_name: &str) -> BTreeMap<String, Shape> {
    let (_, area) = syracuse_desktop::art::areas().into_iter().find(|(name, _)| *name == area_name).unwrap();
    let words: Vec<u32> = area.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let [size, count, mut offset, free] = *words.first_chunk().unwrap();
    let mut sprites = BTreeMap::new();
    for _ in 0..count {
        let [length, _, _, _, last_word, last_line, _, last_bit, image, mask, mode] =
            *words[offset as usize / 4..].first_chunk().unwrap();
        let name = charset::text(&area[offset as usize + 4..][..12]);
        let width = (32 * last_word + last_bit + 1) >> Mode::standard(mode).unwrap().log2_bpp;
        sprites.insert(name.trim_end_matches('\0').into(), shape(width, last_line + 1, mask != image, mode));
        offset += length;
    }
    assert_eq!([size, free, offset], [area.len() as u32; 3]);
    sprites
}

#[test]
fn the_pool_is_the_same_for_either_shape_of_pixel() {
    assert_eq!(our_sprites("wimp_sprites")["file_fff"], (68, 68, false));
    assert_eq!(our_sprites("wimp_sprites"), our_sprites("wimp_sprites_22"));
}

/// A tool includes a line of outline at each side, which is thicker in mode 12.
#[test]
fn the_tools_differ_only_by_their_outlines() {
    let [tall, square] = ["wimp_tools", "wimp_tools_22"].map(our_sprites);
    assert!(tall.keys().eq(square.keys()));
    for tool in ["bicon", "cicon", "ticon", "ticon1", "sicon", "uicon", "dicon", "licon", "ricon"] {
        for name in [tool.to_owned(), format!("p{tool}")] {
            assert_eq!([tall[&name], square[&name]], [(42, 44, false), (42, 42, false)], "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_pool_has_risc_os_s_names_and_sizes() {
    let ours = our_sprites("wimp_sprites");
    let mut player = Player::boot(Monitor::Standard, Some(acorn_rom()));
    player.play("A Wimp_BaseOfSprites : Let pool r0", "");
    let count = numbers(&player.play("OS_SpriteOp &108 pool", "r3"))[0];
    assert!(count > 100);
    for number in 1..=count {
        let name = unquoted(&player.play(&format!("OS_SpriteOp &10D pool area 16 {number}"), "text:area"));
        let [width, height, mask, mode] = numbers(&player.play("OS_SpriteOp &128 pool area", "r3 r4 r5 r6"))[..] else {
            panic!("{name} has no size");
        };
        let is_an_application_s = name.starts_with('!') || name.starts_with("sm!");
        if !is_an_application_s {
            // Programs count on a sprite with no mask to cover whatever was there before.
            let has_mask = mask != 0 && ours.get(&name).is_some_and(|&(.., has_mask)| has_mask);
            assert_eq!(ours.get(&name), Some(&shape(width, height, has_mask, mode)), "{name}");
        }
    }
}

/// From `r3=1 r4=2`.
fn numbers(results: &str) -> Vec<u32> {
    results.split(' ').map(|result| result.split_once('=').unwrap().1.parse().unwrap()).collect()
}

/// From `"name"` or `"\x80"`.
fn unquoted(result: &str) -> String {
    let text = result.trim_matches('"');
    let character = text.strip_prefix("\\x").map(|digits| char::from(u8::from_str_radix(digits, 16).unwrap()));
    character.map_or(text.into(), String::from)
}
