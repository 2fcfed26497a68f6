//! What needs a whole session, with the protocol spoken here.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use super::Server;
use crate::{Bench, finish, program};

const PC: u32 = 15;

struct Client {
    bench: Bench,
    server: Server,
    stream: BufReader<TcpStream>,
}

fn build(bench: &Bench, source: &str) {
    bench.file("p.s", source);
    let built = finish(bench.prepare(program()).args(["asm", "p.s", "-o", "P,ff8"]), b"");
    assert_eq!(built.status, Some(0), "{}", built.errors);
}

fn exits_with(code: u32) -> String {
    format!(" MOV r2,#{code}\n LDR r1,=&58454241\n MOV r0,#0\n SWI OS_Exit\n LTORG\n")
}

impl Client {
    fn new(source: &str, arguments: &[&str]) -> Self {
        let bench = Bench::new();
        build(&bench, source);
        let server = Server::start(&bench, arguments);
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Self { bench, server, stream: BufReader::new(stream) }
    }

    fn of(source: &str) -> Self {
        Self::new(source, &["P,ff8"])
    }

    fn send(&mut self, packet: &str) {
        let framed = format!("${packet}#{:02x}", packet.bytes().fold(0, u8::wrapping_add));
        self.stream.get_mut().write_all(framed.as_bytes()).unwrap();
    }

    fn reply(&mut self) -> String {
        let mut body = Vec::new();
        self.stream.skip_until(b'$').unwrap();
        self.stream.read_until(b'#', &mut body).unwrap();
        self.stream.read_exact(&mut [0; 2]).unwrap();
        let (mut text, mut bytes) = (String::new(), body[..body.len() - 1].iter());
        while let Some(&byte) = bytes.next() {
            match byte {
                b'*' => text += &text[text.len() - 1..].repeat(usize::from(bytes.next().unwrap() - 29)),
                _ => text.push(byte.into()),
            }
        }
        text
    }

    fn ask(&mut self, packet: &str) -> String {
        self.send(packet);
        self.reply()
    }

    fn register(&mut self, number: u32) -> u32 {
        u32::from_str_radix(&self.ask(&format!("p{number:x}")), 16).unwrap().swap_bytes()
    }

    /// What the command prints, as an error if it fails.
    fn monitor(&mut self, command: &str) -> Result<String, String> {
        self.send(&format!("qRcmd,{}", command.bytes().map(|byte| format!("{byte:02x}")).collect::<String>()));
        let mut text = String::new();
        loop {
            let reply = self.reply();
            let Some(digits) = reply.strip_prefix('O').filter(|digits| *digits != "K") else {
                return if reply == "OK" { Ok(text) } else { Err(text) };
            };
            let byte_at = |index| u8::from_str_radix(&digits[index..index + 2], 16).unwrap();
            text.extend((0..digits.len()).step_by(2).map(byte_at).map(char::from));
        }
    }
}

#[test]
fn the_program_is_found_at_its_entry_and_ends_with_its_return_code() {
    let mut client = Client::of(&exits_with(42));
    assert_eq!(client.register(PC), 0x8000);
    assert_eq!(client.ask("c"), "W2a");
    assert!(client.server.child.wait().unwrap().success());
}

#[test]
fn a_breakpoint_can_be_set_before_the_program_is_loaded() {
    let mut client = Client::new(&exits_with(0), &["P,ff8", "-e", "step 1"]);
    assert_eq!(client.ask("Z0,8008,4"), "OK");
    assert!(client.ask("c").contains("swbreak"));
    assert_eq!(client.register(PC), 0x8008);
}

#[test]
fn a_breakpoint_at_the_entry_is_met_unless_the_user_has_stepped_on() {
    for (first, stop) in [(&[][..], "swbreak"), (&["s"], "swbreak"), (&["s", "qfThreadInfo"], "W00")] {
        let mut client = Client::of(&exits_with(0));
        first.iter().for_each(|packet| _ = client.ask(packet));
        client.ask("Z0,8000,4");
        assert!(client.ask("c").contains(stop), "{first:?}");
        assert!(stop != "swbreak" || client.register(PC) == 0x8000);
    }
}

#[test]
fn each_fault_has_its_signal_and_stops_at_its_instruction() {
    for (code, signal, pc) in [
        ("DCD &E7000010", "04", 0x8004),
        ("LDR r0,[r4,#4]!", "0b", 0x8004),
        ("STR r0,[r4,r4,LSL #4]", "0b", 0x8004),
        ("MOV pc,r4", "0b", 0x100_0000),
        ("MOV pc,#0", "0b", 0),
        ("ADR r0,Bad\n SWI OS_GenerateError\nBad DCD 1,&646142", "06", 0x8008),
        ("MVFD f0,#1\n DVFD f0,f0,#0", "08", 0x8008),
    ] {
        let mut client = Client::of(&format!(" MOV r4,#&1000000\n {code}\n{}", exits_with(0)));
        assert_eq!(client.ask("c"), format!("S{signal}"), "{code}");
        assert_eq!([client.register(PC), client.register(4)], [pc, 0x100_0000], "{code}");
        assert_eq!(client.ask(&format!("vCont;C{signal}")), format!("X{signal}"), "{code}");
    }
}

