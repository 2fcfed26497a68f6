//! Text and sprite files in the viewer, by mouse and keys.

use syracuse_media::volume::Volume;

use super::user::{Disc, LISTING, OBEY, Rig, SPRITES, SWITCHER, TEXT, User};

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A sprite of four words by 16 lines, all of this byte.
fn sprite(name: &str, mode: u32, palette: &[u32], byte: u8) -> Vec<u8> {
    let palette: Vec<u32> = palette.iter().flat_map(|&colour| [colour; 2]).collect();
    let image = 44 + 4 * palette.len() as u32;
    let name = format!("{name:\0<12}").into_bytes();
    [words(&[image + 256]), name, words(&[3, 15, 0, 31, image, image, mode]), words(&palette), vec![byte; 256]].concat()
}

fn sprite_file(sprites: &[Vec<u8>]) -> Vec<u8> {
    let contents = sprites.concat();
    [words(&[sprites.len() as u32, 16, 16 + contents.len() as u32]), contents].concat()
}

#[test]
fn text_is_wrapped_and_its_control_codes_are_spelt_out() {
    let text = format!("first\r\nsecond\tcolumn\rbell\x07\n{}tail\n", "word ".repeat(20));
    let mut user = User::new(Disc::default().with("Notes", TEXT, text), "Desktop Run Notes");
    let [left, top] = user.sees("first");
    assert_eq!(user.sees("second  column"), [left, top - 32]);
    assert_eq!(user.sees("bell[07]"), [left, top - 64]);
    assert_eq!(user.sees("tail")[1], top - 128);
}

#[test]
fn a_long_text_scrolls_by_keys_on_a_small_machine() {
    let text: String = (1..=100_000).map(|number| format!("Line {number}.\n")).collect();
    let mut user = User::with_memory(1 << 20, Disc::default().with("Long", TEXT, text), "Desktop Run Long");
    let top = user.sees("Line 1.");
    user.press("Down");
    user.sees_no("Line 1.");
    assert_eq!(user.sees("Line 2."), top);
    user.press("PageDown");
    user.sees("Line 30.");
    user.press("Ctrl Down");
    user.sees("Line 100000.");
    user.press("Home");
    assert_eq!(user.sees("Line 1."), top);
}

#[test]
fn one_viewer_shows_every_file_and_ends_with_its_last_window() {
    let disc = Disc::default().with("One", TEXT, "Apples").with("Two", TEXT, "Pears");
    let mut user = User::new(disc.with("Both", OBEY, "WimpTask Run One\nWimpTask Run Two\n"), "Desktop Both");
    user.sees("Pears");
    user.press("Ctrl F2");
    user.click_at(SWITCHER, "Select");
    user.menu_on("Apples");
    user.click_on("Close");
    user.sees_no("Apples");
    user.sees_no("Viewer");
}

#[test]
fn sprites_have_their_names_and_colours_in_any_mode() {
    let file = sprite_file(&[
        sprite("wimp", 12, &[], 0xBB),
        sprite("own", 0, &[0x0000_0000, 0x00CC_0000], 0xFF),
        sprite("deep", 15, &[], 0xFF),
        sprite("later", 0x2816_80B5, &[], 0),
    ]);
    for mode in [12, 27, 15] {
        let start = format!("WimpMode {mode}\nRun Pictures\n");
        let disc = Disc::default().with("Pictures", SPRITES, &file).with("Start", OBEY, start);
        let mut user = User::with_multisync(disc, "Desktop Start");
        user.sees("later (unknown mode)");
        for (name, colour) in [("wimp", 0xDD0000), ("own", 0x00CC00), ("deep", 0xFFFFFF)] {
            let [x, y] = user.sees(name);
            let found: u32 = user.look().colour_at([x + 16, y + 56]);
            // The 256 colours have none that is quite the same.
            let is_near = found.to_be_bytes().iter().zip(u32::to_be_bytes(colour)).all(|(a, b)| a.abs_diff(b) <= 0x11);
            assert!(is_near, "{name} in mode {mode} is {found:06X}");
        }
    }
}

