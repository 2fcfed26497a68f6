//! The fast engine's state, which is only a cache: a copy of a machine starts without it.

use syracuse_arm::Cpu;

use super::interpreter::portable;
#[cfg(target_arch = "x86_64")]
use super::native::Native;
use crate::Limit;
use crate::hardware::Hardware;

#[derive(Default)]
pub(crate) enum Fast {
    #[default]
    Unstarted,
    #[cfg(target_arch = "x86_64")]
    Native(Box<Native>),
    Portable,
}

impl Clone for Fast {
    fn clone(&self) -> Self {
        Self::Unstarted
    }
}

impl Fast {
    #[inline]
    pub fn run_slice(&mut self, cpu: &mut Cpu, hardware: &mut Hardware, limit: &Limit) {
        if matches!(self, Self::Unstarted) {
            *self = Self::start(cpu, hardware);
        }
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Native(native) => native.run_slice(cpu, hardware, limit),
            _ => portable::run_slice(cpu, hardware, limit),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[cold]
    fn start(cpu: &mut Cpu, hardware: &mut Hardware) -> Self {
        Native::new(cpu, hardware).map_or(Self::Portable, |native| Self::Native(Box::new(native)))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn start(_cpu: &mut Cpu, _hardware: &mut Hardware) -> Self {
        Self::Portable
    }
}
