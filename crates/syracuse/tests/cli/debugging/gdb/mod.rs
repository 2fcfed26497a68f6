//! The program as GDB's server, on a loopback port of its own choosing.

mod protocol;
mod real_gdb;

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr};

use crate::Bench;

/// The program, waiting for GDB. It is ended when this is dropped.
struct Server {
    child: Child,
    port: u16,
    /// Kept open, so that the program can go on writing to it.
    _errors: BufReader<ChildStderr>,
}

impl Server {
    fn start(bench: &Bench, arguments: &[&str]) -> Self {
        let mut child = bench.headless(arguments).args(["--gdb", "0"]).spawn().unwrap();
        let mut errors = BufReader::new(child.stderr.take().unwrap());
        let port_in = |line: String| line.split_once("target remote 127.0.0.1:")?.1.parse().ok();
        let port = (&mut errors).lines().find_map(|line| port_in(line.unwrap())).expect("no port was announced");
        Self { child, port, _errors: errors }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
