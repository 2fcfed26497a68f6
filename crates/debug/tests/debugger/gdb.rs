//! The remote protocol, spoken over a loopback socket of the test's own.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use syracuse_debug::{GdbServer, GdbStatus};
use syracuse_machine::Time;

use crate::rig::Rig;

struct Client {
    rig: Rig,
    server: GdbServer,
    stream: TcpStream,
}

impl Client {
    fn new() -> Self {
        let server = GdbServer::listen(0).unwrap();
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port())).unwrap();
        stream.set_nonblocking(true).unwrap();
        Self { rig: Rig::new(), server, stream }
    }

    fn turn(&mut self) -> GdbStatus {
        self.rig.run_for(Time::from_millis(1)).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1));
        self.server.poll(&mut self.rig.debugger, &mut self.rig.timeline)
    }

    fn send(&mut self, packet: &str) {
        write!(self.stream, "${packet}#{:02x}", packet.bytes().fold(0, u8::wrapping_add)).unwrap();
    }

    fn reply(&mut self) -> String {
        let mut received = Vec::new();
        for _ in 0..5000 {
            self.turn();
            _ = self.stream.read_to_end(&mut received);
            if let [body @ .., b'#', _, _] = &received[..] {
                let mut text = String::new();
                let mut bytes = body.iter().skip_while(|byte| **byte != b'$').skip(1);
                while let Some(&byte) = bytes.next() {
                    match byte {
                        b'*' => text += &text[text.len() - 1..].repeat(usize::from(bytes.next().unwrap() - 29)),
                        _ => text.push(byte.into()),
                    }
                }
                return text;
            }
        }
        panic!("no reply");
    }

    fn ask(&mut self, packet: &str) -> String {
        self.send(packet);
        self.reply()
    }

    fn wait_for(&mut self, status: GdbStatus) {
        assert!((0..5000).any(|_| self.turn() == status));
    }
}

#[test]
fn registers_and_memory_are_read_and_written() {
    let mut client = Client::new();
    let registers = client.ask("g");
    assert_eq!((&registers[15 * 8..16 * 8], &registers[16 * 8..][..2]), ("00800000", "03"));
    assert_eq!(client.ask(&format!("G78563412{}c3000080", &registers[8..16 * 8])), "OK");
    assert_eq!([client.rig.value("r0"), client.rig.value("psr")], [0x1234_5678, 0x8C00_0003]);
    assert_eq!([client.ask("M9000,2:abcd"), client.ask("m9000,4")], ["OK", "abcd0000"]);
    assert!(client.ask("m20000,4").starts_with('E') && client.ask("M3800000,1:00").starts_with('E'));
}

#[test]
fn breakpoints_work_in_both_directions() {
    let mut client = Client::new();
    assert!(client.ask("qSupported:swbreak+").contains("ReverseContinue+"));
    client.ask("Z0,801c,4");
    for (packet, reason, pc, pass) in [
        ("c", "swbreak", "Outer", 1),
        ("c", "swbreak", "Outer", 2),
        ("s", "S05", "Outer+4", 2),
        ("bs", "S05", "Outer", 2),
        ("bc", "swbreak", "Outer", 1),
        ("bc", "replaylog:begin", "0", 0),
    ] {
        assert!(client.ask(packet).contains(reason), "{packet}");
        assert_eq!([client.rig.value("pc"), client.rig.value("r4")], [client.rig.value(pc), pass], "{packet}");
    }
}

#[test]
fn a_watchpoint_stops_short_of_its_access() {
    let mut client = Client::new();
    let sum = client.rig.value("Sum");
    client.ask(&format!("Z2,{sum:x},4"));
    assert!(client.ask("c").contains(&format!("watch:{sum:x}")));
    client.rig.script("assert pc == StoreSum && [Sum] == 0\nstep 4");
    assert!(client.ask("bc").contains("watch:"));
    client.rig.script("assert pc == StoreSum+4 && [Sum] != 0");
}

#[test]
fn an_interrupt_stops_the_machine_and_leaving_frees_it() {
    let mut client = Client::new();
    client.ask("Z0,9000,4");
    client.send("c");
    client.stream.write_all(&[3]).unwrap();
    assert_eq!(client.reply(), "S02");
    assert!(!client.rig.debugger.is_running());
    client.send("D");
    client.wait_for(GdbStatus::Detached);
    assert!(client.rig.debugger.is_running() && client.rig.debugger.breakpoints().is_empty());

    client.stream = TcpStream::connect((Ipv4Addr::LOCALHOST, client.server.port())).unwrap();
    client.send("k");
    client.wait_for(GdbStatus::Killed);
}

