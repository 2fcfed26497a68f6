//! Screens of seeded icons, which are then clicked and typed in, must look and behave as on RISC OS 3.10.

use std::sync::Arc;

use fastrand::Rng;
use sha2::{Digest, Sha256};
use syracuse_testkit::{Pick, seeds};

use super::{desktop, run, save, test_fonts};
use crate::rig::{Player, acorn_rom};

/// For the first seeds, a hash of all that RISC OS 3.10 gives.
const RECORDED: [&str; MODES.len()] = [
    "e2c31da1", "2e20f2f0", "8e9aadb7", "2e56ef16", "bcff34d0", "5fba4192", "a2926cee", "1330efdc", "34db7112",
    "245e736c",
];

const MODES: [u32; 10] = [12, 20, 15, 0, 8, 9, 18, 21, 12, 13];
const SPRITES: [&str; 12] =
    ["two", "four", "plain", "many", "two_p", "four_p", "own", "many_p", "full", "masked", "square", "wide"];
const KEYS: [&str; 12] = [
    "A",
    "Shift D",
    "Space",
    "Left",
    "Right",
    "Shift Left",
    "Shift Right",
    "Ctrl Right",
    "Delete",
    "Copy",
    "Shift Copy",
    "Up",
];
const COLUMNS: i32 = 4;
const ROWS: i32 = 4;
const CELL: [i32; 2] = [320, 200];
/// Of the window, clear of the icon bar.
const BOTTOM: i32 = 200;

// An icon's flags.
const TEXT: u32 = 1;
const SPRITE: u32 = 2;
const BORDER: u32 = 1 << 2;
const FILLED: u32 = 1 << 5;
const OUTLINE_FONT: u32 = 1 << 6;
const INDIRECTED: u32 = 1 << 8;
const WRITABLE: u32 = 15 << 12;
/// The border, the alignment, the filling and the colours.
const ANY_HOW: u32 = 0xFF00_023C;
/// Half size, selected and shaded.
const SOMETIMES: [u32; 3] = [1 << 11, 1 << 21, 1 << 22];

/// Of letters that the two font managers paint alike, at the sizes used.
fn text(random: &mut Rng, longest: usize) -> String {
    (0..random.usize(..=longest)).map(|_| random.pick(&['A', 'A', 'D', 'E', ' '])).collect()
}

fn validation(random: &mut Rng, flags: u32, is_writable: bool) -> String {
    let second_sprite = if random.bool() { format!(",{}", random.pick(&SPRITES)) } else { String::new() };
    let highlight = if random.bool() { format!(",{}", random.u8(..16)) } else { String::new() };
    let may_wrap = !is_writable && flags & (SPRITE | OUTLINE_FONT) == 0;
    // On RISC OS a button's highlight overwrites an outline font's handle.
    let borders: &[u8] = if flags & OUTLINE_FONT != 0 { &[0, 1, 2, 3, 4, 7] } else { &[0, 1, 2, 3, 4, 5, 6, 7] };
    let mut commands = vec![format!("S{}{second_sprite}", random.pick(&SPRITES))];
    commands.extend(random.bool().then(|| format!("R{}{highlight}", random.pick(borders))));
    commands.extend(random.bool().then(|| format!("F{:02X}", random.u8(..))));
    // In an outline font, RISC OS places hidden text by the width of what is hidden.
    commands.extend((random.u8(..6) == 0 && flags & OUTLINE_FONT == 0).then(|| "DD".into()));
    commands.extend((random.u8(..6) == 0 && may_wrap).then(|| "L".into()));
    commands.extend(is_writable.then(|| random.pick(&["Kn", "Kd", "A~D", "Aa-c "]).into()));
    random.shuffle(&mut commands);
    commands.join(";")
}

/// The steps that make an icon in a cell.
fn icon(random: &mut Rng, [left, bottom]: [i32; 2], is_writable: bool) -> String {
    let (x, y) = (left + random.i32(76..92), bottom + random.i32(40..56));
    // On RISC OS, editing leaves scraps along edges that are not those of pixels.
    let grid = if is_writable { !3 } else { !0 };
    let edges = [x, y, x + random.i32(40..150), y + random.i32(40..110)];
    let bounds = edges.map(|edge| (edge & grid).to_string()).join(",");
    let mut flags = random.u32(..) & ANY_HOW;
    if is_writable {
        flags |= TEXT | INDIRECTED | BORDER | FILLED | WRITABLE;
    } else {
        flags |= random.pick(&[0, TEXT, TEXT, SPRITE, TEXT | SPRITE, TEXT | SPRITE]);
        flags |= random.pick(&[0, INDIRECTED, INDIRECTED, INDIRECTED]);
        flags |= SOMETIMES.iter().filter(|_| random.u8(..4) == 0).sum::<u32>();
    }
    if flags & TEXT != 0 && random.u8(..3) == 0 {
        flags |= OUTLINE_FONT;
    }
    let data = match flags & (TEXT | SPRITE | INDIRECTED) {
        kind if kind & INDIRECTED == 0 && kind & SPRITE != 0 => format!("'{}'", random.pick(&SPRITES)),
        kind if kind & INDIRECTED == 0 => format!("'{}'", text(random, 8)),
        kind if kind & TEXT == 0 => format!("\"{}\",1,12", random.pick(&SPRITES)),
        _ => format!("['{}',0,0],\"{}\",16", text(random, 11), validation(random, flags, is_writable)),
    };
    let font = if flags & OUTLINE_FONT != 0 { " : Poke buffer+23 <font>" } else { "" };
    format!("Poke buffer [w,{bounds},&{flags:X},{data}]{font} : Wimp_CreateIcon 0 buffer")
}

