//! Seeded nonsense for the VDU, sprite and filing calls: each must come back, with a result or an error.

use syracuse_machine::{Config, Model};

use super::script::Player;
use super::system::{NEVER_RETURNED, System};

const ANY: &str = "0..&FFFFFFFF";

fn survive(set_up: &str, rounds: u32, lines: &[String]) {
    let mut player = Player::new(System::boot(Config::new(Model::A3000), None));
    assert_eq!(player.play(set_up, "done=r0"), "");
    let mut has_succeeded = vec![false; lines.len()];
    for _ in 0..rounds {
        for (line, has_succeeded) in lines.iter().zip(&mut has_succeeded) {
            let result = player.play(line, "done=r0");
            assert!(!result.starts_with(NEVER_RETURNED), "{line}: {result}");
            *has_succeeded |= !result.starts_with("error");
        }
    }
    let refused: Vec<_> = lines.iter().zip(has_succeeded).filter(|(_, has_succeeded)| !has_succeeded).collect();
    // A call that needs its file to exist may never be given such a name.
    assert!(refused.len() <= lines.len() / 10, "these never got past the first checks: {refused:#?}");
}

#[test]
fn random_vdu_codes_and_plots() {
    let bytes = ["0..255"; 8].join(",");
    let lines = [
        format!("VDU 23,0..17,{bytes}"),
        format!("VDU 23,17,0..7,{}", ["0..255"; 7].join(",")),
        "VDU 4..13,32..255,8..13,127,65".into(),
        "VDU 28,0..40,0..40,0..90,0..30,31,0..255,0..255".into(),
        "VDU 24,-100..600;-100..600;0..1400;0..1100;29,-500..500;-500..500;".into(),
        "VDU 18,0..255,0..255,17,0..255,19,0..255,0..31,1,2,3".into(),
        format!("OS_Plot 0..255 {ANY} {ANY}"),
        "OS_Plot 0..255 -9..9 -9..9 : OS_Plot 0..255 0..1279 0..1023".into(),
        "OS_Byte 112..114 0..9 : OS_Byte 135 : OS_Byte 163 242 0..255 : OS_Byte 106 0..255".into(),
        format!("OS_Word 21 <0,0..5,0..9,0..33,0..255,0..255,0;2;> : OS_Word 21 <5,{bytes}> : OS_Word 22 <{bytes}>"),
        format!("OS_ReadPoint {ANY} {ANY} : OS_ReadPalette {ANY} 0..30 : OS_SetECFOrigin {ANY} {ANY}"),
    ];
    for mode in [0, 3, 7, 10, 12, 24] {
        survive(&format!("MODE {mode}"), 60, &lines);
    }
}

#[test]
fn random_sprite_calls_on_damaged_sprites() {
    let small = "-2..40";
    let block = format!("[{}]", [ANY; 8].join(","));
    let lines = [
        "Poke area [&4000,0,16,16] : OS_SpriteOp 271 area \"a\" 0..1 0..40 0..9 0..15".into(),
        "OS_SpriteOp 272 area \"b\" 0..1 0..99 0..99 0..99 0..99 : OS_SpriteOp 285 area \"b\"".into(),
        format!("OS_SpriteOp 280..314 area \"b\" {small} {small} {small} [0..9,0..9,0..3,0..3] buffer"),
        format!(
            "OS_SpriteOp 291 area \"a\" \"b\" 0..1 : OS_SpriteOp 311..312 area \"a\" 0..3 {block} 8 {block} buffer"
        ),
        format!("OS_SpriteOp 301..314 area \"a\" {ANY} {ANY} {ANY} {block} buffer"),
        "OS_SpriteOp 316..317 area \"a\" 0 : VDU 12,65,10,10,11,11,11 : OS_Plot 0..255 0..99 0..99".into(),
        "OS_SpriteOp 60 0 0 1 : Poke area+4..area+59 <0..255>".into(),
        format!("OS_SpriteOp 536..570 area area+16 {small} {small} {small} 0 buffer"),
    ];
    survive("MODE 9", 600, &lines);
}

#[test]
fn random_filing_calls() {
    let mut lines = vec![
        "OS_Find 0 253..255".into(),
        format!("OS_Args 0..7 253..255 {ANY} 0 0 0"),
        "OS_Args 0..6 253..255 0..5000".into(),
        "OS_GBPB 1..4 253..255 area 0..3000 0..5000 : OS_BPut 1 253..255 : OS_BGet 0 253..255".into(),
        format!("OS_GBPB 1..4 253..255 area {ANY} {ANY}"),
    ];
    for name in ["\"a\"", "\"a.b\"", "\"^.*\"", "<32..126,32..126,32..255,0>"] {
        lines.push(format!("OS_Find 64..255 {name} {name}"));
        lines.push(format!("OS_File 0..24 {name} area 0 area area..area+3000"));
        lines.push(format!("OS_GBPB 5..12 {name} area {ANY} 0..3 0..99 {name}"));
        lines.push(format!("OS_FSControl 24..28 {name} \"a.c\" 0..7"));
    }
    survive("*Dir ADFS::0.$", 150, &lines);
}

#[test]
fn random_calls_on_buffers_ports_instances_and_code_variables() {
    let lines = [
        "Buffer_Register 0..15 area area..area+9 40..43 : Buffer_Threshold 40..43 0..5".into(),
        "Buffer_LinkDevice 40..43 recorder recorder : Buffer_Deregister 40..43".into(),
        format!("OS_CallAVector {ANY} &80000028..&8000002B buffer 0..20 0 0 0 0 0 &14..&16"),
        "OS_Byte 138 40..43 0..255 : OS_Byte 145 40..43 : Buffer_GetInfo 40..43".into(),
        "OS_SerialOp 3..8 -1..20 0..255 : OS_SerialOp 0..1 0..255 0..255 : OS_Byte 2 0..2".into(),
        "IIC_Control &A0..&A1 <16..31,0..255,0..255> 0..3".into(),
        format!("Debugger_Disassemble {ANY} {ANY}"),
        "OS_Module 14..16 <84,119,105,110,37,65..68,0> <65..68,0>".into(),
        "OS_Module 3..4 <84,119,105,110,37,65..68,0>".into(),
        "OS_SetVarVal <65..66,0> code_variable 40 0 16 : OS_GSTrans <60,65..66,62,0> buffer 0..9".into(),
        "OS_SetVarVal <65..66,0> \"1\" -1..1 0 0..4".into(),
    ];
    survive("Assemble guests &C000 : OS_Module 10 twin", 150, &lines);
}

#[test]
fn the_status_of_random_settings_is_shown() {
    let mut player = Player::new(System::boot(Config::new(Model::A5000), None));
    for _ in 0..20 {
        player.play("200 times OS_Byte 162 1..238 0..255", "");
        assert!(player.play("*Status", "").contains("SoundDefault"));
    }
}