#[test]
fn a_client_that_speaks_something_else_is_dropped_unheard() {
    let mut client = Client::new();
    client.stream.write_all(b"POST / HTTP/1.1\r\n\r\n$M9000,1:01#75").unwrap();
    assert!((0..20).all(|_| client.turn() == GdbStatus::Waiting));
    assert_eq!(client.rig.value("[&9000]"), 0);
    assert!(!client.rig.debugger.is_running());
}

#[test]
fn malformed_packets_are_refused_and_change_nothing() {
    let mut client = Client::new();
    client.ask("qSupported:swbreak+;multiprocess+");
    client.ask("Z0,801c,4");
    let (registers, before) = (client.ask("g"), client.rig.everything());
    for packet in [
        "M9000,4:01",
        "M9000,1:0102",
        "M9000,1:1",
        "M9000,1:zz",
        "M9000",
        "X9000,4:a",
        "Mffffffff,2:0101",
        "m9000",
        "m2000000,ffffffff",
        "G00",
        &format!("G{}", "1".repeat(registers.len() + 2)),
        "P0=01",
        "P99=01000000",
        "P0",
        "Z0",
        "Z2,ffffffff,4",
        "cxyz",
        "vCont;?!",
        "qRcmd,7",
        "qRcmd,ff",
    ] {
        let reply = client.ask(packet);
        assert!(reply.starts_with('E') || reply.is_empty(), "{reply} to {packet}");
        assert_eq!(client.rig.everything(), before, "{packet}");
    }
    client.stream.write_all(b"$M9000,1:01#00$M9000,1:01").unwrap();
    assert_eq!(client.ask("g"), registers);
    assert_eq!(client.rig.everything(), before);
    assert_eq!(client.rig.debugger.breakpoints().len(), 1);
    assert!(client.ask("c").contains("swbreak"));
}

fn little_endian(word: u32) -> String {
    format!("{:08x}", word.swap_bytes())
}

#[test]
fn return_addresses_are_shown_without_flags_and_keep_them() {
    let mut client = Client::new();
    client.rig.script("until CallOuter\nset psr &F0000003\nuntil InnerEnd");
    let [stack, link, stacked] = ["sp", "lr", "[sp+4]"].map(|text| client.rig.value(text));
    assert_eq!(stacked, client.rig.value("AfterOuter") | 0xF000_0003);
    let before = client.rig.everything();

    let (registers, frame) = (client.ask("g"), client.ask(&format!("m{stack:x},8")));
    assert_eq!(registers[14 * 8..][..8], little_endian(client.rig.value("CallInner+4")));
    assert_eq!(frame[8..], little_endian(client.rig.value("AfterOuter")));
    assert_eq!(client.ask(&format!("m{:x},1", stack + 7)), "00");
    // R14_svc.
    assert_eq!(client.ask("p22"), little_endian(link));

    for packet in
        [format!("G{registers}"), format!("Pe={}", &registers[14 * 8..][..8]), format!("M{stack:x},8:{frame}")]
    {
        assert_eq!(client.ask(&packet), "OK");
        assert_eq!(client.rig.everything(), before, "{packet}");
    }
    client.rig.script("set lr &E0001235");
    assert_eq!(client.ask("pe"), little_endian(0xE000_1235));
}

#[test]
fn every_banked_register_is_read_and_written() {
    let mut client = Client::new();
    let names = [("usr", 8), ("fiq", 8), ("irq", 13), ("svc", 13)]
        .into_iter()
        .flat_map(|(mode, first)| (first..15).map(move |number| format!("r{number}_{mode}")));
    let description = client.ask("qXfer:features:read:target.xml:0,fff");
    let described: Vec<_> =
        description.split("<reg name=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    for (number, name) in (17..).zip(names) {
        assert_eq!(described[number as usize], name);
        assert_eq!(client.ask(&format!("P{number:x}={}", little_endian(number << 20))), "OK");
        assert_eq!(client.rig.value(&name), number << 20);
        assert_eq!(client.ask(&format!("p{number:x}")), little_endian(number << 20));
    }
}

#[test]
fn steps_pass_over_swis_and_interrupts_in_both_directions() {
    let mut client = Client::new();
    client.rig.script("run 30ms\nuntil Irq\nback 12");
    let start = client.rig.timeline.machine().instructions();
    let mut places = Vec::new();
    for _ in 0..30 {
        places.push(client.rig.value("pc"));
        assert_eq!(client.ask("s"), "S05");
    }
    assert!(places.iter().all(|pc| *pc >= 0x8000) && places.contains(&client.rig.value("AfterSwi")), "{places:x?}");
    assert!(client.rig.timeline.machine().instructions() > start + 45);
    for place in places.into_iter().rev() {
        assert_eq!(client.ask("bs"), "S05");
        assert_eq!(client.rig.value("pc"), place);
    }
}
