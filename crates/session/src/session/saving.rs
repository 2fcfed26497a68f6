//! Keeping the host's files up with the machine, while it runs and however it ends.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use syracuse_machine::Time;

use super::{Message, Session};
use crate::error::{Error, Result, shown};
use crate::media::Media;
use crate::store::full;

const CMOS_INTERVAL: Duration = Duration::from_millis(250);
/// How long a guest that is half-way through changing a disc is given to finish, when the session ends.
const GRACE: Time = Time::from_secs(3);

impl Session {
    /// Catches up with what the machine has written, and with its having gone back in time.
    pub(crate) fn observe(&mut self) {
        let machine = self.debugger.machine();
        if std::mem::replace(&mut self.jumps, self.debugger.jumps()) != self.jumps {
            self.has_halted = false;
            self.media.floppies.follow_rewind(machine, &mut self.media.messages);
        }
        self.media.floppies.observe(machine);
    }

    pub(crate) fn save_cmos(&mut self) {
        let Some(file) = &mut self.cmos else { return };
        let cmos = self.debugger.machine().cmos();
        if let Err(error) = file.save(cmos) {
            file.start_from(cmos);
            self.media.messages.push(Message::Warning(format!("the machine's configuration is not saved: {error}")));
        }
    }

    pub(crate) fn write_back(&mut self, now_or_never: bool) {
        self.observe();
        let Media { floppies, host, messages, .. } = &mut self.media;
        floppies.write_back(self.debugger.machine().now(), now_or_never, messages);
        let writes = host.hard_discs.iter().map(|disc| disc.writes()).sum();
        if writes != self.hard_disc_writes.0 {
            self.hard_disc_writes = (writes, Instant::now());
        }
        host.write_back(self.hard_disc_writes.1.elapsed() > Duration::from_millis(100), now_or_never, messages);
        self.ports.drain(messages);
        self.follow_copies();
        if now_or_never || self.cmos_checked.elapsed() >= CMOS_INTERVAL {
            self.cmos_checked = Instant::now();
            if std::mem::take(&mut self.cmos_has_changed) || now_or_never {
                self.save_cmos();
            } else if let Some(file) = &self.cmos {
                self.cmos_has_changed = !file.changes(self.debugger.machine().cmos()).is_empty();
            }
        }
    }

    /// Makes a restart, or resuming, use the copy that a hard disc has gone on with.
    fn follow_copies(&mut self) {
        for (disc, file) in self.media.host.hard_discs.iter_mut().zip(&mut self.media.hard_disc_files) {
            let Some(copy) = disc.moved_to.take() else { continue };
            let original = std::mem::replace(file, full(&copy));
            let names = self.options.files.iter_mut().chain(&mut self.software).chain(&mut self.title.path);
            names.filter(|name| full(name) == original).for_each(|name| name.clone_from(file));
        }
    }

    /// Whether one of the next [`tick`](Self::tick)s will wait for the host's disc. There is a quarter of a second's notice.
    pub fn is_about_to_write(&self) -> bool {
        self.cmos_has_changed || self.media.floppies.is_about_to_write() || self.media.host.is_about_to_write()
    }

    fn is_unsaved(&mut self) -> bool {
        self.media.floppies.is_unsaved() || self.media.host.is_unsaved()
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
            .and_then(|()| self.media.floppies.save_in(folder, &mut saved))
            .and_then(|()| self.media.host.save_in(folder, &mut saved))
            .map_err(|error| Error::writing(folder, &error))?;
        self.follow_copies();
        Ok(saved)
    }

    /// Finds somewhere for changes that would otherwise end with the session, and says where.
    pub(crate) fn rescue(&mut self) -> Result<()> {
        let beside = self.media.host.hard_discs.iter().filter(|disc| disc.is_unsaved()).find_map(|disc| disc.home());
        let kept = self
            .options
            .profile
            .as_ref()
            .map(|profile| profile.folder().join("rescued"))
            .or(self.options.overlays.clone());
        let mut result = Ok(());
        for folder in [beside.map(Path::to_owned), kept, Some(std::env::temp_dir())].into_iter().flatten() {
            if self.is_unsaved() {
                result = self.save_changes_in(&folder).map(|saved| {
                    let say = |path: &PathBuf| Message::Warning(format!("the unsaved changes are in {}", shown(path)));
                    self.media.messages.extend(saved.iter().map(say));
                });
            }
        }
        result
    }

    /// Lets a guest that is between a directory and its map finish, so that the image is left whole.
    pub(super) fn finish_disc_change(&mut self) {
        self.observe();
        let (deadline, was_running) = (self.machine().now() + GRACE, self.debugger.is_running());
        while self.media.floppies.is_mid_change(self.machine().now()) && self.machine().now() < deadline {
            let before = self.machine().now();
            self.debugger.resume();
            let _ = self.debugger.run(&mut self.media.host, before + Time::from_millis(20));
            self.observe();
            if !was_running {
                self.debugger.pause();
            }
            if self.machine().now() == before {
                break;
            }
        }
    }

    /// Ends the session: saves everything, and keeps the title's picture and its state to resume from.
    /// Last words, such as where changes had to be put, go to `tell`.
    pub fn close_and(mut self, tell: impl FnMut(Message)) -> Result<()> {
        let finished = self.debugger.finish().map_err(Error::from);
        self.finish_disc_change();
        self.write_back(true);
        let rescued = self.rescue();
        let kept = self.keep_for_next_time();
        self.take_messages().into_iter().for_each(tell);
        rescued.and(finished).and(kept)
    }

    /// As [`close_and`](Self::close_and), with last words in the log.
    pub fn close(self) -> Result<()> {
        self.close_and(|message| log::warn!("{}", message.text()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.media.messages.clear();
        self.write_back(true);
        if let Err(error) = self.rescue() {
            log::error!("changes have been lost: {error}");
        }
        self.media.messages.iter().for_each(|message| log::warn!("{}", message.text()));
    }
}
