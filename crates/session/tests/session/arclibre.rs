//! The free ROM. No image of it is at hand, so these have stand-ins.

use syracuse_machine::Model;
use syracuse_session::RomChoice;

use super::*;

const ROM_START: u32 = 0x380_0000;
const LAST_WORD: u32 = 0x1234_5678;

/// A ROM that loops for ever, with ArcLibre's name and a kernel that states a Risc PC's version.
fn stand_in(size: usize) -> Vec<u8> {
    let mut image = [&0xEAFF_FFFE_u32.to_le_bytes()[..], b"MOS Utilities\t3.60 (01 Jan 2020)\0ArcLibre\0"].concat();
    image.resize(size - 4, 0);
    image.extend(LAST_WORD.to_le_bytes());
    image
}

#[test]
fn each_size_is_installed_and_mapped_whole_on_a_model_that_suits_it() {
    for (size, model) in [(2 << 20, Model::A3000), (4 << 20, Model::A5000)] {
        let bench = Bench::new();
        let installed = bench.profile().unwrap().install_rom(&bench.file("rom", stand_in(size))).unwrap();
        assert!(installed.recognised && installed.name.starts_with("ArcLibre"));
        let mut options = idle(&[]);
        options.profile = bench.profile();
        let session = at_prompt(options);
        assert_eq!((session.rom(), session.machine().config().model), (&installed, model));
        assert_eq!(session.machine().peek(ROM_START + size as u32 - 4), Some(LAST_WORD));
    }
}

#[test]
fn the_larger_is_refused_on_an_early_board_with_the_models_that_take_it() {
    let bench = Bench::new();
    let mut options = idle(&[]);
    options.machine.rom = Some(RomChoice::Path(bench.file("rom", stand_in(4 << 20))));
    options.machine.model = Some(Model::A3000);
    let refusal = Session::open(options).err().unwrap().to_string();
    assert!(refusal.contains("does not run on the A3000") && refusal.contains("--model a5000"), "{refusal}");
}
