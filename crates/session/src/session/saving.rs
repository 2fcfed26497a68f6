//! Keeping the host's files up with the machine, while it runs and however it ends.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use syracuse_machine::Time;

use super::Session;
use crate::discs::{Discs, Guest, HardDisc};
use crate::report::{Error, Message, Result, shown};
use crate::store::full;

const CMOS_INTERVAL: Duration = Duration::from_millis(250);
/// How long a guest that is half-way through changing a disc is given to finish, when the session ends. It is enough to
/// format a floppy.
const GRACE: Time = Time::from_secs(120);
const GRACE_STEP: Time = Time::from_millis(20);

impl Session {
    fn guest(&self) -> Guest {
        Guest::of(&self.timeline, self.rom.is_some())
    }

    /// Catches up with what the machine has written, and with its having gone back in time.
    pub(super) fn observe(&mut self) {
        if std::mem::replace(&mut self.jumps, self.timeline.jumps()) != self.jumps {
            self.has_halted = false;
        }
        self.debugger.follow(&self.timeline);
        let guest = self.guest();
        let Discs { floppies, host, messages, .. } = &mut self.discs;
        if let Some(held) = self.timeline.take_fork() {
            floppies.follow_fork(&held, messages);
        }
        host.take_back_from(self.timeline.calls_in_line());
        // While the machine goes over its past, or plays a recording, the host's discs stay where they had got to.
        let is_repeating = self.timeline.is_repeating();
        if !is_repeating {
            floppies.observe(self.timeline.machine(), guest);
            host.follow(guest);
        }
        let is_misremembered = host.hard_discs.iter().any(|disc| disc.may_be_misremembered(is_repeating));
        self.timeline.set_reset_cycles_power(is_misremembered);
    }

    /// Saves what is due, or with `at_once` all that is fit to be saved.
    pub(super) fn save_discs(&mut self, at_once: bool) {
        self.observe();
        self.discs.floppies.write_back(at_once, &mut self.discs.messages);
        self.discs.host.write_back(at_once);
        self.follow_copies();
    }

    pub(super) fn save_cmos(&mut self) {
        let Some(file) = &mut self.cmos else { return };
        let cmos = self.timeline.machine().cmos();
        if let Err(error) = file.save(cmos) {
            file.start_from(cmos);
            self.discs.messages.push(Message::Warning(format!("the machine's configuration is not saved: {error}")));
        }
    }

    pub(super) fn write_back(&mut self, at_once: bool) {
        self.save_discs(at_once);
        self.ports.drain(&mut self.discs.messages);
        if at_once || self.cmos_checked.elapsed() >= CMOS_INTERVAL {
            self.cmos_checked = Instant::now();
            if std::mem::take(&mut self.cmos_has_changed) || at_once {
                self.save_cmos();
            } else if let Some(file) = &self.cmos {
                self.cmos_has_changed = !file.changes(self.timeline.machine().cmos()).is_empty();
            }
        }
    }

    /// Makes a restart, or resuming, use the copy that a hard disc has gone on with.
    fn follow_copies(&mut self) {
        for (disc, file) in self.discs.host.hard_discs.iter_mut().zip(&mut self.discs.hard_disc_files) {
            let Some(copy) = disc.moved_to.take() else { continue };
            let original = std::mem::replace(file, full(&copy));
            let names = self.options.files.iter_mut().chain(&mut self.software.files).chain(&mut self.title.path);
            names.filter(|name| full(name) == original).for_each(|name| name.clone_from(file));
        }
    }

    /// Whether one of the next [`tick`](Self::tick)s will wait for the host's disc. There is a quarter of a second's notice.
    pub fn is_about_to_write(&self) -> bool {
        self.cmos_has_changed || self.discs.floppies.is_about_to_write() || self.discs.host.is_about_to_write()
    }

    fn is_unsaved(&self) -> bool {
        self.discs.floppies.is_unsaved() || self.discs.host.is_unsaved()
    }

    /// Saves the discs, the overlays and the CMOS now.
    pub fn flush(&mut self) -> Result<()> {
        self.write_back(true);
        if self.is_unsaved() {
            return Err(Error::Other("some changes cannot be saved where they belong; save them elsewhere".into()));
        }
        Ok(())
    }

    /// Saves in `folder` what could not be saved where it belongs, and returns the new files. Later changes follow it.
    pub fn save_changes_in(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        self.write_back(true);
        let mut saved = Vec::new();
        std::fs::create_dir_all(folder)
            .and_then(|()| self.discs.floppies.save_in(folder, &mut saved))
            .and_then(|()| self.discs.host.save_in(folder, &mut saved))
            .map_err(|error| Error::writing(folder, &error))?;
        self.follow_copies();
        Ok(saved)
    }

    /// Finds somewhere for changes that would otherwise end with the session, and says where.
    pub(super) fn rescue(&mut self) -> Result<()> {
        let beside = self.discs.host.hard_discs.iter().find(|disc| disc.is_unsaved()).map(HardDisc::folder);
        let mut result = Ok(());
        for folder in beside.into_iter().chain([self.discs.shelf.spare_folder(), std::env::temp_dir()]) {
            if self.is_unsaved() {
                result = self.save_changes_in(&folder).map(|saved| {
                    let say = |path: &PathBuf| Message::Warning(format!("the unsaved changes are in {}", shown(path)));
                    self.discs.messages.extend(saved.iter().map(say));
                });
            }
        }
        result
    }

    fn is_awaited(&self) -> bool {
        self.discs.floppies.is_awaited() || self.discs.host.hard_discs.iter().any(HardDisc::is_awaited)
    }

    /// Lets a guest that is in the middle of changing a disc finish, and saves the disc as that leaves it.
    pub(super) fn finish_disc_change(&mut self) {
        self.save_discs(true);
        self.discs.floppies.await_changes();
        self.discs.host.hard_discs.iter_mut().for_each(HardDisc::await_change);
        let deadline = self.timeline.furthest() + GRACE;
        // After a panic the machine cannot be trusted to run.
        while self.is_awaited() && self.machine().now() < deadline && !std::thread::panicking() {
            let before = self.machine().now();
            self.timeline.run_until(&mut self.discs.host, before + GRACE_STEP);
            self.save_discs(true);
            if self.machine().now() == before {
                break;
            }
        }
        self.discs.floppies.stop_waiting(&mut self.discs.messages);
        self.discs.host.hard_discs.iter_mut().for_each(HardDisc::stop_waiting);
    }

    /// Ends the session: saves everything, and keeps the title's picture and its state to resume from.
    /// The last messages, such as where changes had to be put, go to `tell`.
    pub fn close_and(mut self, mut tell: impl FnMut(Message)) -> Result<()> {
        let finished = self.finish_output_files();
        self.finish_disc_change();
        self.write_back(true);
        // Why the changes could not be saved comes before where they have gone.
        self.take_messages().into_iter().for_each(&mut tell);
        let rescued = self.rescue();
        let kept = self.keep_for_next_time();
        self.take_messages().into_iter().for_each(tell);
        self.is_closed = true;
        rescued.and(finished).and(kept)
    }

    /// As [`close_and`](Self::close_and), with the last messages in the log.
    pub fn close(self) -> Result<()> {
        self.close_and(|message| log::warn!("{}", message.text()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.take_messages();
        if !self.is_closed {
            self.finish_disc_change();
        }
        self.write_back(true);
        if let Err(error) = self.rescue() {
            log::error!("changes have been lost: {error}");
        }
        self.take_messages().iter().for_each(|message| log::warn!("{}", message.text()));
    }
}
