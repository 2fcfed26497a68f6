//! The list of calls that a program shows when it dies.

use std::fmt::Write;

use syracuse_kernel::layout::{APPLICATION, CAM, psr};
use syracuse_kernel::{Calls, Result, memory};

use super::languages;
use super::unwind::{Context, Save};
use crate::client::{Client, routines};
use crate::streams;

pub const ILLEGAL_ADDRESS: &str = "Illegal address (e.g. wildly outside array bounds)";
/// In the word before a function that has its name before that, over the length of the name.
const NAME_MARKER: u32 = 0xFFFF_FF00;
const NAME_MARK: u32 = 0xFF00_0000;

pub fn register(calls: &mut Calls) {
    routines! { calls,
        "_backtrace" => backtrace,
        "_rd1chk" => |client| check_address(client, 1),
        "_rd2chk" => |client| check_address(client, 2),
        "_rd4chk" => |client| check_address(client, 4),
    }
}

/// The first argument is zero, or else the second is a bad address; the third is an unwind block.
fn backtrace(client: &mut Client) -> Result {
    let [reason, address, block] = client.args();
    let context = Context::read(client, block)?;
    let text = if reason == 0 { postmortem(client, context)? } else { bad_address(client, address, context)? };
    streams::complain(client, &text)?;
    client.then_branch_to("exit_in_failure")
}

/// For code that was compiled to check its pointers.
fn check_address(client: &mut Client, alignment: u32) -> Result {
    let address = client.reg(0);
    client.os.charge(30);
    if address >= APPLICATION && address.is_multiple_of(alignment) && client.os.read_byte(address).is_ok() {
        return Ok(());
    }
    client.blame_call();
    let text = bad_address(client, address, Context::of_registers(client, &client.registers()))?;
    streams::complain(client, &text)?;
    client.then_branch_to("exit_in_failure")
}

fn bad_address(client: &Client, address: u32, context: Context) -> Result<String> {
    Ok(format!("\n{ILLEGAL_ADDRESS}\n(address {address:08x})\n\n{}", calls(client, context)?))
}

pub fn postmortem(client: &Client, context: Context) -> Result<String> {
    Ok(format!("\nPostmortem requested\n{}", calls(client, context)?))
}

fn calls(client: &Client, context: Context) -> Result<String> {
    let languages = languages::all(client)?;
    let mut text = String::new();
    for context in context.chain(client) {
        let pc = context.pc & psr::PC;
        let place = match context.save(client) {
            _ if pc >= CAM => "shared library function".into(),
            Some(save) if languages.iter().any(|language| language.holds(pc)) => {
                text += &arguments(client, &context, save);
                name(client, save).map_or("anonymous function".into(), |name| format!("function {name}"))
            }
            _ => "unknown procedure".into(),
        };
        writeln!(text, "{pc:x} in {place}").ok();
    }
    Ok(text)
}

/// The instruction that saves the registers is one of a function's first few.
fn name(client: &Client, save: Save) -> Option<String> {
    let mut before = (1..=4).map(|count| save.address.wrapping_sub(count * 4));
    let marker =
        before.find(|&address| client.os.read_word(address).is_ok_and(|word| word & NAME_MARKER == NAME_MARK))?;
    let length = client.os.read_word(marker).ok()? & !NAME_MARKER;
    client.os.read_string(marker.wrapping_sub(length)).ok()
}

/// Those that the frame holds, each with what it points to if it might be a pointer.
fn arguments(client: &Client, context: &Context, save: Save) -> String {
    let mut text = String::new();
    for (n, address) in context.saved_registers(save).filter(|&(n, _)| n < 4) {
        let value = client.os.system_word(address);
        write!(text, "  Arg{}: {value:#010x} {}", n + 1, value as i32).ok();
        let is_pointer = value.is_multiple_of(4) && (APPLICATION..memory::application_end(client.os)).contains(&value);
        if let Some(words) = client.os.read_words::<4>(value).ok().filter(|_| is_pointer) {
            write!(text, " -> [{}]", words.map(|word| format!("{word:#010x}")).join(" ")).ok();
        }
        text.push('\n');
    }
    text
}
