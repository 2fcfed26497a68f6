//! Damaged sprites and wild arguments, given to DragASprite and `*ToolSprites`.

use fastrand::Rng;
use syracuse_machine::Monitor;

use crate::rig::Player;

const WILD: [i32; 10] = [0, 1, -1, 31, 255, 0x8000, 0x100_0000, 0x4000_0000, i32::MAX, i32::MIN];
const TOOLS: [&str; 10] =
    ["cicon", "uicon", "tbarlcap", "tbarmidt", "tbarmidb", "vwellt", "vwellbcap", "vbarmid", "hbarl", "hblip"];

/// Mostly the usual value.
fn word(rng: &mut Rng, usual: i32) -> String {
    format!("&{:X}", if rng.u8(..10) == 0 { WILD[rng.usize(..WILD.len())] } else { usual })
}

fn words(rng: &mut Rng, usual: &[i32]) -> String {
    usual.iter().map(|&value| word(rng, value)).collect::<Vec<_>>().join(",")
}

/// Fills `area` with one sprite, of any size and mode.
fn poke_sprite(rng: &mut Rng, name: &str) -> String {
    let (last_word, last_line) = (rng.i32(0..8), rng.i32(0..60));
    let plane = 4 * (last_word + 1) * (last_line + 1);
    let mode = [0, 4, 8, 9, 12, 13, 15, 20, 23][rng.usize(..9)];
    let usual = [last_word, last_line, 0, rng.i32(0..32), 44, 44 + plane * rng.i32(0..2), mode];
    let size = 44 + 2 * plane;
    format!("Poke area [&8000,1,16,{},{size},'{name}',{},&F0F1F2FF*{}]", 16 + size, words(rng, &usual), plane / 2)
}

fn desktop() -> Player {
    let mut player = Player::boot(Monitor::Standard, None);
    let block = "200,400,600,800,0,0,-1,&FF000012,<7,2,7,1,3,1,12,0>,0,-1000,1000,0,&3D,&3000,1,0,'Title',0";
    player.play(&format!("A Wimp_CreateWindow 0 [{block}]"), "a=r0");
    player.play("Open a 200 400 600 800 : Move 400 600", "");
    player
}

#[test]
fn any_drag_leaves_the_screen_and_the_module_area_as_they_were() {
    let (mut player, mut rng) = (desktop(), Rng::with_seed(1));
    // Once, so that the Wimp's own blocks are there. A block of a given size goes in the first gap that fits.
    player.play("Wimp_BaseOfSprites", "");
    let look = |player: &mut Player| {
        player.play("Move 400 600", "");
        player.play("OS_Module 6 0 0 200 : Let block r2 : OS_Module 7 0 block", "block-&1800000 screen:0,0,1280,1024")
    };
    let before = look(&mut player);
    for _ in 0..60 {
        let sprite = poke_sprite(&mut rng, "odd");
        let [dragged, bounds] = [[300, 500, 500, 700], [0, 0, 1280, 1024]].map(|usual| words(&mut rng, &usual));
        let start = format!("DragASprite_Start {} area \"odd\" [{dragged}] [{bounds}]", rng.u8(..));
        player.play(&format!("{sprite} : Press Select : {start}"), "");
        player.play(&format!("Move {} {} : Release Select : DragASprite_Stop", rng.u32(..1280), rng.u32(..1024)), "");
        assert_eq!(look(&mut player), before, "{sprite} : {start}");
    }
}

#[test]
fn any_tool_is_drawn_only_within_the_furniture() {
    let (mut player, mut rng) = (desktop(), Rng::with_seed(2));
    // The bars are as deep as the up arrow is large, so the outline is asked for each time.
    let outline = "Poll : Poke buffer [a] : Wimp_GetWindowOutline 0 buffer";
    let elsewhere = "screen:@buffer+12,140,1280,1024 screen:0,@buffer+16,1280,1024 screen:0,140,1280,@buffer+8";
    let work_area = player.play("Poll", "screen:200,400,600,800");
    let mut bare = player.clone();
    bare.play("Wimp_CloseWindow 0 [a] : Poll", "");
    for _ in 0..40 {
        let name = TOOLS[rng.usize(..TOOLS.len())];
        let sprite = poke_sprite(&mut rng, name);
        player.play(&sprite, "");
        assert_eq!(player.play("OS_SpriteOp &10C area \"ADFS::0.$.Tools\"", ""), "");
        player.play("*ToolSprites ADFS::0.$.Tools", "");
        player.play("Wimp_ForceRedraw -1 0 0 1280 1024 : Poll", "");
        let words = player.play(outline, "words:buffer:5").replace('a', "0");
        let before = bare.play(&format!("Poke buffer {words}"), elsewhere);
        assert_eq!(player.play(outline, elsewhere), before, "{sprite}");
        assert_eq!(player.play("", "screen:200,400,600,800"), work_area, "{sprite}");
    }
}
