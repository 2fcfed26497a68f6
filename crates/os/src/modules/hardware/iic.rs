//! IIC_Control, which drives the bus on two of IOC's pins. The clock and CMOS chip is on it, and the A4's battery manager.

use serde::{Deserialize, Serialize};
use syracuse_kernel::layout::{IOC_CONTROL_COPY, ioc};
use syracuse_kernel::{Calls, Error, Module, Os, Result};
use syracuse_riscos::{error, swi};

const DATA: u8 = 1 << 0;
const CLOCK: u8 = 1 << 1;
/// In a device's address.
const READING: u8 = 1;
/// Nine bits at 100 kHz.
const CYCLES_A_BYTE: u32 = 720;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Iic;

impl Module for Iic {
    const TITLE: &str = "IIC";
    const VERSION: Option<&str> = Some("0.12");

    fn register(calls: &mut Calls) {
        calls.swi(swi::IIC_Control, control);
        calls.rest_of_chunk(swi::IIC_Control, |_| Err(Error::swi_out_of_range(error::NO_SUCH_SWI, Self::TITLE)));
    }
}

fn control(os: &mut Os) -> Result {
    let [address, buffer, length, ..] = os.frame.r;
    let mut bytes = os.read_bytes(buffer, length)?;
    os.charge((length + 1).saturating_mul(CYCLES_A_BYTE));
    // The data line falls while the clock is high to start, and rises to stop.
    drive(os, &[CLOCK | DATA, CLOCK, 0]);
    let outcome = transfer(os, address as u8, &mut bytes);
    drive(os, &[0, CLOCK, CLOCK | DATA]);
    outcome?;
    if address as u8 & READING == 0 { Ok(()) } else { os.write_bytes(buffer, &bytes) }
}

fn transfer(os: &mut Os, address: u8, bytes: &mut [u8]) -> Result {
    send(os, address)?;
    if address & READING == 0 {
        return bytes.iter().try_for_each(|&byte| send(os, byte));
    }
    let count = bytes.len();
    for (received, byte) in (1..).zip(bytes) {
        *byte = (0..8).fold(0, |byte, _| byte << 1 | u8::from(clock_bit(os, true)));
        // All but the last are acknowledged.
        clock_bit(os, received == count);
    }
    Ok(())
}

fn send(os: &mut Os, byte: u8) -> Result {
    for bit in (0..8).rev() {
        clock_bit(os, byte >> bit & 1 != 0);
    }
    let is_acknowledged = !clock_bit(os, true);
    if is_acknowledged { Ok(()) } else { Err(Error::new(error::NO_IIC_ACKNOWLEDGE, "No acknowledge from IIC device")) }
}

/// Gives the level that the data line had, which a device may have pulled low.
fn clock_bit(os: &mut Os, is_high: bool) -> bool {
    let data = if is_high { DATA } else { 0 };
    drive(os, &[data, data | CLOCK]);
    let level = os.machine.bus_read(ioc::CONTROL) as u8 & DATA;
    drive(os, &[data]);
    level != 0
}

fn drive(os: &mut Os, levels: &[u8]) {
    let others = os.system_byte(IOC_CONTROL_COPY) & !(CLOCK | DATA);
    for level in levels {
        os.machine.bus_write_byte(ioc::CONTROL, others | level);
    }
}
