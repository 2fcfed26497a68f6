//! The programs of the corpus's `riscos-tests`, which must print the same on both systems.
//!
//! Their own expected files are from later versions of RISC OS. Left out are those that need a network, a keyboard or a
//! reset, and those that print which system they are on.

use std::collections::BTreeSet;

use syracuse_machine::{Config, Model};
use syracuse_testkit::{RISC_OS_ROM, read_corpus};

use super::script::Player;
use super::system::System;

const FOLDER: &str = "suites/riscos-tests/testcode";
const CODE: u32 = 0x4_0000;
const ERROR_BUFFER: u32 = 0x1_3000;

const WITHOUT_ARGUMENTS: &str = "adfs binary_to_decimal callaswi callaswi_r12 cli_comment convertbinary \
    convertcardinal convertfilesize converthex convertinteger convertnetstation convertspacedcardinal \
    convertspacedinteger crc env_abort env_bad env_callback env_changeerror env_error env_exit event exit_2 \
    generateerror generateerror_x hello_world hello_world_c hello_world_i hello_world_n hello_world_pp hello_world_s \
    keyv memoryinfo null readmonotonictime readsysinfo_kernelvalue readsysinfo_uniqueid readunsigned startup \
    swifromnumber swifromstring syslog territory_alphabetnumbertoname upcall validateaddress_code \
    validateaddress_invalid vdu_mode";

const WITH_ARGUMENTS: &[(&str, &[&str])] = &[
    ("capture", &["Echo x"]),
    ("cli", &["Echo x", "Nope"]),
    ("debugger", &["d", "f"]),
    ("env_control", &["e"]),
    ("gstrans", &["q \"a b\"", "e a|Mb", "s a b", "0 <65>|!a", "0 \"a", "0 a|", "0 <Sys$RCLimit><x"]),
    ("rma_claim", &["c", "f", "2", "i", "s", "r", "g"]),
    ("rma_extend", &["e", "r", "0", "-", "m", "b", "a", "h", "s", "u"]),
    ("rma_free", &["b", "a", "h", "s", "u"]),
    ("var_read", &["Sys$RCLimit", "Nope"]),
    ("var_set", &["Fred hello"]),
    ("vdu_char", &["r", "w", "c", "g"]),
    ("vdu_vars", &["M", "T", "G"]),
];

/// The runs whose output is known to differ.
const KNOWN_DIFFERENCES: &[&str] = &[
    // An unknown SWI without the X bit stops the built-in system.
    "callaswi",
    "callaswi_r12",
    // The default handler's workspace is at another address.
    "env_callback",
    // They print registers that an error handler is not promised.
    "env_changeerror",
    "env_control e",
    // It gives its error to the default handler, so it returns on neither system.
    "env_error",
    // They print an address in decimal, and the last needs the variables that lead to the kernel's drawing code.
    "vdu_vars M",
    "vdu_vars T",
    "vdu_vars G",
    // RISC OS 3.10 takes an unknown keyword for an empty value, and drops the rest of the line.
    "readargs a/a:-b stuff:S",
];

fn runs() -> Vec<(&'static str, String)> {
    let plain = WITHOUT_ARGUMENTS.split(' ').map(|program| (program, String::new()));
    let given = WITH_ARGUMENTS.iter().flat_map(|&(program, all)| all.iter().map(move |&it| (program, it.to_owned())));
    let script = String::from_utf8(read_corpus(&format!("{FOLDER}/tests-readargs.txt"))).unwrap();
    let listed = script.lines().filter_map(|line| Some(("readargs", line.strip_prefix("Args: ")?.to_owned())));
    plain.chain(given).chain(listed).collect()
}

/// The probe is ready for its next call when the program returns, exits or gives an error.
fn prepare(system: System) -> System {
    let mut player = Player::new(system);
    let calls = format!("MODE 12 : OS_ChangeEnvironment 6 ready 1 {ERROR_BUFFER} : OS_ChangeEnvironment 11 ready 1");
    assert_eq!(player.play(&calls, "done=r0"), "");
    player.system
}

fn output(system: &System, program: &str, arguments: &str) -> String {
    let mut player = Player::new(system.clone());
    let code = read_corpus(&format!("{FOLDER}/bin/{program},ffc"));
    player.system.write(CODE, &code);
    player.system.write(ERROR_BUFFER, &[0; 64]);
    let save = format!("OS_File 10 \":0.$.T\" &FFC 0 {CODE} {}", CODE + code.len() as u32);
    assert_eq!(player.play(&save, "done=r0"), "");
    let printed = player.play(format!("*Run :0.$.T {arguments}").trim_end(), "done=r0");
    let raised = player.system.bytes(ERROR_BUFFER + 8, 56).into_iter().take_while(|&byte| byte != 0);
    without_addresses(&format!("{printed} {}", raised.map(char::from).collect::<String>()))
}

/// Each system has its own addresses, which the programs print as eight digits.
fn without_addresses(text: &str) -> String {
    let is_address = |word: &str| word.len() == 8 && u32::from_str_radix(word, 16).is_ok_and(|it| it >> 24 & 0xFD == 1);
    let parts = text.split('&').map(|part| match part.split_at_checked(8) {
        Some((word, rest)) if is_address(word) => format!("address{rest}"),
        _ => part.to_owned(),
    });
    parts.collect::<Vec<_>>().join("&")
}

#[test]
#[ignore = "needs the corpus"]
fn riscos_tests_print_the_same_on_both_systems() {
    let roms = [Some(read_corpus(RISC_OS_ROM).into()), None];
    let systems = roms.map(|rom| prepare(System::boot(Config::new(Model::A3000), rom)));
    let mut differing = BTreeSet::new();
    for (program, arguments) in runs() {
        let [on_risc_os, on_built_in] = systems.each_ref().map(|system| output(system, program, &arguments));
        let run = format!("{program} {arguments}").trim_end().to_owned();
        if on_risc_os != on_built_in {
            let lines = on_risc_os.split("\\n").zip(on_built_in.split("\\n"));
            lines.filter(|(a, b)| a != b).take(4).for_each(|(a, b)| println!("{run}: {a}\n    built-in: {b}"));
            differing.insert(run);
        }
    }
    assert_eq!(differing, BTreeSet::from_iter(KNOWN_DIFFERENCES.iter().map(|&run| run.to_owned())));
}
