//! The look of our own title bars, scroll bars and tools, which no case can take from RISC OS.

use syracuse_machine::Monitor;

use crate::rig::Player;

const WHOLE: &str = "screen:198,356,642,844";

/// One window with all of its furniture: a grey well, an orange slider, and a title that is red or light blue.
fn desktop(mode: u32) -> Player {
    let mut player = Player::boot(Monitor::Multisync, None);
    let block = "200,400,600,800,0,0,-1,&FF000012,<7,11,7,1,3,14,15,0>,0,-1000,1000,0,&3D,&3000,1,0,'Title',0";
    player.play(&format!("A Wimp_CreateWindow 0 [{block}]"), "a=r0");
    player.play(&format!("Mode {mode}"), "");
    player.play("Open a 200 400 600 800 : Poll", "");
    player
}

#[test]
fn the_bars_are_in_the_window_s_colours() {
    let mut player = desktop(12);
    let mut colour_at = |steps: &str, x: i32, y: i32| {
        player.play(&format!("{steps} : Poll"), "");
        player.play("Poll", &format!("pixels:{x},{y},{},{}", x + 2, y + 4))
    };
    assert_eq!(colour_at("Poll", 300, 820), "<11*1>");
    assert_eq!(colour_at("Poll", 620, 500), "<3*1>");
    assert_eq!(colour_at("Poll", 620, 732), "<14*1>");
    assert_eq!(colour_at("Poll", 500, 376), "<3*1>");
    assert_eq!(colour_at("Poll", 260, 376), "<14*1>");
    assert_eq!(colour_at("Wimp_SetCaretPosition a -1 10 -50 40 0", 300, 820), "<15*1>");
}

#[test]
fn a_tool_is_pressed_while_the_button_is_down() {
    let mut player = desktop(12);
    player.play("Answer open off", "");
    let before = player.play("Poll", WHOLE);
    for (x, y) in [(260, 820), (620, 780), (220, 376)] {
        player.play(&format!("Move {x} {y} : Press Select"), "");
        assert_ne!(player.play("Show", WHOLE), before, "{x},{y}");
        player.play("Release Select", "");
        assert_eq!(player.play("Poll", WHOLE), before, "{x},{y}");
    }
}

#[test]
fn furniture_that_is_uncovered_in_parts_joins_up() {
    for mode in [0, 12, 13, 27] {
        let mut player = desktop(mode);
        let before = player.play("Poll", WHOLE);
        for area in ["332 332 428 868", "180 548 700 612", "612 700 660 812", "228 360 252 380"] {
            player.play(&format!("Wimp_ForceRedraw -1 {area} : Poll"), "");
        }
        assert_eq!(player.play("Poll", WHOLE), before, "mode {mode}");
        player.play("Wimp_CloseWindow 0 [a] : Poll", "");
        assert_ne!(player.play("Poll", WHOLE), before, "mode {mode}");
    }
}
