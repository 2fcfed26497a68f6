//! Messages, territories and alphabets, and BASIC's numbers.

mod numbers;

use syracuse_machine::{Config, Model, Monitor};
use syracuse_riscos::swi;
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use crate::conformance::check;
use crate::conformance::system::System;

const PLAN: [(Model, Monitor, &[&str]); 1] =
    [(Model::A3000, Monitor::Standard, &["messages", "territories", "times", "international"])];

#[test]
fn the_built_in_system_conforms() {
    check("language", &PLAN, None);
}

#[test]
#[ignore = "needs the corpus"]
fn risc_os_gives_the_recorded_results() {
    check("language", &PLAN, Some(read_corpus(RISC_OS_ROM).into()));
}

#[test]
fn calls_on_nonsense_come_back() {
    const JUNK: u32 = 0x4_0000;
    const SERVICE_INTERNATIONAL: u32 = 0x43;
    let mut system = System::boot(Config::new(Model::A3000), None);
    let mut random = fastrand::Rng::with_seed(1);
    let swis: Vec<u32> = (swi::MessageTrans_FileInfo..=swi::MessageTrans_CopyError)
        .chain(swi::Territory_NumberToName..=swi::Territory_TransformString)
        .chain([swi::OS_ServiceCall])
        .collect();
    for _ in 0..1500 {
        let junk: Vec<u8> = (0..256).map(|_| *random.choice(b"\0\0\n:/%#?*.,- 019aZ\xE9\xFF").unwrap()).collect();
        system.write(JUNK, &junk);
        // A descriptor, and the size of its block.
        system.write(JUNK + 8, &[JUNK + 12, 200].map(u32::to_le_bytes).concat());
        let mut r = [0; 10].map(|_| {
            let choices = [0, 1, u32::MAX, JUNK, JUNK + random.u32(..256), random.u32(..128), random.u32(1 << 26..)];
            choices[random.usize(..choices.len())]
        });
        let number = swis[random.usize(..swis.len())];
        if number == swi::OS_ServiceCall {
            r[1..3].copy_from_slice(&[SERVICE_INTERNATIONAL, random.u32(..7)]);
        }
        // Small numbers would be addresses in the system's workspace.
        let writes_to = match number {
            swi::Territory_NumberToName | swi::Territory_AlphabetNumberToName => 1,
            swi::Territory_ConvertOrdinalsToTime | swi::Territory_TransformString => 1,
            swi::Territory_ConvertTimeStringToOrdinals => 3,
            swi::OS_ServiceCall => 4,
            _ => 2,
        };
        if r[writes_to] < JUNK {
            r[writes_to] = JUNK + 0x1000;
        }
        system.call(number, r, false).unwrap_or_else(|fault| panic!("&{number:X} {r:X?}: {fault}"));
    }
}
