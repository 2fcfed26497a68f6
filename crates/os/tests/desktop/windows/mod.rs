//! Seeded random sequences of opening, moving, scrolling and clicking, which must go the same way on both systems.
//!
//! `digests.txt` has a hash of all that RISC OS 3.10 gives for each of the first seeds. With `SYRACUSE_RECORD` set, the
//! test on Acorn's ROM writes it again. `SYRACUSE_SEEDS` sets the length of the test that runs both systems.

mod sequence;

use std::fmt::Write;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use syracuse_machine::Monitor;

use crate::rig::{Player, acorn_rom};

const RECORDED_SEEDS: u64 = 24;
/// Those of the first thousand seeds that go otherwise on RISC OS, and why.
const KNOWN_TO_DIFFER: [(&[u64], &str); 4] = [
    (&[115, 415, 548], "a slider that has overrun its track starts a pixel away"),
    (&[622, 686, 739, 790], "a button is released left of the screen, and RISC OS then reads the wrong height"),
    (&[895], "a window with no width is asked to redraw as it scrolls"),
    (&[900], "the same rectangles come in another order"),
];
const DIGESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/desktop/windows/digests.txt");

/// A desktop that its own tasks have left, since their icons differ between the systems.
fn bare_desktop(acorn_rom: Option<Arc<[u8]>>) -> Player {
    let mut player = Player::boot(Monitor::Multisync, acorn_rom);
    player.play("A Mask 1 : B Wimp_SendMessage 17 [20,0,0,0,0] 0 : Poll", "");
    // RISC OS has no icon bar while there are no icons.
    player.play("Wimp_CreateIcon 0 [-1,0,0,0,0,0,'']", "");
    player
}

/// Each line with its result. What is on the screen at the end must be what a fresh redraw puts there.
fn transcript(desktop: &Player, seed: u64) -> Vec<String> {
    const WHOLE_SCREEN: &str = "screen:0,0,4000,4000";
    let mut player = desktop.clone();
    let play = |(steps, looks): (String, String)| format!("{steps} | {looks} => {}", player.play(&steps, &looks));
    let mut lines: Vec<String> = sequence::lines(seed).into_iter().map(play).collect();
    let before = player.play("", WHOLE_SCREEN);
    player.play("Wimp_ForceRedraw -1 0 0 4000 4000 : Poll", "");
    lines.push(format!("The screen is right: {}", before == player.play("", WHOLE_SCREEN)));
    lines
}

fn digests(desktop: &Player) -> String {
    (0..RECORDED_SEEDS).fold(String::new(), |mut text, seed| {
        let digest = Sha256::digest(transcript(desktop, seed).join("\n"));
        writeln!(text, "{seed} {:08x}", u32::from_be_bytes(*digest.first_chunk().unwrap())).unwrap();
        text
    })
}

fn recorded() -> String {
    std::fs::read_to_string(DIGESTS).unwrap().replace('\r', "")
}

#[test]
fn random_sequences_go_as_they_do_on_risc_os() {
    assert_eq!(digests(&bare_desktop(None)), recorded());
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_digests() {
    let found = digests(&bare_desktop(Some(acorn_rom())));
    if std::env::var_os("SYRACUSE_RECORD").is_some() {
        std::fs::write(DIGESTS, &found).unwrap();
    }
    assert_eq!(found, recorded());
}

#[test]
#[ignore = "needs the corpus"]
fn random_sequences_go_the_same_way_on_both_systems() {
    let desktops = [Some(acorn_rom()), None].map(bare_desktop);
    let mut differences = String::new();
    for seed in syracuse_testkit::seeds(150) {
        let [wanted, found] = desktops.each_ref().map(|desktop| transcript(desktop, seed));
        let first_difference = wanted.iter().zip(&found).position(|(wanted, found)| wanted != found);
        if let Some((_, reason)) = KNOWN_TO_DIFFER.iter().find(|(seeds, _)| seeds.contains(&seed)) {
            assert!(first_difference.is_some(), "seed {seed} now agrees: it is no longer so that {reason}");
        } else if let Some(at) = first_difference {
            writeln!(differences, "Seed {seed}:\n{}\nbut here\n{}\n", wanted[..=at].join("\n"), found[at]).unwrap();
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
}
