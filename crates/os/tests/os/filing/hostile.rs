//! Seeded nonsense for the filing calls, and damaged discs under them: each call must come back.

use syracuse_machine::Model;
use syracuse_media::adfs::Format;
use syracuse_media::volume::Storage;

use super::{blank_floppy, keys, player};
use crate::conformance::script::Player;
use crate::conformance::system::NEVER_RETURNED;

const ANY: &str = "0..&FFFFFFFF";

/// Gives how many of the lines worked.
fn survive(player: &mut Player, lines: &[String]) -> usize {
    let works = |line: &&String| {
        let result = player.play(line, "C");
        assert!(!result.starts_with(NEVER_RETURNED), "{line}: {result}");
        !result.starts_with("error")
    };
    lines.iter().filter(works).count()
}

#[test]
fn random_sector_calls() {
    let record = "Poke area <6..15,0..12,0..3,0..5,0,0,0,0,0..255>";
    let memory = "&30000..&30100";
    let scatter = format!("Poke area+&100 [{memory},0..2000,{memory},0..9,-16,0,{memory},9000]");
    let lines = [
        format!("ADFS_DiscOp 0 0..15 0..&D0000 {memory} 0..3000"),
        format!("ADFS_DiscOp 0 0..2 &B0000 {memory} 0..&8000"),
        format!("ADFS_DiscOp 0 0 {ANY} 0 {ANY}"),
        format!("{record} : ADFS_DiscOp 0 &800000..&80001F 0 {memory} 0..5000"),
        format!("{record} : ADFS_DiscOp 0 &800003..&800004 {ANY} {memory}"),
        format!("{scatter} : ADFS_DiscOp 0 &21..&22 &A0000 area+&100 0..6000"),
        format!("{scatter} : RamFS_DiscOp 0 &21..&22 0..&5000 area+&100 0..6000"),
        format!("Poke buffer [0..2000,{ANY},0..99,0..300,{ANY},{ANY}] : ADFS_VetFormat buffer 0..4"),
        "Poke area [&0202050A] : ADFS_DiscOp 0 &800004 &A5000 0 buffer".into(),
        "ADFS_MiscOp 0..6 0..8 0..&1000 buffer 0..64 area".into(),
        "Poke area [&0202050A,0..1,0,0,&C8000] : FileCore_FloppyStructure &30000 area 0 [0..&D0000,&20000000]".into(),
        format!("Poke area+&200 [0..40,{ANY},0,0..99,3,{ANY},{ANY}] : ResourceFS_RegisterFiles area+&200..area+&220"),
        "*Ex Resources:$".into(),
        "*Count RAM:* R".into(),
    ];
    for model in [Model::A3000, Model::A5000] {
        let mut player = player(model, None, keys::add_to);
        let worked: usize = (0..12).map(|_| survive(&mut player, &lines)).sum();
        assert!(worked > 12 * lines.len() / 5, "only {worked} calls got past the first checks");
    }
}

#[test]
fn commands_on_damaged_discs() {
    let lines = [
        "*Map 0",
        "*CheckMap 0",
        "*Compact 0",
        "*Defect 0 8000",
        "*NameDisc 0 Again",
        "*Cat :0",
        "OS_FSControl 41 \":0\" buffer 0 0 0..999",
        "OS_FSControl 42 \":0\" 0..&D0000",
        "OS_FSControl 46 \":0\" buffer 0 0 0..999",
        "OS_FSControl 52 \":0\" 0..&8000 buffer 0..99",
        "ADFS_DescribeDisc \":0\" buffer",
        "ADFS_FreeSpace \":0\"",
    ]
    .map(String::from);
    let mut random = fastrand::Rng::with_seed(1);
    let mut player = player(Model::A3000, None, |_| {});
    for format in [Format::E, Format::D, Format::L].repeat(15) {
        *player.system.machine.board_mut().floppy_mut(0).unwrap() = blank_floppy(format);
        let fill = ["*Dismount", "*Create :0.A 900", "*CDir :0.B", "*Create :0.B.C 3000", "*Delete :0.A"];
        assert_eq!(survive(&mut player, &fill.map(String::from)), fill.len());
        let disc = player.system.machine.board_mut().floppy_mut(0).unwrap();
        for _ in 0..random.usize(1..6) {
            let reach = [0x40, 0x400, 0x2000][random.usize(..3)];
            disc.write_at(random.u64(..reach), &[random.u8(..)]).unwrap();
        }
        survive(&mut player, &lines);
    }
}

#[test]
fn random_calls_on_added_filing_systems_agree_with_adfs() {
    let mut player = player(Model::A3000, None, |_| {});
    for line in ["*CDir ADFS::0.M", "Poke &27FFC [0] : OS_Module 11 &24000 &1000"] {
        assert_eq!(player.play(line, "C"), "C=0");
    }
    let moves = "12 times OS_Args 1 file 0..3000 : OS_BPut 0..255 file : OS_GBPB 1 file &24000 0..2500 0..4000 \
                 : OS_Args 3 file 0..5000 : OS_Args 1 file 0 : OS_GBPB 4 file buffer 0..1000";
    let results = ["ADFS::0.Plain", "Mirror:A", "Bytes:B"].map(|name| {
        assert_eq!(player.play_line(&format!("OS_Find &8F \"{name}\""), "file=r0"), "");
        let read = player.play_line(moves, "r3 r4 hash:buffer:1024");
        [read, player.play_line(&format!("OS_Find 0 file : OS_File 16 \"{name}\" area 0"), "r4 hash:area:r4")]
    });
    assert!(results[0][1].starts_with("r4=") && results.iter().all(|result| *result == results[0]), "{results:?}");
}