#[test]
fn a_fault_that_is_mended_is_gone_and_floating_point_is_none() {
    let mut client = Client::of(&format!(" MOV r4,#&1000000\n LDR r0,[r4]\n MVFD f0,#1\n{}", exits_with(7)));
    assert_eq!([client.ask("c"), client.ask("c")], ["S0b", "S0b"]);
    assert_eq!([client.ask("P4=00800000"), client.ask("c")], ["OK", "W07"]);
}

#[test]
fn an_interrupt_brings_a_waiting_program_out_of_the_system() {
    let mut client = Client::of("Loop MOV r0,#19\n SWI OS_Byte\n B Loop\n");
    assert_eq!(client.monitor("run 110ms").map(drop), Ok(()));
    client.send("c");
    client.stream.get_mut().write_all(&[3]).unwrap();
    assert_eq!(client.reply(), "S02");
    assert!((0x8000..0x800C).contains(&client.register(PC)));
}

#[test]
fn monitor_does_our_commands() {
    let mut client = Client::of("Loop ADD r4,r4,#1\n B Loop\n");
    assert_eq!(client.monitor("print 6*7"), Ok("&0000002A\n".to_owned()));
    let count = client.register(4);
    assert!(client.monitor("until &8004 1000").unwrap().contains("flush register-cache"));
    assert_eq!([client.register(PC), client.register(4)], [0x8004, count + 1000]);
    assert!(client.monitor("until &9000 within 100ms").unwrap_err().contains("was not reached within 100ms"));
    assert!(client.monitor("frobnicate").unwrap_err().contains("frobnicate"));

    assert_eq!(client.monitor("dump &8000 8 code.bin"), Ok(String::new()));
    let built = std::fs::read(client.bench.path("P,ff8")).unwrap();
    assert_eq!(std::fs::read(client.bench.path("code.bin")).unwrap(), built);
    assert!(client.monitor("dump 0 4 P,ff8").is_err());
    assert_eq!(std::fs::read(client.bench.path("P,ff8")).unwrap(), built);

    // GDB leaves a command without a word at Ctrl+C.
    client.send(&format!("qRcmd,{}", "636f6e74696e7565"));
    assert_eq!(client.ask("m8000,1"), "01");
    assert_eq!(client.monitor("quit"), Ok(String::new()));
    assert!(client.server.child.wait().unwrap().success());
}

#[test]
fn a_restart_runs_the_new_build() {
    let mut client = Client::of(&exits_with(1));
    assert_eq!([client.ask("!"), client.ask("c")], ["OK", "W01"]);
    build(&client.bench, &exits_with(2));
    assert!(client.ask("vRun;").contains("05"));
    assert_eq!(client.register(PC), 0x8000);
    client.ask("s");
    assert_eq!(client.register(2), 2);

    build(&client.bench, &exits_with(3));
    assert!(client.monitor("reload").is_ok());
    assert_eq!(client.register(PC), 0x8000);
    assert_eq!([client.ask("c"), client.ask("vKill;1")], ["W03", "OK"]);
    assert!(client.ask("vRun;").contains("05"));
    assert_eq!(client.ask("c"), "W03");
}

#[test]
fn a_program_can_be_loaded_into_an_empty_machine() {
    let mut client = Client::new(" MOV r4,#77\n B .\n", &["--no-autostart"]);
    let code = std::fs::read(client.bench.path("P,ff8")).unwrap();
    let digits: String = code.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!([client.ask(&format!("M8000,8:{digits}")), client.ask("Pf=00800000")], ["OK", "OK"]);
    client.ask("s");
    assert_eq!([client.register(PC), client.register(4)], [0x8004, 77]);
}

#[test]
fn gdb_is_told_of_a_reload_that_it_did_not_ask_for() {
    let mut client = Client::new("spin B spin\n", &["P,ff8", "--watch"]);
    let expect_news = |client: &mut Client| {
        assert!(client.reply().starts_with('O'));
        assert_eq!(client.reply(), "S02");
        assert_eq!(client.register(PC), 0x8000);
    };
    // While GDB has the machine running, and then while it has it stopped.
    assert_eq!(client.register(PC), 0x8000);
    client.send("c");
    client.stream.skip_until(b'+').unwrap();
    build(&client.bench, &format!("start{}", exits_with(1)));
    expect_news(&mut client);

    build(&client.bench, &format!("start{}", exits_with(2)));
    assert!((0..100_000).any(|_| client.ask("m8000,1") == "02"));
    client.send("c");
    expect_news(&mut client);
    assert_eq!(client.ask("c"), "W02");
}
