//! Each file of cases, with what it prints on RISC OS 3.10.
//!
//! In a transcript, a line that starts with `*` is a command. Under it, `# skip: U` leaves it out for some kinds of
//! client, and `# skip on RISC OS: A` only where RISC OS's own library goes wrong. A known difference is a line that
//! starts `RISC OS| ` or `built-in| `.

use std::fs;

use syracuse_riscos::charset;

use super::bench::{self, Kind};
use crate::either_system::System;

const KINDS: [(char, Kind); 4] =
    [('R', Kind::ApcsR), ('A', Kind::ApcsA), ('U', Kind::ModuleInUserMode), ('S', Kind::ModuleInSupervisorMode)];

fn is_command(line: &str) -> bool {
    line.starts_with('*') && !line.starts_with("***")
}

/// The commands and their output, for one system and one kind of client.
fn expected(transcript: &str, system: System, letter: char) -> Vec<String> {
    let (own, other) = match system {
        System::Acorn => ("RISC OS| ", "built-in| "),
        System::BuiltIn => ("built-in| ", "RISC OS| "),
    };
    let skips = |line: &str| {
        let on_acorn = line.strip_prefix("# skip on RISC OS:").filter(|_| matches!(system, System::Acorn));
        line.strip_prefix("# skip:").or(on_acorn).is_some_and(|letters| letters.contains(letter))
    };
    let lines: Vec<&str> = transcript.lines().collect();
    let commands = lines.chunk_by(|_, next| !is_command(next));
    let kept = commands.filter(|lines| !lines.iter().copied().any(skips)).flatten();
    let kept = kept.filter(|line| !line.starts_with("# ") && !line.starts_with(other));
    kept.map(|line| line.strip_prefix(own).unwrap_or(line).to_owned()).collect()
}

/// Drops what depends on where things are: a backtrace's lines for the ROM, and for a module its addresses.
fn comparable(lines: Vec<String>, kind: Kind) -> Vec<String> {
    const ROM: u32 = 0x380_0000;
    let has_addresses = |line: &String| line.starts_with("  Arg") || line.starts_with("(address");
    let lines = lines.into_iter().filter(|line| !(kind.is_module() && has_addresses(line)));
    let lines = lines.filter_map(|line| {
        match line.split_once(" in ").and_then(|(pc, place)| Some((u32::from_str_radix(pc, 16).ok()?, place))) {
            Some((ROM.., _)) => None,
            Some((_, place)) if kind.is_module() => Some(place.to_owned()),
            _ => Some(line),
        }
    });
    lines.collect()
}

fn printable(output: &[u8]) -> Vec<String> {
    let spell = |&byte: &u8| match byte {
        b'\r' => String::new(),
        b'\n' | b' '..=b'~' => charset::text(&[byte]),
        _ => format!("\\{byte:02X}"),
    };
    output.iter().map(spell).collect::<String>().lines().map(str::to_owned).collect()
}

fn check(system: System, cases: &str, letters: &str) {
    let transcript = fs::read_to_string(bench::path(&format!("transcripts/{cases}.txt"))).unwrap();
    for (letter, kind) in KINDS.into_iter().filter(|(letter, _)| letters.contains(*letter)) {
        let mut wanted = expected(&transcript, system, letter);
        if kind == Kind::ModuleInSupervisorMode && wanted[0] == "*Client" {
            wanted.splice(..1, ["*RMLoad Client".into(), "*Cases".into()]);
            *wanted.last_mut().unwrap() = "*RMKill Client".into();
        }
        let script = wanted.iter().filter(|line| is_command(line)).map(|line| format!("{line}\n"));
        let mut rig = bench::start(system, &bench::client(cases, kind), kind, &script.collect::<String>());
        let (wanted, got) = (comparable(wanted, kind), comparable(printable(&bench::finish(&mut rig)), kind));
        let same = wanted.iter().zip(&got).take_while(|(wanted, got)| wanted == got).count();
        let near = |lines: &[String]| {
            lines.iter().skip(same.saturating_sub(3)).take(8).cloned().collect::<Vec<_>>().join("\n")
        };
        assert!(wanted == got, "{cases}, as {kind:?}, should print\n{}\nand not\n{}", near(&wanted), near(&got));
    }
}

macro_rules! cases {
    ($($name:ident $letters:literal)*) => {
        mod built_in {
            $(#[test]
            fn $name() {
                super::check(super::System::BuiltIn, stringify!($name), $letters);
            })*
        }

        mod acorn {
            $(#[test]
            #[ignore = "needs the corpus"]
            fn $name() {
                super::check(super::System::Acorn, stringify!($name), $letters);
            })*
        }
    };
}

// RISC OS cannot use floating point in supervisor mode.
cases! {
    arguments "RA" checks "RA" collation "RUS" formats "RAU" heap "RAU" kernel "RAUS" languages "RU" later "RUS" maths "RAU"
    numbers "RAU" runtime "RAU" signals "RAU" sorting "RAUS" streams "RAUS" strings "RAUS" supervisor "S" time "RAUS"
}
