//! The system as a machine's firmware: it serves the ROM's traps.

use std::collections::BTreeMap;
use std::sync::Arc;

use syracuse_machine::{Caller, Firmware, Host, Machine, Notice, Time};

use super::saving;
use crate::cli::Boot;
use crate::input::Input;
use crate::runtime::{Core, Frame, Service, States, handler};
use crate::{Migration, Os, Registry, Result, Rom, cli, program};

/// What a particular system is made of.
pub struct Design {
    pub registry: Registry,
    /// The step from each older version of the saved state, starting with the first. These are for changes that move
    /// things between modules: each module has its own list for the rest.
    pub migrations: &'static [Migration],
    /// The directory of a ROM that has none of its own.
    pub undescribed_rom: &'static [(&'static str, u32)],
}

#[derive(Clone)]
pub struct System {
    pub(super) design: &'static Design,
    pub(super) boot: Boot,
    pub(super) core: Core,
    pub(super) modules: States,
    linked: Option<Arc<Linked>>,
}

/// A ROM image, with its directory read and its traps' numbers matched to their services.
struct Linked {
    image: Arc<[u8]>,
    rom: Rom,
    reset_trap: Option<u32>,
    traps: BTreeMap<u32, &'static Service>,
}

impl System {
    pub fn new(design: &'static Design, boot: Boot) -> Self {
        Self { design, boot, core: Core::default(), modules: design.registry.fresh_states(), linked: None }
    }

    /// For a debugger, which may look before any trap has had the directory read.
    fn with_rom<T>(&self, machine: &Machine, look: impl FnOnce(&Rom) -> T) -> Option<T> {
        match self.linked.as_ref().filter(|linked| Arc::ptr_eq(&linked.image, machine.rom())) {
            Some(linked) => Some(look(&linked.rom)),
            None => Rom::read(machine.rom(), self.design.undescribed_rom).ok().as_ref().map(look),
        }
    }

    /// Reads the directory again only when the machine has another image.
    fn link(&mut self, image: &Arc<[u8]>) -> std::result::Result<Arc<Linked>, String> {
        if let Some(linked) = self.linked.as_ref().filter(|linked| Arc::ptr_eq(&linked.image, image)) {
            return Ok(linked.clone());
        }
        let rom = Rom::read(image, self.design.undescribed_rom)?;
        let services = self.design.registry.traps().iter();
        let traps = services.filter_map(|(name, service)| Some((rom.find(name)?, service))).collect();
        let linked = Linked { image: image.clone(), reset_trap: rom.find("trap_reset"), rom, traps };
        Ok(self.linked.insert(Arc::new(linked)).clone())
    }
}

impl Firmware for System {
    fn trap(&mut self, number: u32, machine: &mut Machine, host: &mut dyn Host) {
        let linked = match self.link(machine.rom()) {
            Ok(linked) => linked,
            Err(cause) => {
                let message = format!("The built-in system's ROM is damaged ({cause}): reset the machine");
                return machine.notify(Notice::Crash(message));
            }
        };
        let frame = Frame::on_entry(machine);
        let registry = &self.design.registry;
        let mut os =
            Os { machine, host, rom: &linked.rom, modules: &mut self.modules, frame, core: &mut self.core, registry };
        let outcome = match linked.traps.get(&number) {
            Some(service) => service(&mut os),
            None if linked.reset_trap == Some(number) => reset(&mut os, self.boot.clone()),
            None => guest_returned(&mut os, number),
        };
        os.finish(outcome);
    }

    fn last_error(&self) -> Option<u32> {
        // The buffer starts with the address of the error.
        Some(crate::layout::ERROR_BUFFER + 4)
    }

    fn turn_wheel(&mut self, dx: i32, dy: i32, now: Time) {
        self.modules.get_mut::<Input>().turn_wheel([dx, dy], now);
    }

    fn inner_swi_entry(&self, machine: &Machine) -> Option<u32> {
        self.with_rom(machine, |rom| rom.numbered_swi)
    }

    fn take_input(&mut self, bytes: &[u8]) {
        self.modules.get_mut::<crate::console::Started>().take_input(bytes);
    }

    fn callers(&self, machine: &Machine) -> Vec<Caller> {
        let waiting = self.core.tasks.present.waiting.iter().enumerate().rev();
        let callers = |rom: &Rom| waiting.map(|(depth, waiting)| waiting.as_caller(rom, depth as u32)).collect();
        self.with_rom(machine, callers).unwrap_or_default()
    }

    fn error_handler(&self) -> Option<u32> {
        Some(self.core.tasks.present.routine(handler::ERROR).address)
    }

    fn clone_box(&self) -> Box<dyn Firmware> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        saving::save(self)
    }

    fn load(&mut self, bytes: &[u8]) -> std::result::Result<(), String> {
        saving::load(self, bytes).map_err(|cause| format!("the built-in system's state: {cause}"))
    }
}

/// There are two runs of traps for guest code to return to, each with one for every depth of call.
fn guest_returned(os: &mut Os, trap: u32) -> Result {
    match trap.checked_sub(os.rom.trap_passed_on).filter(|&depth| depth < os.rom.deepest_call) {
        Some(depth) => os.come_back(depth, true),
        None => os.come_back(trap.checked_sub(os.rom.trap_returned).unwrap_or(os.rom.deepest_call), false),
    }
}

fn reset(os: &mut Os, boot: Boot) -> Result {
    *os.core = Core::default();
    *os.modules = os.registry.fresh_states();
    for module in os.registry.modules() {
        (module.start)(os)?;
    }
    program::stop_unplugged(os)?;
    cli::boot(os, boot)
}
