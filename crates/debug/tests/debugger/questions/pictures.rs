use std::io::Cursor;

use super::refusal;
use crate::rig::Rig;

fn decode(file: Vec<u8>) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    (reader.info().size(), bytes)
}

/// The program is caught in a loop, so that the picture stays as it is.
fn still() -> Rig {
    let mut rig = Rig::new();
    rig.script("run 5f\nuntil Loop\nasm Loop B Loop\nrun 2f\nscreenshot @good.png");
    rig
}

#[test]
fn the_screen_is_checked_against_a_png_or_by_its_crc() {
    let mut rig = still();
    assert_eq!(rig.value("screen_crc"), crc32fast::hash(&decode(rig.read("good.png")).1));
    rig.script("assert-screen @good.png\npoke Screen+&10000+320*2 &F0F0F0\nrun 2f");
    let error = rig.attempt("assert-screen @good.png").unwrap_err();
    assert!(
        error.exit_status() == 1 && error.to_string().contains("in 3 of 81920 pixels; the first, at 256,206,"),
        "{error}"
    );
    rig.script("assert-screen @good.png allow 3");
    assert!(rig.attempt("assert-screen @good.png allow 2").is_err());
    assert!(rig.attempt("assert-screen @good.png full").unwrap_err().to_string().contains("is 320 by 256"));
    rig.write("cut.png", &rig.read("good.png")[..200]);
    assert!(refusal(&mut rig, "assert-screen @cut.png").contains("not a sound PNG"));
}

#[test]
fn saved_memory_looks_as_the_screen_does() {
    let mut rig = still();
    rig.script("save-picture shown @shown.png\nassert-screen @shown.png\nsave-picture Screen 320 256 8 @given.png");
    assert_eq!(rig.read("shown.png"), rig.read("given.png"));
    // Colour 1 is grey.
    rig.script("poke Spare &0605\nsave-picture Spare 3 2 1 @bits.png");
    let (size, rgba) = decode(rig.read("bits.png"));
    assert_eq!(
        (size, rgba.chunks(4).map(|pixel| pixel[0]).collect::<Vec<_>>()),
        ((3, 2), vec![0x77, 0, 0x77, 0, 0x77, 0x77])
    );
    assert!(rig.script("save-picture &FF00 256 3 8 @edge.png").starts_with("2 of its rows"));
    for line in ["Spare 8 8 3", "Spare 0 8 8", "Spare 8 99999 8", "&1000000 8 8 8"] {
        refusal(&mut rig, &format!("save-picture {line} @bad.png"));
    }
    assert!(!rig.path("bad.png").exists());
}
