//! The ROM's directory, which names its entry points and its traps' numbers.
//!
//! A state carries the ROM that it was saved with, and is then served by newer code. So no address in the ROM is a
//! constant here: each is looked up by name in the image that the machine has.

use std::collections::BTreeMap;

use syracuse_riscos::charset;

use crate::layout::CAM;
use crate::{Error, Result};

/// At this offset in the image come the marker, the directory's offset and its number of entries. An entry is a word,
/// then a name and a zero.
const POINTER: usize = 8;
const MARKER: &[u8; 8] = b"Entries:";

type Entries = BTreeMap<String, u32>;

/// Makes a field of each name that the kernel cannot do without.
macro_rules! required {
    ($($name:ident)*) => {
        pub struct Rom {
            $(pub $name: u32,)*
            entries: Entries,
        }

        impl Rom {
            fn required_values(&self) -> impl Iterator<Item = u32> {
                [$(self.$name),*].into_iter()
            }

            /// Fails with the first name that is missing.
            fn new(entries: Entries) -> std::result::Result<Self, &'static str> {
                Ok(Self { $($name: *entries.get(stringify!($name)).ok_or(stringify!($name))?,)* entries })
            }
        }
    };
}

required! {
    irq1_vector callback_flag irq_semaphore wake_count
    reset swi_entry numbered_swi vector_owner irq_entry irq_dispatch fiq_default wait spend
    undefined_handler prefetch_abort_handler data_abort_handler address_handler branch_to_zero
    error_handler exit_handler breakpoint_handler callback_handler idle_handler application_return
    returned passed_on deepest_call trap_returned trap_passed_on
    channel_handler scheduler voices voices_end voice_size sound_log_table sound_scale_table
    modules modules_end module_size
}

impl Rom {
    /// Adds a directory to the end of an image, which has left room for the pointer to it.
    pub fn append_directory(image: &mut Vec<u8>, entries: &[(&str, u32)]) {
        let pointer =
            [&MARKER[..], &(image.len() as u32).to_le_bytes(), &(entries.len() as u32).to_le_bytes()].concat();
        image[POINTER..][..pointer.len()].copy_from_slice(&pointer);
        for (name, value) in entries {
            image.extend(value.to_le_bytes().into_iter().chain(name.bytes()).chain([0]));
        }
    }

    /// Reads an image's directory. One that has none is taken to be as `undescribed` says.
    pub(crate) fn read(image: &[u8], undescribed: &[(&str, u32)]) -> std::result::Result<Self, String> {
        let entries = match image.get(POINTER..).and_then(|rest| rest.strip_prefix(MARKER)) {
            Some(pointer) => read_entries(image, pointer).ok_or("its directory is cut short")?,
            None => undescribed.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
        };
        let rom = Self::new(entries).map_err(|name| format!("its directory lacks {name}"))?;
        if rom.is_valid() { Ok(rom) } else { Err("its directory has a value out of range".into()) }
    }

    /// The limits that sums on these values rely on.
    fn is_valid(&self) -> bool {
        self.required_values().all(|value| value < 1 << 28)
            && [self.reset, self.swi_entry, self.irq_entry, self.branch_to_zero].iter().all(|&entry| entry >= CAM)
            && (1..=0x100).contains(&self.deepest_call)
            && self.voice_size > 0
            && self.module_size > 0
            && self.modules_end.saturating_sub(self.modules) / self.module_size <= 0x100
    }

    /// That release's recordings end with a hash of RAM, so on its ROM a call that worked must do what it did.
    pub fn is_first_release(&self) -> bool {
        self.find("debugger_stops").is_none()
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.entries.get(name).copied()
    }

    /// For a module's own code, which the ROM of an older state may lack.
    pub fn entry(&self, name: &str) -> Result<u32> {
        self.find(name).ok_or_else(|| Error::unsupported(format!("a reset, to bring in a ROM with {name}")))
    }
}

fn read_entries(image: &[u8], pointer: &[u8]) -> Option<Entries> {
    let (offset, pointer) = take_word(pointer)?;
    let (count, _) = take_word(pointer)?;
    let mut rest = image.get(offset as usize..)?;
    let mut entries = Entries::new();
    for _ in 0..count {
        let (value, after) = take_word(rest)?;
        let length = after.iter().position(|&byte| byte == 0)?;
        entries.insert(charset::text(&after[..length]), value);
        rest = &after[length + 1..];
    }
    Some(entries)
}

fn take_word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(word, rest)| (u32::from_le_bytes(*word), rest))
}
