//! The Archimedes boards: wiring, time, engines and snapshots.
//!
//! A [`Machine`] is one owned value. The same inputs at the same emulated times give the same run on every host,
//! under either [`Engine`], however the run is cut into calls.

mod board;
mod checkpoint;
mod cmos;
mod config;
mod engine;
mod extension;
mod file_use;
mod hardware;
mod host;
mod in_trap;
mod input;
mod inspect;
mod limit;
mod lockstep;
mod machine;
mod model;
mod pause;
mod podule;
mod probes;
mod run;
mod snapshot;

pub use board::{Activity, Board};
pub use checkpoint::Checkpoint;
pub use cmos::{OsVersion, default_cmos, desktop_mode, fit_cmos};
pub use config::{Config, ConfigError, HardDiscGeometry, JoystickInterface, Monitor};
pub use engine::Engine;
pub use extension::{Caller, Firmware};
pub use file_use::FileUse;
pub use hardware::Frozen;
pub use host::{FileEvent, FileRequest, Host, NoHost, Reply, Request};
pub use input::{Input, Notice};
pub use limit::Limit;
pub use lockstep::{Divergence, lockstep};
pub use machine::Machine;
pub use model::{HardDiscKind, IoKind, MemcKind, Model, Processor, Spec};
pub use pause::{NO_STATEMENT, Pause, StatementStops};
pub use podule::{Computer, Podule};
pub use probes::{Chip, ChipWrite, LogEntry, Logged, NotedCall, Stop, Stops, Watch};
pub use snapshot::SnapshotError;
pub use syracuse_arm::{Cpu, Exception, Fpa, Mode, psr};
pub use syracuse_chips::keyboard::Key;
pub use syracuse_chips::vidc::{AUDIO_RATE, Frame, Rect};
pub use syracuse_chips::{Time, ioc, memc, vidc};

/// The 240 bytes of battery-backed memory, in the operating system's order.
pub type Cmos = [u8; 240];
