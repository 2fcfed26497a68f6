//! Device interrupts, the vertical sync and the centisecond tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use syracuse_machine::ioc::irq_a;
use syracuse_machine::ioc::register::{TIMER_GO, TIMER_HIGH, TIMER_LOW, TIMER_SIZE};
use syracuse_riscos::os_byte::variable;
use syracuse_riscos::{error, event, os_byte, service, swi, vector};

use super::leftovers::note_routine;
use super::vectors::{event, try_vector, vector_is_claimed};
use super::{clocks, later};
use crate::layout::{IOC_CONTROL_COPY, MONOTONIC_TIME, ioc, psr};
use crate::runtime::{Entrance, Exit};
use crate::{Calls, Continuation, Error, Module, Os, Result, Routine};

/// A device's number is its bit in IOC's registers A (0 to 7) and B (8 to 15).
pub mod device {
    pub const VSYNC: u32 = 3;
    pub const TIMER_0: u32 = 5;
    pub const SOUND: u32 = 9;
    pub const PODULE_FIQ: u32 = 8;
    pub const SERIAL: u32 = 10;
    pub const PODULE: u32 = 13;
    pub const KEYBOARD_TRANSMIT: u32 = 14;
    pub const KEYBOARD_RECEIVE: u32 = 15;
}

