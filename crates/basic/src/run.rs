//! A turn of the interpreter: it obeys statements until ARM code has to run, or time has to pass.

use syracuse_kernel::layout::psr;
use syracuse_kernel::{Error, Module, Os, Registers};
use syracuse_machine::{Pause, Processor, Time};

use crate::Basic;
use crate::cost::{SPEED_WITH_CACHE, TURN};
use crate::fault::{self, Fault, Result};
use crate::pacer::{Pacer, Paused};
use crate::runtime::lines::Line;
use crate::runtime::{Entry, Interpreter, Kind, Mode, Next, Op, Place, Unit, Upcoming, Value, workspace};
use crate::units::Cache;

/// What a round of each of the ROM's two loops takes in an ARM3's cache.
const ROUND_CYCLES: u64 = 4;
const CACHED_ROUND_CYCLES: u64 = 21;

/// The trap that starts a turn at a statement, and that carries on after a pause.
pub const STATEMENT_TRAP: &str = "trap_basic_statement";

const SWI: u32 = 0xEF00_0000;
const BRANCH: u32 = 0xEA00_0000;
const HARDWARE_ERROR: u32 = 1 << 31;

/// Why a turn has ended.
enum Ending {
    /// This is the next statement.
    TimeUp(Entry),
    Swi(u32, Registers),
    Code(u32, [u32; 13]),
    Leave(&'static str, u32),
    Return(u32),
    /// There is nowhere to report an error.
    Broken(Fault),
}

/// Takes a turn that starts with `first`, or the rest of one that was paused, and sends the processor on.
pub fn turn(os: &mut Os, first: impl FnOnce(&mut Interpreter) -> Result<Next>) -> syracuse_kernel::Result {
    let pause = os.machine.take_pause();
    let mut basic = Interpreter::new(os.machine);
    let (outcome, pacer) = match pause {
        Some(pause) => (Ok(basic.recall(&pause).next()), Pacer::resuming(&basic, pause.statement)),
        None => (first(&mut basic), Pacer::new(&basic)),
    };
    let ending = match run(&mut os.modules.get_mut::<Basic>().cache, &mut basic, outcome, pacer) {
        Ok(ending) => ending,
        Err(Paused(statement, upcoming)) => {
            let notes = basic.notes(upcoming);
            os.machine.begin_pause(Pause { statement, trap: os.rom.entry(STATEMENT_TRAP)?, notes });
            // The processor stays where it is.
            os.jump(os.machine.cpu().pc() | os.machine.cpu().psr());
            return Ok(());
        }
    };
    basic.set(workspace::STACK, basic.sp);
    basic.set(workspace::POSITION, basic.position);
    basic.set(workspace::NEXT_STATEMENT, if let Ending::TimeUp(entry) = ending { entry.address } else { 0 });
    let (sp, cost) = (basic.sp, basic.cost);
    depart(os, ending, sp, cost)
}

fn run(
    cache: &mut Cache,
    basic: &mut Interpreter,
    mut outcome: Result<Next>,
    mut pacer: Pacer,
) -> std::result::Result<Ending, Paused> {
    let mut mode = Mode::Statement;
    let turn = basic.turn_length();
    loop {
        let (mut entry, step) = match outcome {
            Ok(Next::Go(entry, step)) => (entry, step),
            Ok(Next::Swi(number, r)) => return Ok(Ending::Swi(number, r)),
            Ok(Next::Code(address, r)) => return Ok(Ending::Code(address, r)),
            Ok(Next::Leave(name, r0)) => return Ok(Ending::Leave(name, r0)),
            Ok(Next::Return(link)) => return Ok(Ending::Return(link)),
            Err(fault) if matches!(mode, Mode::Start | Mode::Report | Mode::BadProgram) => {
                return Ok(Ending::Broken(fault));
            }
            Ok(Next::Raise | Next::Continue) | Err(_) => match catch(basic, outcome.err(), &mut pacer)? {
                Ok(entry) => (entry, 0),
                Err(fault) => return Ok(Ending::Broken(fault)),
            },
        };
        if step == 0 && matches!(entry.mode, Mode::Statement | Mode::Assembler) {
            basic.operands.clear();
            pacer.pass(basic, Upcoming::Statement(entry))?;
            if basic.cost >= turn {
                return Ok(Ending::TimeUp(entry));
            } else if basic.escape_is_pending() && basic.may_break_in(entry.address) {
                // At the end of a line, it is the next that is broken into.
                basic.position = basic.line_at(entry.address).map_or(basic.position, Line::text);
                entry = Entry::of(Mode::Escape);
            }
        } else if basic.cost == u32::MAX {
            // Only a stack that has been tampered with leads round and round with no statement.
            return Ok(Ending::Broken(fault::CORRUPT_STACK));
        }
        mode = entry.mode;
        outcome = cache.unit(basic, entry).and_then(|unit| obey(basic, unit, step));
    }
}

/// Raises the fault, if there is one, and finds the error's handler.
#[cold]
fn catch(
    basic: &mut Interpreter,
    fault: Option<Fault>,
    pacer: &mut Pacer,
) -> std::result::Result<Result<Entry>, Paused> {
    if fault == Some(fault::BAD_PROGRAM) && basic.get(workspace::QUITS) == 0 {
        // No handler can be trusted, and it does not count as an error.
        return Ok(basic.reset_stack().map(|()| Entry::of(Mode::BadProgram)));
    } else if let Some(fault) = fault {
        let place = if fault.number & HARDWARE_ERROR == 0 {
            String::new()
        } else {
            format!(" at &{:08X}", basic.machine.cpu().pc())
        };
        if let Err(fault) = basic.raise(fault.number, format!("{}{place}", fault.message).as_bytes()) {
            return Ok(Err(fault));
        }
    }
    pacer.pass(basic, Upcoming::Handler)?;
    Ok(basic.enter_handler())
}

#[inline]
fn obey(basic: &mut Interpreter, unit: &Unit, after_step: u16) -> Result<Next> {
    if after_step == 0 {
        basic.charge(unit.cost);
        basic.position = unit.position.unwrap_or(basic.position);
    }
    let mut index = *unit.after_steps.get(usize::from(after_step)).ok_or(fault::CORRUPT_STACK)?;
    loop {
        let op = unit.ops.get(index).ok_or(fault::CORRUPT_STACK)?;
        index += 1;
        match op {
            // Integers are the commonest, and are quicker apart.
            Op::Push(Value::Integer(integer)) => basic.push(*integer),
            Op::Load(Place { address, kind: Kind::Integer }) => basic.word(*address).map(|word| basic.push(word))?,
            Op::Push(value) => basic.operands.push(value.clone()),
            Op::Load(place) => basic.load(*place).map(|value| basic.push(value))?,
            Op::Run(run) => run(basic)?,
            Op::Named(name, run) => run(basic, name)?,
            Op::Step(number, step) => {
                // A step that ends its statement comes back to the next one, so it may change its own.
                basic.afterwards = match unit.ops.get(index) {
                    Some(&Op::Go(next)) => (next, 0),
                    _ => (unit.entry, *number),
                };
                match step(basic)? {
                    Next::Continue => {}
                    next => return Ok(next),
                }
            }
            Op::Jump(target) => index = *target,
            Op::JumpIfZero(target) => {
                if basic.pop_integer()? == 0 {
                    index = *target;
                }
            }
            Op::Go(entry) => return Ok(Next::to(*entry)),
            Op::Fail(fault) => return Err(fault),
        }
    }
}

/// The ROM counts R14 down before it goes on, so that interrupts are served and DMA takes its share meanwhile.
fn depart(os: &mut Os, ending: Ending, sp: u32, cost: u32) -> syracuse_kernel::Result {
    let mut loops = u64::from(cost) * loops_for_256(os.machine.config().processor()) / 256;
    let entry = match ending {
        Ending::TimeUp(Entry { address, mode }) => {
            os.machine.cpu_mut().set_reg(10, mode as u32);
            os.machine.cpu_mut().set_reg(11, address);
            if os.machine.cache_is_on() {
                loops = loops * ROUND_CYCLES / CACHED_ROUND_CYCLES;
                "basic_cached_pause"
            } else {
                "basic_pause"
            }
        }
        Ending::Swi(number, r) => {
            let distance = os.rom.entry("basic_answered")?.wrapping_sub(workspace::CALL_SLOT + 12);
            let code = [SWI | number & 0xFF_FFFF, BRANCH | distance >> 2 & 0xFF_FFFF];
            os.machine.poke_bytes(workspace::CALL_SLOT, code.map(u32::to_le_bytes).as_flattened());
            set_registers(os, &r);
            os.machine.cpu_mut().set_reg(12, workspace::CALL_SLOT);
            "basic_swi"
        }
        Ending::Code(address, r) => {
            os.set_system_word(workspace::CALL_SLOT, address);
            set_registers(os, &r);
            "basic_call"
        }
        Ending::Leave(name, r0) => {
            set_registers(os, &[r0, 0, 0]);
            name
        }
        Ending::Broken(fault) => {
            let block = os.error_block(&Error::new(fault.number, format!("{}: {}", Basic::TITLE, fault.message)));
            set_registers(os, &[block]);
            "basic_fail"
        }
        Ending::Return(link) => {
            let speed = os.machine.config().turbo_cpu.max(1) * if os.has_cache() { SPEED_WITH_CACHE } else { 1 };
            os.machine.charge(Time::from_micros((cost.min(TURN) / speed).into()));
            os.jump(link);
            return Ok(());
        }
    };
    let status = os.machine.cpu().psr() & (psr::I | psr::F | psr::MODE);
    if status & psr::MODE == psr::USR {
        os.machine.cpu_mut().set_reg(13, sp);
    }
    os.machine.cpu_mut().set_reg(14, loops.clamp(1, i32::MAX as u64) as u32);
    os.jump(os.rom.entry(entry)? | status);
    Ok(())
}

/// How often the ROM's loop goes round for 256 units of cost. It gains more than Acorn's BASIC does from an ARM250's bus,
/// and from an ARM3's cache.
fn loops_for_256(processor: Processor) -> u64 {
    match processor {
        Processor::Arm2 => 208,
        Processor::Arm250 => 286,
        Processor::Arm3 { .. } => 272,
    }
}

fn set_registers(os: &mut Os, values: &[u32]) {
    for (register, &value) in values.iter().enumerate() {
        os.machine.cpu_mut().set_reg(register, value);
    }
}
