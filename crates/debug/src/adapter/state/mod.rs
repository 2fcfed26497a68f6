//! What lasts from one request to the next.

mod client;
mod containers;
mod progress;
mod wanted;

pub(super) use client::Client;
pub(super) use containers::{Container, Containers};
pub use progress::Plan;
pub(super) use progress::{Moment, Phase, Progress};
pub(super) use wanted::{Group, Placed, Report, Site, StopOptions, WantedStop, WantedStops};

#[derive(Default)]
pub(super) struct State {
    pub client: Client,
    pub plan: Plan,
    pub progress: Progress,
    pub stops: WantedStops,
    pub containers: Containers,
}
