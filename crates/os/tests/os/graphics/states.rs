//! A state that is saved in the middle of a call runs on exactly.

use syracuse_machine::{Limit, NoHost, Stop, Stops, Time};
use syracuse_riscos::swi;

use super::{AREA, boot, run};
use crate::conformance::script::Player;
use crate::conformance::system::System;

/// Makes a call in slices of time, with or without a state between them. Gives their number and the last state.
fn call_in_slices(mut system: System, number: u32, r: &[u32], micros: u64, is_restored: bool) -> (u32, Vec<u8>) {
    let bytes: Vec<u8> = r.iter().flat_map(|word| word.to_le_bytes()).collect();
    system.write(system.label("registers"), &bytes);
    system.machine.poke(system.label("call"), 0xEF00_0000 | number);
    let mut stops = Stops::default();
    stops.breakpoints.push(system.label("ready"));
    let mut machine = system.machine;
    for slices in 1..1000 {
        if matches!(machine.run(&mut NoHost, Limit::time(machine.now() + Time::from_micros(micros))), Stop::Breakpoint)
        {
            return (slices, machine.save());
        } else if is_restored {
            machine = machine.restore(&machine.save()).unwrap();
            machine.set_stops(stops.clone());
        }
    }
    panic!("the call never returned");
}

#[test]
fn painting_and_listing_go_on_from_a_state() {
    let mut player = Player::new(boot(None));
    run(&mut player, "MODE 13 : Font_FindFont 0 \"Test\" 192 192 : ColourTrans_SetFontColours 0 0 -256 14");
    run(&mut player, "Poke area \"ABC DEFGH\"");
    let calls: [(u32, &[u32], u64); 2] =
        [(swi::Font_Paint, &[0, AREA, 16, 100, 100], 30_000), (swi::Font_ListFonts, &[0, AREA, 3, u32::MAX], 700)];
    for (number, r, micros) in calls {
        let [plain, restored] = [false, true].map(|it| call_in_slices(player.system.clone(), number, r, micros, it));
        assert!(plain.0 > 2, "the call was over in {} slices", plain.0);
        assert!(plain == restored, "SWI &{number:X}");
    }
}
