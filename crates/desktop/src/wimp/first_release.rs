//! The few calls that the first release answered. Its ROM has no desktop, and its states and recordings rely on these.

use syracuse_kernel::{Os, Result, offer_unknown};
use syracuse_riscos::swi;

use super::tasks::slots;

const VERSION: u32 = 310;
const TASK_HANDLE: u32 = 0x0001_0000;
const SELECT_MODE: u8 = 22;

pub fn select_mode(os: &mut Os, number: u32) {
    os.print_bytes(vec![SELECT_MODE, number as u8]);
}

pub fn serve(os: &mut Os, number: u32) -> Result {
    const OK: u32 = 1;
    const READ_MODE: u32 = 1;
    const READ_VERSION: u32 = 7;
    const USUAL_MODE: u32 = 12;
    match (number, os.reg(0)) {
        (swi::Wimp_Initialise, _) => os.set_regs(&[VERSION, TASK_HANDLE]),
        (swi::Wimp_StartTask, command) => os.command(&os.read_string(command)?),
        (swi::Wimp_ReportError, block) => {
            os.print(&format!("{}\n", os.read_error(block).message));
            os.set_reg(1, OK);
        }
        (swi::Wimp_SetMode, mode) => select_mode(os, mode),
        (swi::Wimp_SlotSize, _) => slots::slot_size(os),
        (swi::Wimp_ReadSysInfo, READ_MODE) => os.set_reg(0, USUAL_MODE),
        (swi::Wimp_ReadSysInfo, READ_VERSION) => os.set_reg(0, VERSION),
        (swi::Wimp_ReadSysInfo, _) => os.set_reg(0, 0),
        (swi::Wimp_CloseDown | swi::Wimp_CommandWindow, _) => {}
        _ => {
            os.report_lack("a reset, to bring in a ROM with the desktop");
            return offer_unknown(os, number);
        }
    }
    Ok(())
}