/// Most urgent first.
const PRIORITY: [u32; 16] = [7, 6, 9, 3, 5, 15, 14, 8, 10, 11, 13, 12, 0, 1, 2, 4];
const MOST_ROUTINES: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Interrupts {
    /// Oldest first; the newest gets the interrupt.
    drivers: BTreeMap<u32, Vec<Driver>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Driver {
    routine: Routine,
    /// For the lines that podules share: the address and mask that tell whether it is this one.
    status: Option<(u32, u32)>,
}

impl Interrupts {
    pub(super) fn keep_only(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.drivers.values_mut().for_each(|drivers| drivers.retain(|driver| is_kept(driver.routine.address)));
    }
}

/// The hook for each centisecond.
pub struct Tick;
/// The hook for each vertical sync.
pub struct Vsync;
/// A question for the serial port. Until it is open, a program may be driving the chip itself.
pub struct IsSerialPortOpen(pub bool);

impl Module for Interrupts {
    const TITLE: &str = "interrupts";

    fn register(calls: &mut Calls) {
        calls.trap("trap_interrupt", dispatch);
        calls.device(device::VSYNC, vertical_sync);
        calls.device(device::TIMER_0, tick);
        calls.vector(vector::IRQ, mask_unclaimed);
        calls.swi(swi::OS_IntOn, |os| os.frame.link &= !psr::I);
        calls.swi(swi::OS_IntOff, |os| os.frame.link |= psr::I);
        calls.swi(swi::OS_EnterOS, |os| os.frame.link |= psr::SVC);
        calls.swi(swi::OS_ReadMonotonicTime, |os| os.set_reg(0, os.system_word(MONOTONIC_TIME)));
        calls.swi(swi::OS_ClaimDeviceVector, |os| claim_or_release_device(os, true));
        calls.swi(swi::OS_ReleaseDeviceVector, |os| claim_or_release_device(os, false));
        calls.os_byte(os_byte::AWAIT_VSYNC, await_vsync);
        for number in [service::RELEASE_FIQ, service::CLAIM_FIQ, service::CLAIM_FIQ_IN_BACKGROUND] {
            calls.service_call(number, grant_fast_interrupts);
        }
        calls.continuation::<AwaitVsync>();
    }

    fn start(os: &mut Os) -> Result {
        program_ioc(os)
    }
}

pub fn set_device_enabled(os: &mut Os, device: u32, enabled: bool) {
    let (register, bit) = (if device < 8 { ioc::IRQ_MASK_A } else { ioc::IRQ_MASK_B }, 1 << (device % 8));
    let mask = os.machine.bus_read(register) as u8;
    os.machine.bus_write_byte(register, if enabled { mask | bit } else { mask & !bit });
}

fn program_ioc(os: &mut Os) -> Result {
    os.write_word(os.rom.irq1_vector, os.rom.irq_dispatch)?;
    install_default_fiq_handler(os)?;
    // The outputs stay high, but for bit 5, which would mute the speaker.
    os.write_byte(IOC_CONTROL_COPY, 0xDF)?;
    for (register, value) in [(ioc::CONTROL, 0xDF), (ioc::IRQ_MASK_A, 0), (ioc::IRQ_MASK_B, 0)] {
        os.machine.bus_write_byte(register, value);
    }
    // Timer 0 gives 100 Hz, and timer 3 the keyboard's 31,250 baud.
    for (timer, latch) in [(0, 19_999_u16), (3, 1)] {
        for (offset, value) in [(TIMER_LOW, latch as u8), (TIMER_HIGH, (latch >> 8) as u8), (TIMER_GO, 0)] {
            os.machine.bus_write_byte(ioc::TIMERS + timer * TIMER_SIZE + offset, value);
        }
    }
    os.machine.bus_write_byte(ioc::IRQ_CLEAR, irq_a::LATCHED);
    set_device_enabled(os, device::VSYNC, true);
    set_device_enabled(os, device::TIMER_0, true);
    Ok(())
}

fn install_default_fiq_handler(os: &mut Os) -> Result {
    const FIQ_VECTOR: u32 = 0x1C;
    os.machine.bus_write_byte(ioc::FIQ_MASK, 0);
    os.write_words(FIQ_VECTOR, &os.read_words::<3>(os.rom.fiq_default)?)
}

/// Serves the most urgent of the requests in R0 and R1.
pub fn dispatch(os: &mut Os) -> Result {
    os.frame.exit = Exit::Quietly;
    let requests = os.reg(0) & 0xFF | (os.reg(1) & 0xFF) << 8;
    let Some(device) = next_to_serve(os, requests) else { return Ok(()) };
    os.charge(20);
    let drivers = Interrupts::of(os).drivers.get(&device).cloned().unwrap_or_default();
    let is_asking = |driver: &&Driver| {
        driver.status.is_none_or(|(address, mask)| os.machine.peek(address & psr::PC).unwrap_or(0) & mask != 0)
    };
    if let Some(driver) = drivers.iter().rev().find(is_asking) {
        os.machine.cpu_mut().set_reg(12, driver.routine.r12);
        os.jump(driver.routine.address & psr::PC | os.frame.psr);
        return Ok(());
    }
    if !has_service(os, device) {
        try_vector(os, vector::IRQ, &[0, 0, 0, ioc::CONTROL]);
        return Ok(());
    }
    os.serve(Entrance::Device(device)).unwrap_or(Ok(()))
}

fn has_service(os: &Os, device: u32) -> bool {
    let is_left_to_programs = device == device::SERIAL && !os.ask::<IsSerialPortOpen>().0;
    !is_left_to_programs && os.registry.service(Entrance::Device(device)).is_some()
}

/// A device that would only be masked comes last: a program that serves it ahead of the kernel may have looked just
/// before it asked, and sees it with the next interrupt.
fn next_to_serve(os: &Os, requests: u32) -> Option<u32> {
    let mut asking = PRIORITY.into_iter().filter(|device| requests >> device & 1 != 0);
    let most_urgent = asking.clone().next();
    if os.rom.is_first_release() || vector_is_claimed(os, vector::IRQ) {
        return most_urgent;
    }
    let has_driver = |device: u32| Interrupts::of(os).drivers.get(&device).is_some_and(|drivers| !drivers.is_empty());
    asking.find(|device| has_driver(*device) || has_service(os, *device)).or(most_urgent)
}

/// The owner of IrqV: stops an interrupt that nobody serves from coming again.
pub fn mask_unclaimed(os: &mut Os) {
    let [a, b] = [ioc::IRQ_REQUEST_A, ioc::IRQ_REQUEST_B].map(|requests| os.machine.bus_read(requests) & 0xFF);
    let unserved = PRIORITY.into_iter().find(|device| (a | b << 8) >> device & 1 != 0 && !has_service(os, *device));
    if let Some(device) = unserved {
        set_device_enabled(os, device, false);
    }
}

fn vertical_sync(os: &mut Os) -> Result {
    os.machine.bus_write_byte(ioc::IRQ_CLEAR, 1 << device::VSYNC);
    os.set_byte_variable(variable::VSYNC_COUNT, os.byte_variable(variable::VSYNC_COUNT).wrapping_sub(1));
    os.charge(60);
    os.run_hooks(Vsync)?;
    event(os, &[event::VSYNC]);
    Ok(())
}

fn tick(os: &mut Os) -> Result {
    os.machine.bus_write_byte(ioc::IRQ_CLEAR, 1 << device::TIMER_0);
    os.set_system_word(MONOTONIC_TIME, os.system_word(MONOTONIC_TIME).wrapping_add(1));
    os.charge(290);
    clocks::tick(os);

    os.run_hooks(Tick)?;
    if vector_is_claimed(os, vector::TICKER) {
        try_vector(os, vector::TICKER, &[]);
    }
    later::call_those_due(os);
    Ok(())
}

/// The rest of OS_Byte 19, given the count of vertical syncs when it began.
#[derive(Clone, Serialize, Deserialize)]
struct AwaitVsync(u8);

impl Continuation for AwaitVsync {
    const NAME: &str = "await vsync";

    fn resume(self, os: &mut Os) -> Result {
        if self.0 == os.byte_variable(variable::VSYNC_COUNT) {
            await_vsync(os);
        }
        Ok(())
    }
}

fn await_vsync(os: &mut Os) {
    os.wait();
    os.then(AwaitVsync(os.byte_variable(variable::VSYNC_COUNT)));
}

/// With no other owner, the kernel grants every claim and release.
fn grant_fast_interrupts(os: &mut Os) -> Result {
    os.frame.returned.r[1] = service::CLAIMED;
    install_default_fiq_handler(os)
}

fn claim_or_release_device(os: &mut Os, claim: bool) -> Result {
    let [device, address, r12, status, mask, ..] = os.frame.r;
    if device >= 16 {
        return Err(Error::new(error::BAD_DEVICE, "Bad device number"));
    }
    let status = matches!(device, device::PODULE | device::PODULE_FIQ).then_some((status, mask));
    let driver = Driver { routine: Routine { address, r12 }, status };
    let drivers = Interrupts::of_mut(os).drivers.entry(device).or_default();
    drivers.retain(|&other| other != driver);
    if claim {
        if drivers.len() >= MOST_ROUTINES {
            return Err(Error::system_heap_full());
        }
        drivers.push(driver);
        note_routine(os, address);
    }
    Ok(())
}
