//! LIBRARY, INSTALL and OVERLAY. A library has a link to the one before it in front of its first line.

use syracuse_riscos::reason::os_file;
use syracuse_riscos::swi;

use super::loading;
use crate::expressions::{Compiler, targets, text};
use crate::fault::{self, Result};
use crate::runtime::{Interpreter, Kind, Next, Op, Scalar, workspace};

const LINK_SIZE: u32 = 4;
/// Unused here, but it keeps later variables where they are on RISC OS.
const OVERLAY_HEADER: u32 = 12;
/// What loading a library must leave for the stack.
const LEAST_FREE: u32 = 1024;

/// Pushes the name of a file and its size, with that of a link, in whole words.
fn name_and_size(c: &mut Compiler) -> Result {
    text(c)?;
    c.end()?;
    loading::measure(c);
    c.run(|basic| {
        let size = basic.pop_word()?.saturating_add(LINK_SIZE + 3) & !3;
        basic.push(size);
        if size.saturating_add(LEAST_FREE) > basic.free_memory() { Err(fault::NO_ROOM_FOR_LIBRARY) } else { Ok(()) }
    });
    Ok(())
}

fn add_to_list(basic: &mut Interpreter, list: u32, link: u32) -> Result {
    basic.set_word(link, basic.get(list))?;
    basic.set_word(list, link)
}

fn after_heap(basic: &mut Interpreter) -> Result {
    basic.push(basic.get(workspace::HEAP_END).wrapping_add(LINK_SIZE));
    Ok(())
}

fn check_loaded(basic: &mut Interpreter) -> Result<u32> {
    let start = basic.get(workspace::HEAP_END).wrapping_add(LINK_SIZE);
    Ok(basic.end_of_program(start).map_err(|_| fault::BAD_LIBRARY)? - start + LINK_SIZE)
}

/// Loads the file after the heap, which does not hold it yet.
fn load(c: &mut Compiler) -> Result {
    name_and_size(c)?;
    c.drop_operand();
    c.run(after_heap);
    loading::load_at(c);
    c.run(|basic| check_loaded(basic).map(drop));
    Ok(())
}

pub fn library(c: &mut Compiler) -> Result {
    load(c)?;
    c.run(after_heap);
    loading::crunch_if_wanted(c);
    c.run(|basic| {
        let size = check_loaded(basic)?;
        let link = basic.allocate(size, fault::NO_ROOM_FOR_LIBRARY)?;
        add_to_list(basic, workspace::LIBRARIES, link)
    });
    Ok(())
}

/// The library goes above a lowered HIMEM, where it outlasts programs.
pub fn install(c: &mut Compiler) -> Result {
    load(c)?;
    c.run(|basic| {
        let size = check_loaded(basic)?.next_multiple_of(4);
        let library = basic.read_bytes(basic.get(workspace::HEAP_END), size)?;
        let link = basic.get(workspace::HIMEM).wrapping_sub(size);
        basic.write(link, &library)?;
        basic.set(workspace::HIMEM, link);
        basic.reset_stack()?;
        add_to_list(basic, workspace::INSTALLED, link)
    });
    Ok(())
}

/// Makes room for the largest of the files. The operands are the array, the largest size so far, and the next index.
pub fn overlay(c: &mut Compiler) -> Result {
    let target = targets::target(c)?.filter(|target| target.kind() == Kind::Array(Scalar::Text));
    target
        .ok_or(fault::STRING_ARRAY_NEEDED)?
        .locate(c, |basic, name| targets::existing(basic, name, fault::STRING_ARRAY_NEEDED));
    c.end()?;
    c.push(0);
    c.push(0);
    let again = c.label();
    c.step(measure_overlay);
    c.run(|basic| {
        let [largest, index] = basic.pop_integers()?.map(|number| number as u32);
        let size = if basic.returned.r[0] == 0 { 0 } else { basic.returned.r[4] };
        let count = basic.array(basic.operand(0)?.place()?)?.count;
        basic.operands.extend([largest.max(size).into(), (index + 1).into(), (index + 1 >= count).into()]);
        Ok(())
    });
    c.add(Op::JumpIfZero(again));
    c.drop_operand();
    c.run(|basic| {
        let (size, names) = (basic.pop_word()?, basic.pop_place()?);
        let area = basic.allocate(size.saturating_add(OVERLAY_HEADER), fault::NO_ROOM_FOR_LIBRARY)?;
        basic.set(workspace::OVERLAY_AREA, area);
        basic.set(workspace::OVERLAY_LOADED, 0);
        basic.set_word(workspace::OVERLAY_NAMES, names.address)
    });
    Ok(())
}

fn measure_overlay(basic: &mut Interpreter) -> Result<Next> {
    let index = basic.pop_word()?;
    basic.push(index);
    let names = basic.array(basic.operand(2)?.place()?)?;
    let name = basic.load(names.element(index))?;
    if name.text()?.is_empty() {
        basic.returned.r[0] = 0;
        return Ok(Next::Continue);
    }
    let name = basic.hand_over(name.text()?)?;
    basic.call_swi(swi::OS_File, &[os_file::READ_INFO, name])
}
