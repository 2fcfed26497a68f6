//! Template and sprite files with seeded damage: every call that uses them must come back.

use fastrand::Rng;
use syracuse_testkit::{Pick, seeds};

use super::{desktop, run, save};
use crate::rig::{Player, cases_folder};

const AWKWARD_WORDS: [u32; 10] = [0, 1, 2, 44, 0xFF, 0x7FFF, 0x100_0000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];

/// What lies between `file` and `end` in one of the cases' sources.
fn file_in(source: &str) -> Vec<u8> {
    let source = std::fs::read_to_string(cases_folder().join(source)).unwrap();
    let program = syracuse_asm::assemble(&source, 0).unwrap();
    let [start, end] = ["file", "end"].map(|label| program.symbol(label).unwrap() as usize);
    program.bytes[start..end].into()
}

/// Spoils a few of the words at these offsets, and sometimes cuts the file short.
fn damaged(random: &mut Rng, file: &[u8], offsets: &[usize]) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..6) {
        let word: &mut [u8; 4] = file[random.pick(offsets)..].first_chunk_mut().unwrap();
        let old = u32::from_le_bytes(*word);
        let choices = [random.pick(&AWKWARD_WORDS), random.u32(..), old ^ 1 << random.u32(..32), random.u32(..64)];
        *word = random.pick(&choices).to_le_bytes();
    }
    if random.u8(..8) == 0 {
        file.truncate(random.usize(..file.len()));
    }
    file
}

/// Says whether the steps all succeeded.
fn survives(player: &mut Player, seed: u64, steps: &str) -> bool {
    let result = player.play(steps, "");
    assert!(!player.is_stuck(), "seed {seed}: {steps}: {result}");
    !result.contains("error")
}

#[test]
fn damaged_templates_never_panic_or_hang() {
    const TEXT_IN_PAGE_ZERO: u64 = 1908;
    let (start, file) = (desktop(None), file_in("icons/templates.s"));
    let offsets: Vec<usize> = (0..file.len() - 4).step_by(4).collect();
    let [mut shown, mut refused] = [0, 0];
    for seed in seeds(60).chain([TEXT_IN_PAGE_ZERO]) {
        let mut player = start.clone();
        save(&mut player, "Damaged", &damaged(&mut Rng::with_seed(seed), &file, &offsets));
        run(&mut player, "Wimp_OpenTemplate 0 \"Damaged\" : Let fonts area+&2000 : Let space area+&2100");
        for (name, place) in [("main", 0x3000), ("s*d", 0x3400), ("s*", 0x3800)] {
            let load = format!("Wimp_LoadTemplate 0 area+{place} space space+256 fonts ['{name}'] 0");
            let show = format!("Wimp_CreateWindow 0 area+{place} : Show w=r0 : Open w 100 200 500 600 : Poll");
            survives(&mut player, seed, &format!("Wimp_LoadTemplate 0 0 0 0 -1 ['{name}'] 0"));
            if survives(&mut player, seed, &format!("{load} : {show}")) {
                shown += 1;
                survives(&mut player, seed, "Wimp_SetCaretPosition w 0 50 0 -1 -1 : Wimp_ProcessKey 49 : Poll");
                survives(&mut player, seed, "Wimp_SetIconState 0 [w,1,&600000,0] : Poll");
            } else {
                refused += 1;
            }
        }
    }
    assert!(shown > refused && refused > 0, "{shown} were shown and {refused} refused");
}

#[test]
fn damaged_sprite_files_never_panic_or_hang() {
    const NAMES: [&str; 8] = ["two", "four_p", "plain", "many", "own", "many_p", "full", "masked"];
    const HEADER_SIZE: usize = 44;
    let (mut start, file) = (desktop(None), file_in("icons/sprites.s"));
    let header_of = |name: &str| {
        let name = format!("{name:\0<12}");
        let start = file.windows(name.len()).position(|bytes| bytes == name.as_bytes()).unwrap() - 4;
        (start..start + HEADER_SIZE).step_by(4)
    };
    let offsets: Vec<usize> = [0, 4, 8].into_iter().chain(NAMES.into_iter().flat_map(header_of)).collect();
    let window = "0,0,0,0,0,0,-1,&80000050,<7,2,7,1,3,1,12,0>,0,0,2000,2000,0,0,1,0,'',0";
    run(&mut start, &format!("Wimp_CreateWindow 0 [{window}] : Show w=r0 : Open w 0 200 1280 1000 0 1000"));
    for (x, name) in (0..).step_by(150).zip(NAMES) {
        let both = format!("&1760011B,\"Text\",\"S{name}\",5");
        run(&mut start, &format!("Wimp_CreateIcon 0 [w,{x},300,{x}+140,400,&1700081A,'{name}']"));
        run(&mut start, &format!("Wimp_CreateIcon 0 [w,{x},500,{x}+140,600,{both}]"));
    }
    let [mut merged, mut refused] = [0, 0];
    for seed in seeds(60) {
        let (mut player, random) = (start.clone(), &mut Rng::with_seed(seed));
        save(&mut player, "Damaged", &damaged(random, &file, &offsets));
        *(if survives(&mut player, seed, "*IconSprites Damaged") { &mut merged } else { &mut refused }) += 1;
        survives(&mut player, seed, "Wimp_ForceRedraw w 0 0 2000 2000 : Poll");
        for name in NAMES {
            survives(&mut player, seed, &format!("Wimp_ReadPixTrans 256 1 \"{name}\" 0 0 0 buffer buffer+16"));
            let reason = random.pick(&[34, 36, 37, 40, 41, 52, 54, 57]);
            survives(&mut player, seed, &format!("Wimp_SpriteOp {reason} 0 \"{name}\" 1 1 0 0 0"));
        }
        survives(&mut player, seed, "*IconSprites Sprites");
    }
    assert!(merged > 0 && refused > 0, "{merged} were merged and {refused} refused");
}
