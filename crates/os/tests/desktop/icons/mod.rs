//! Icons, sprites and templates beyond the written cases: seeded ones, damaged ones and real ones.

mod damaged;
mod random;
mod real_templates;
#[allow(dead_code, reason = "only one of the fonts is wanted here")]
#[path = "../../os/graphics/test_fonts.rs"]
mod test_fonts;

use std::sync::Arc;

use syracuse_machine::Monitor;

use crate::rig::Player;

/// A desktop with our own characters, and our own sprites in the pool and at `sprites`.
fn desktop(acorn_rom: Option<Arc<[u8]>>) -> Player {
    let mut player = Player::boot(Monitor::Multisync, acorn_rom);
    run(&mut player, "Mode 12");
    run(&mut player, "Assemble icons/sprites area : Call define_characters");
    run(&mut player, "OS_File 10 \"Sprites\" &FF9 0 file end : *IconSprites Sprites");
    player
}

/// Takes steps that must not fail.
fn run(player: &mut Player, steps: &str) {
    let result = player.play(steps, "");
    assert!(!result.contains("error") && !player.is_stuck(), "{steps}: {result}");
}

/// Writes a file on the floppy, by way of the second half of `area`.
fn save(player: &mut Player, name: &str, bytes: &[u8]) {
    const HALF_OF_AREA: usize = 0x4000;
    assert!(bytes.len() <= HALF_OF_AREA);
    let list: Vec<String> = bytes.iter().map(u8::to_string).collect();
    let (list, end) = (list.join(","), HALF_OF_AREA + bytes.len());
    run(
        player,
        &format!("Poke area+{HALF_OF_AREA} <{list}> : OS_File 10 \"{name}\" &FFD 0 area+{HALF_OF_AREA} area+{end}"),
    );
}

/// A change of state draws one over the other, with nothing cleared between.
#[test]
fn each_of_our_pairs_of_sprites_covers_the_other() {
    const WINDOW: &str = "0,0,0,0,0,0,-1,&80000050,<7,2,7,1,3,1,12,0>,0,0,2000,2000,0,0,1,0,'',0";
    let start = desktop(None);
    for (mode, names) in [12, 20].into_iter().flat_map(|mode| [(mode, "optoff,opton"), (mode, "radiooff,radioon")]) {
        let mut player = start.clone();
        run(&mut player, &format!("Mode {mode} : Wimp_CreateWindow 0 [{WINDOW}] : Show w=r0"));
        run(&mut player, &format!("Wimp_CreateIcon 0 [w,100,300,300,360,&17000113,\"On\",\"S{names}\",3]"));
        run(&mut player, "Open w 0 200 1280 1000 0 1000 : Poll");
        let mut picture_after = |steps: &str| player.play(steps, "screen:100,300,300,360");
        let mut last = picture_after("");
        for _ in 0..2 {
            let changed = picture_after("Wimp_SetIconState 0 [w,0,&200000,0]");
            assert_ne!(changed, last, "{names} in mode {mode}");
            last = picture_after("Wimp_ForceRedraw w 0 0 2000 2000 : Poll");
            assert_eq!(changed, last, "{names} in mode {mode}");
        }
    }
}
