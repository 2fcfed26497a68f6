//! The started program's output, its input at the console, and its end.

use std::time::Duration;

use syracuse_console::{InputEncoder, OutputDecoder};
use syracuse_machine::Input;

use super::Session;

/// Of output that nobody takes, about this many of the latest bytes are kept. It is more than one run can print.
const MOST_KEPT: usize = 4 << 20;
const GAP: &str = "[earlier output has been dropped]\n";

#[derive(Default)]
pub(super) struct Console {
    decoder: OutputDecoder,
    text: String,
    encoder: InputEncoder,
    wish: Option<InputWish>,
    return_code: Option<i32>,
}

/// See [`Notice::WantsInput`](syracuse_machine::Notice::WantsInput).
#[derive(Clone, Copy)]
struct InputWish {
    enough: usize,
    patience: Option<Duration>,
}

impl Console {
    pub(super) fn hear_output(&mut self, bytes: &[u8]) {
        self.decoder.decode(bytes, &mut self.text);
        self.trim();
    }

    pub(super) fn hear_wish(&mut self, enough: u32, centiseconds: Option<u32>) {
        let patience = centiseconds.map(|centiseconds| Duration::from_millis(u64::from(centiseconds) * 10));
        self.wish = Some(InputWish { enough: enough as usize, patience });
    }

    pub(super) fn hear_exit(&mut self, code: i32) {
        self.return_code = Some(code);
    }

    /// Drops the oldest of the text that has not been taken, if there is too much.
    fn trim(&mut self) {
        if self.text.len() > 2 * MOST_KEPT {
            let cut = self.text.floor_char_boundary(self.text.len() - MOST_KEPT);
            self.text.replace_range(..cut, GAP);
        }
    }
}

impl Session {
    /// What the started program has printed since the last call, if [`Options::hears_output`](crate::Options) is set.
    pub fn take_program_output(&mut self) -> String {
        std::mem::take(&mut self.console.text)
    }

    /// Set once the started program has ended.
    pub fn return_code(&self) -> Option<i32> {
        self.console.return_code
    }

    /// Whether the program is about to read its standard input. The machine must then not be run until this is false.
    pub fn wants_input(&self) -> bool {
        self.console.wish.is_some()
    }

    /// How long it is willing to wait for that, unless it is for ever.
    pub fn input_patience(&self) -> Option<Duration> {
        self.console.wish?.patience
    }

    /// Gives it the next bytes of its standard input, which may be cut anywhere. No bytes are the end.
    pub fn give_input(&mut self, bytes: &[u8]) {
        let (console, is_end) = (&mut self.console, bytes.is_empty());
        let keys = console.encoder.encode(bytes, is_end);
        console.wish.take_if(|wish| {
            wish.enough = wish.enough.saturating_sub(keys.len());
            wish.enough == 0 || keys.contains(&b'\r') || is_end
        });
        if !keys.is_empty() {
            self.timeline.input(Input::Console(keys.into()));
        }
        if is_end {
            self.timeline.input(Input::Console(Vec::new().into()));
        }
    }

    /// Lets it find that nothing has been typed.
    pub fn give_no_input(&mut self) {
        self.console.wish = None;
    }

    /// The program is to start again. What it printed before is kept until it is taken.
    pub(super) fn restart_console(&mut self) {
        self.console = Console { text: self.take_program_output(), ..Console::default() };
    }
}
