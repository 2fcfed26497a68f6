//! Saved states of a busy desktop: sound ones run on exactly, and damaged ones never panic.

use fastrand::Rng;
use syracuse_machine::Monitor;
use syracuse_testkit::Pick;

use crate::rig::Player;

const WINDOW: &str = "Wimp_CreateWindow 0 [200,400,600,800,0,0,-1,&FF000012,<7,2,7,1,3,1,12,0>,0,-1000,1000,0,&3D,&3000,\
    1,0,'Title',1,10,-60,200,-10,&700F13D,\"text\",-1,5] : Show w=r0 : Open w 200 400 600 800";
const MENU: &str = "Let sub ['Sub',<7,2,7,0>,100,44,0,&84,-1,&7000121,\"abc\",-1,4] : \
    Wimp_CreateMenu 0 ['Top',<7,2,7,0>,160,44,0,2,sub,&7000021,'One',&80,w,&7000021,'Two'] 700 800 : Move 890 780";
const USE: [&str; 5] = ["Move 960 780", "Key Delete", "Move 890 710", "Click Select", "Move 250 760 : Click Select"];

fn with_menus_open() -> Player {
    let mut player = Player::boot(Monitor::Standard, None);
    for steps in [WINDOW, "Wimp_SetCaretPosition w 0 0 0 -1 2", MENU] {
        assert!(!player.play(steps, "").contains("error"));
    }
    player
}

#[test]
fn states_saved_in_menus_and_boxes_run_on_exactly() {
    let boxes = [
        "Begin Wimp_ReportError [1,'Oh dear'] 3 0",
        "Key Return",
        "Begin Wimp_StartTask \"Echo Hello\"",
        "Key Space : Poll",
    ];
    let [mut plain, mut restored] = [(); 2].map(|()| with_menus_open());
    for steps in USE.into_iter().chain(boxes) {
        restored.load_state(&restored.saved_state()).unwrap();
        assert_eq!(plain.play(steps, ""), restored.play(steps, ""));
        assert!(plain.saved_state() == restored.saved_state(), "they differ after {steps}");
    }
}

/// Changes one of the numbers in a stretch of CBOR, keeping its length.
fn damage(bytes: &mut [u8], random: &mut Rng) {
    const LARGEST_IN_ONE_BYTE: u8 = 0x17;
    const HALF_WORD_FOLLOWS: u8 = 0x19;
    const WORD_FOLLOWS: u8 = 0x1A;
    loop {
        let at = random.usize(1..bytes.len() - 4);
        let wild = random.pick(&[0, 0x07FF_FFFF, 0x7FFF_FFFF, u32::MAX]).to_be_bytes();
        match bytes[at] {
            ..=LARGEST_IN_ONE_BYTE => bytes[at] = random.u8(..=LARGEST_IN_ONE_BYTE),
            HALF_WORD_FOLLOWS => bytes[at + 1..at + 3].copy_from_slice(&wild[..2]),
            WORD_FOLLOWS => bytes[at + 1..at + 5].copy_from_slice(&wild),
            _ => continue,
        }
        return;
    }
}

#[test]
fn damaged_states_are_refused_or_run_on() {
    let sound = with_menus_open();
    let state = sound.saved_state();
    let find = |field: &[u8]| state.windows(field.len()).position(|bytes| bytes == field).unwrap();
    let wimp = find(b"last_serial")..find(b"error_box");
    let mut loaded = 0;
    for seed in syracuse_testkit::seeds(16) {
        let (mut player, mut state, mut random) = (sound.clone(), state.clone(), Rng::with_seed(seed));
        (0..4).for_each(|_| damage(&mut state[wimp.clone()], &mut random));
        if player.load_state(&state).is_ok() {
            println!("seed {seed}");
            loaded += 1;
            player.play(&USE.join(" : "), "");
        }
    }
    assert!(loaded > 0);
}