/// Steps, each with its looks.
fn script(seed: u64) -> Vec<(String, String)> {
    let random = &mut Rng::with_seed(seed);
    let (mode, size) = (MODES[seed as usize % MODES.len()], random.pick(&[256, 288, 320]));
    let window = format!("0,0,0,0,0,0,-1,&80000050,<7,2,7,{},3,1,12,0>,0,0,2000,2000,0,0,1,0,'',0", random.u8(..16));
    let start = [
        format!("Mode {mode} : Call define_characters : Font_FindFont 0 \"Test\" {size} {size} 0 0 : Let font r0"),
        format!("Wimp_CreateWindow 0 [{window}] : Show w=r0 : Open w 0 {BOTTOM} 1280 1000 0 1000 : Poll"),
    ];
    let mut lines: Vec<(String, String)> = start.map(|steps| (steps, String::new())).into();
    for handle in 0..COLUMNS * ROWS {
        let [x, y] = [handle % COLUMNS * CELL[0], BOTTOM + handle / COLUMNS * CELL[1]];
        let (cell, is_writable) = (format!("{x} {y} {} {}", x + CELL[0], y + CELL[1]), handle % 8 == 7);
        let picture = format!("screen:{}", cell.replace(' ', ","));
        let (create, redraw) = (icon(random, [x, y], is_writable), format!("Wimp_ForceRedraw w {cell} : Poll"));
        let has_font = create.contains("<font>");
        lines.push((format!("{create} : {redraw}"), picture.clone()));
        if is_writable {
            let click = format!("Move {} {} : Click Select", x + 4 * random.i32(24..29), y + 64);
            let keys = (0..6).map(|_| format!("Key {}", random.pick(&KEYS)));
            // Until a redraw, RISC OS leaves off any of the font manager's caret that lies over the border.
            let looks = if has_font { "caret".into() } else { format!("caret {picture}") };
            lines.extend([click].into_iter().chain(keys).map(|steps| (steps, looks.clone())));
            lines.push((redraw, picture));
        }
    }
    lines
}

fn desktop_with_font(acorn_rom: Option<Arc<[u8]>>) -> Player {
    let mut player = desktop(acorn_rom);
    run(&mut player, "OS_File 8 \"Test\" : *Set Font$Path ADFS::0.$.");
    save(&mut player, "Test.Outlines", &test_fonts::outlines(6));
    save(&mut player, "Test.IntMetrics", &test_fonts::metrics());
    player
}

fn results(start: &Player, seed: u64) -> Vec<String> {
    let mut player = start.clone();
    script(seed).iter().map(|(steps, looks)| player.play(steps, looks)).collect()
}

fn hash(results: &[String]) -> String {
    Sha256::digest(results.join("\n"))[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn hashes(start: &Player) -> Vec<String> {
    (0..MODES.len() as u64).map(|seed| hash(&results(start, seed))).collect()
}

#[test]
fn random_icons_give_the_recorded_results() {
    assert_eq!(hashes(&desktop_with_font(None)), RECORDED, "the test that needs the corpus will say where");
}

#[test]
#[ignore = "needs the corpus"]
fn random_icons_are_the_same_on_risc_os() {
    let [theirs, ours] = [Some(acorn_rom()), None].map(desktop_with_font);
    let mut differences = Vec::new();
    for seed in seeds(20) {
        let pairs = results(&theirs, seed).into_iter().zip(results(&ours, seed));
        let differing = script(seed).into_iter().zip(pairs).filter(|(_, (wanted, found))| wanted != found);
        let describe =
            |((steps, _), (wanted, found))| format!("seed {seed}: {steps}\n  wants {wanted}\n  gave  {found}");
        differences.extend(differing.map(describe));
    }
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
    assert_eq!(hashes(&theirs), RECORDED);
}
