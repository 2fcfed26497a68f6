//! Seeded nonsense for fonts, Draw and ColourTrans: each call must come back, with a result or an error.

use fastrand::Rng;

use super::{AREA, boot, run, save, test_fonts};
use crate::conformance::script::Player;
use crate::conformance::system::NEVER_RETURNED;

const ANY: &str = "0..&FFFFFFFF";

/// `SYRACUSE_SEEDS` makes a longer run.
fn rounds(usual: u64) -> u64 {
    std::env::var("SYRACUSE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Whether the calls succeeded.
fn survives(player: &mut Player, calls: &str) -> bool {
    let result = player.play(calls, "done=r0");
    assert!(!result.starts_with(NEVER_RETURNED), "{calls}: {result}");
    !result.starts_with("error")
}

/// Of any size, but mostly small.
fn number(random: &mut Rng) -> i32 {
    match random.u8(..20) {
        0 => *random.choice(&[i32::MIN, i32::MAX, -1, 0]).unwrap(),
        1..4 => random.i32(..) >> random.u8(..32),
        _ => random.i32(-40_000..300_000),
    }
}

fn block(random: &mut Rng, count: usize) -> String {
    format!("[{}]", (0..count).map(|_| number(random).to_string()).collect::<Vec<_>>().join(","))
}

#[test]
fn random_damage_to_font_files() {
    let files = [
        ("Outlines", test_fonts::outlines(4)),
        ("Outlines", test_fonts::outlines(8)),
        ("IntMetrics", test_fonts::metrics()),
        ("x90y45", test_fonts::old_bitmaps()),
        ("f240x120", test_fonts::bitmaps(4)),
        ("b240x120", test_fonts::bitmaps(1)),
    ];
    let mut player = Player::new(boot(None));
    run(&mut player, "MODE 12");
    let system = player.system;
    let mut painted = 0;
    for seed in 0..rounds(90) {
        let (mut random, mut player) = (Rng::with_seed(seed), Player::new(system.clone()));
        let (leaf, mut bytes) = files[seed as usize % files.len()].clone();
        // Most of a file is tables of zeros, in which damage changes little.
        let used: Vec<usize> = (0..bytes.len()).filter(|&index| bytes[index] != 0).collect();
        for _ in 0..random.usize(1..8) {
            bytes[*random.choice(&used).unwrap()] = random.u8(..);
        }
        bytes.truncate(random.usize(..8 * bytes.len()));
        save(&mut player, &format!("Leaning.{leaf}"), &bytes);
        for (size, offset) in [(192, 6), (192, 0), (150, 6), (random.u32(1..9000), 6)] {
            let calls = format!(
                "Font_FindFont 0 \"Leaning\" {size} {size} : Font_SetFontColours 0 0 1 {offset} : \
                 Font_Paint 0 \"ABCDEFGH\" &210 40 400 : Font_ReadInfo 1 : Font_CharBBox 1 65..72 16 : \
                 Font_ReadFontMetrics 1 area area area area area"
            );
            painted += u64::from(survives(&mut player, &calls));
        }
    }
    assert!(painted > rounds(90), "only {painted} got as far as painting");
}

#[test]
fn random_strings() {
    let mut player = Player::new(boot(None));
    run(&mut player, "MODE 12");
    let mut painted = 0;
    for seed in 0..rounds(150) {
        let mut random = Rng::with_seed(seed);
        let mut string = Vec::new();
        for _ in 0..random.usize(..8) {
            let (code, parameters) = *random
                .choice(&[
                    (9, 3),
                    (11, 3),
                    (17, 1),
                    (19, 7),
                    (25, 2),
                    (28, 24),
                    (b'A', 0),
                    (b' ', 0),
                    (b'H', 0),
                    (200, 0),
                ])
                .unwrap();
            string.push(code);
            if code == 28 {
                string.resize(string.len().next_multiple_of(4), 0);
                string.extend((0..6).flat_map(|_| number(&mut random).to_le_bytes()));
            } else {
                string.extend((0..parameters).map(|_| random.u8(..)));
            }
        }
        string.push(if seed % 10 == 0 { random.u8(..) } else { 0 });
        player.system.write(AREA, &string);
        let name = random.choice(["Test", "Old", "Trinity.Bold.Italic"]).unwrap();
        let [width, height, dpi] = [(); 3].map(|()| random.u32(1..1 << 20) >> random.u8(6..14));
        survives(&mut player, &format!("Font_FindFont 0 \"{name}\" {width} {height} {dpi} 0 : Font_LoseFont 1..9"));
        survives(&mut player, "ColourTrans_SetFontColours 0 0 -256 14 : Font_SetFontColours 0 0 1 0..1");

        let [x, y] = [(); 2].map(|()| number(&mut random));
        let (box_and_gaps, matrix) = (block(&mut random, 9), block(&mut random, 6));
        let parameters = format!("{x} {y} {box_and_gaps} {matrix} 0..40");
        painted += u64::from(survives(&mut player, &format!("Font_Paint 0 area 0..&7FF {parameters}")));
        let scan_flags = random.u32(..) & 0x1E_07E0;
        survives(&mut player, &format!("Font_ScanString 0 area {scan_flags} {parameters}"));
        survives(
            &mut player,
            &format!("Font_Caret {ANY} {x} {ANY} {y} {x} : Font_ReadInfo 1..4 : Font_CharBBox 1..4 65 16"),
        );
        if seed % 8 == 0 {
            survives(&mut player, "ColourTrans_SetFontColours 0 0 -256 14 : Font_SwitchOutputToBuffer 3 8");
            survives(&mut player, &format!("Font_Paint 0 area 0..&7FF {parameters}"));
            run(&mut player, &format!("Font_SwitchOutputToBuffer 0 0 : Font_SetScaleFactor 0 {x} {y}"));
        } else if seed % 8 == 1 {
            run(&mut player, "Font_SetScaleFactor 0 400 400");
        }
    }
    assert!(painted > rounds(150) / 4, "only {painted} were painted");
}

#[test]
fn random_paths() {
    let mut player = Player::new(boot(None));
    run(&mut player, "MODE 9 : VDU 24,0;0;400;400;");
    let mut drawn = 0;
    for seed in 0..rounds(120) {
        let mut random = Rng::with_seed(seed);
        let mut path = vec![2, number(&mut random), number(&mut random)];
        for _ in 0..random.usize(..6) {
            let (code, count) = *random.choice(&[(2, 2), (3, 2), (6, 6), (7, 2), (8, 2), (8, 2), (8, 2)]).unwrap();
            path.push(code);
            path.extend((0..count).map(|_| number(&mut random)));
        }
        path.extend([random.i32(4..6), 0]);
        player.system.write(AREA, &path.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
        let [matrix, dashes] = [block(&mut random, 6), format!("[{ANY},0..3,900..9000,{ANY},0..9000]")]
            .map(|block| if random.bool() { block } else { "0".into() });
        let caps = format!("[{},{ANY},{ANY},{ANY}]", random.u32(..) & 0x03_0300 | random.u32(..3));
        let rest = format!("{matrix} 0..4000 {} {caps} {dashes}", number(&mut random));
        drawn += u64::from(survives(&mut player, &format!("Draw_Stroke area 16..63 {rest}")));
        drawn += u64::from(survives(&mut player, &format!("Draw_Fill area 0..63 {rest}")));
        survives(&mut player, &format!("Draw_ProcessPath area {} {rest} 0..3", random.u32(..) & 0x7800_003F));
    }
    assert!(drawn > rounds(120), "only {drawn} were drawn");
    // A path that goes round for ever.
    assert!(!survives(&mut player, "Poke area [1,area] : Draw_Fill area"));
}

#[test]
fn random_colour_calls() {
    let mut player = Player::new(boot(None));
    let lines = [
        format!("ColourTrans_ConvertRGBToCIE {ANY} {ANY} {ANY} : ColourTrans_ConvertCIEToRGB {ANY} {ANY} {ANY}"),
        format!("ColourTrans_ConvertRGBToHSV {ANY} {ANY} {ANY} : ColourTrans_ConvertHSVToRGB {ANY} {ANY} {ANY}"),
        format!(
            "ColourTrans_ConvertRGBToCMYK {ANY} {ANY} {ANY} : ColourTrans_ConvertCMYKToRGB {ANY} {ANY} {ANY} {ANY}"
        ),
        format!(
            "MODE 0..15 : ColourTrans_SetGCOL {ANY} 0 0 {ANY} {ANY} : ColourTrans_SetFontColours 0 {ANY} {ANY} {ANY}"
        ),
        format!("MODE 12..13 : Font_SetPalette 0 0..20 0..20 -15..15 {ANY} {ANY} : Font_ReadColourTable 0 buffer"),
        format!("ColourTrans_ConvertDeviceColour 0 {ANY} 0 [2,3,2,0,-1,0,{ANY},-1,0,-1]"),
    ];
    for line in lines {
        assert!((0..rounds(30)).filter(|_| survives(&mut player, &line)).count() > 0, "{line}");
    }
}
