//! Lander must give the pictures and results that it gives on RISC OS 3.10.

use sha2::{Digest, Sha256};
use syracuse_machine::{Config, Key, Model, Time};
use syracuse_media::volume::Volume;
use syracuse_testkit::lander::{
    CURRENT_SCORE, ENTRY, PARTICLE_DATA, PARTICLE_END, REMAINING_LIVES, SWITCH_SCREEN_BANK,
};
use syracuse_testkit::read_corpus;

use crate::rig::{ABSOLUTE, Disc, MODULE, OBEY, Rig};

const SHIP: [u32; 3] = [0x400_0000, 0x2EC_0000, 0x400_0000];
const TILE: i32 = 0x100_0000;

fn start(build: &str, config: Config) -> Rig {
    let mut disc = Disc::default();
    if build == "arthur" {
        disc.0.save(&["!Run".into()], 0x8000, ENTRY, &read_corpus("lander/arthur/GameCode,8000-A614")).unwrap();
    } else {
        for (name, file_type) in [("!Run", OBEY), ("!RunImage", ABSOLUTE), ("MemAlloc", MODULE)] {
            disc = disc.with(name, file_type, read_corpus(&format!("lander/{build}/!Lander/{name},{file_type:x}")));
        }
    }
    let mut rig = Rig::with_config(config, disc, "Run HostFS::Work.$.!Run");
    rig.run_to(ENTRY, 1);
    rig
}

fn play_area_hash(rig: &Rig) -> String {
    let digest = Sha256::digest([rig.bytes(0x1FD_9400, 76_800), rig.bytes(0x1FE_D400, 76_800)].concat());
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_build_draws_the_same_frames() {
    let arrivals = [
        (2, "0bae12e62ce64712"),
        (8, "1c6b778e8f559e40"),
        (40, "500f09301f3d172c"),
        (50, "91a7eddc03b414d6"),
        (100, "d022e38c30fc7af4"),
    ];
    let machines = [("rebuilt", Model::A3000, 4096), ("original", Model::A5000, 2048), ("arthur", Model::A305, 512)];
    for (build, model, kilobytes) in machines {
        let mut config = Config::new(model);
        config.ram = kilobytes * 1024;
        let mut rig = start(build, config);
        assert!(rig.machine.now() < Time::from_secs(1), "{build}");
        for (count, hash) in arrivals {
            rig.run_to(SWITCH_SCREEN_BANK, count);
            assert_eq!(play_area_hash(&rig), hash, "{build}");
            if count == 8 {
                rig.poke(CURRENT_SCORE, &[4000]);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_rock_costs_a_life_only_within_one_tile() {
    let mut rig = start("rebuilt", Config::new(Model::A3000));
    rig.run_to(SWITCH_SCREEN_BANK, 10);
    let (on_the_pad, near) = (rig.machine.clone(), TILE - 1);
    let hits = [[near, -near, near], [-near; 3]].map(|offset| (offset, 2));
    let misses = [[TILE, 0, 0], [-TILE, 0, 0], [0, -TILE, 0], [0, 0, TILE], [0, 0, -TILE]].map(|offset| (offset, 3));
    for (offset, lives) in hits.into_iter().chain(misses) {
        rig.machine = on_the_pad.clone();
        let [x, y, z] = [0, 1, 2].map(|axis| SHIP[axis].wrapping_add_signed(offset[axis]));
        rig.poke(PARTICLE_DATA, &[x, y, z, 0, 0, 0, 100, 0x20000, 0, 0, 0, 0, 0, 0, 0, 0]);
        rig.poke(PARTICLE_END, &[PARTICLE_DATA + 32, 1]);
        rig.run_to(SWITCH_SCREEN_BANK, 41);
        assert_eq!(rig.word(REMAINING_LIVES), lives, "{offset:x?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn game_over_waits_for_a_key_and_escape_leaves() {
    let mut rig = start("rebuilt", Config::new(Model::A3000));
    rig.run_to(SWITCH_SCREEN_BANK, 10);
    rig.poke(REMAINING_LIVES, &[1]);
    rig.poke(PARTICLE_DATA, &[SHIP[0], SHIP[1] - 0x10_0000, SHIP[2], 0, 0, 0, 100, 0x20000, 0, 0, 0, 0, 0, 0, 0, 0]);
    rig.poke(PARTICLE_END, &[PARTICLE_DATA + 32, 1]);
    rig.run_millis(10_000);
    assert_eq!(rig.word(REMAINING_LIVES), 0);
    rig.poke(PARTICLE_DATA, &[0; 8]);
    rig.press(Key::SPACE);
    rig.run_to(SWITCH_SCREEN_BANK, 2);
    assert_eq!(rig.word(REMAINING_LIVES), 3);

    rig.press(Key::ESCAPE);
    rig.run_millis(500);
    rig.type_text("Echo left { > Out }\n");
    assert_eq!(rig.text_of("Out"), "left \n");
    assert_eq!(rig.notices(), []);
}