#[test]
fn a_damaged_sprite_file_is_refused() {
    let sound = sprite_file(&[sprite("one", 12, &[], 0), sprite("two", 12, &[], 0)]);
    let mut too_tall = sound.clone();
    too_tall[12 + 300 + 20] = 16;
    for (file, why) in [(&sound[..400], "short"), (&too_tall[..], "cannot"), (&[][..], "start")] {
        let mut user = User::new(Disc::default().with("Bad", SPRITES, file), "Desktop Run Bad");
        user.sees("damaged");
        user.sees(why);
    }
}

#[test]
fn no_damage_to_a_sprite_file_stops_the_desktop() {
    let sound = sprite_file(&[sprite("one", 12, &[0; 16], 0x12), sprite("two", 13, &[], 0x34)]);
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..40 {
        let mut file = sound.clone();
        let word = [0, 12, 12 + 428][random.usize(..3)] + 4 * random.usize(..11);
        let value = [random.u32(..50), random.u32(..), u32::MAX - random.u32(..4)][random.usize(..3)];
        file[word..][..4].copy_from_slice(&value.to_le_bytes());
        let mut user = User::new(Disc::default().with("Bad", SPRITES, file), "Desktop Run Bad");
        user.wait(200);
        let picture = user.look();
        assert!(picture.find("$.Bad").or(picture.find("damaged")).is_some(), "{value:#X} at {word}");
    }
}

#[test]
fn a_file_is_saved_out_by_drag() {
    let catcher = r#"1 DIM b% 256:SYS "Wimp_Initialise",200,&4B534154,"Catcher"
2 !b%=-1:b%!4=0:b%!8=0:b%!12=68:b%!16=68:b%!20=&17003029:$(b%+24)="HERE":SYS "Wimp_CreateIcon",,b%
3 REPEAT SYS "Wimp_Poll",1,b% TO e%:b%!12=b%!8
4 IF e%=18 AND b%!16=1 b%!16=2:$(b%+44)="$.Copy"+CHR$0:!b%=56:SYS "Wimp_SendMessage",17,b%,b%!4
5 UNTIL FALSE
"#;
    let file = sprite_file(&[sprite("one", 12, &[], 0x12)]);
    let disc = Disc::default().with("Pictures", SPRITES, &file).with("Catcher", LISTING, catcher);
    let mut user = User::new(disc.with("Start", OBEY, "WimpTask Catcher\nRun Pictures\n"), "Desktop Start");
    user.menu_on("one");
    let [x, y] = user.follow("Save", "Save as");
    let target = user.sees("HERE");
    user.drag([x + 48, y - 70], target);
    user.sees_no("Save as");
    assert_eq!(user.rig.disc.0.read(&["Copy".into()], 0, 1000).unwrap(), file);
    assert_eq!(user.rig.disc.0.entry(&["Copy".into()]).unwrap().load >> 8 & 0xFFF, SPRITES);
}

#[test]
fn outside_the_desktop_a_text_file_is_typed() {
    assert_eq!(Rig::output_of(Disc::default().with("Notes", TEXT, "Plain\n"), "Run Notes"), "Plain\n");
}

#[test]
fn the_mouse_scrolls_text_and_resizing_wraps_it_afresh() {
    let text: String =
        (1..=200).map(|number| format!("Line {number}: {}end {number};\n", "word ".repeat(10))).collect();
    let mut user = User::new(Disc::default().with("Long", TEXT, text), "Desktop Run Long");
    let [_, top] = user.sees("Line 1:");
    assert_eq!(user.sees("end 1;")[1], top);
    user.click_at([1256, 500], "Select");
    user.sees_no("Line 1:");
    let picture = user.look();
    let first = (2..30).find(|number| picture.find(&format!("Line {number}:")).is_some()).unwrap() + 1;
    // The size icon is in the corner.
    user.drag([1256, 332], [700, 332]);
    user.wait(1000);
    assert_eq!(user.sees(&format!("end {first};"))[1], user.sees(&format!("Line {first}:"))[1] - 32);
}
