//! Recording video.

use std::path::Path;
use std::sync::Arc;

use syracuse_machine::Frame;
use syracuse_session::Session;

use super::reporter::Reporter;
use crate::window::host::capture::Movie;

#[derive(Default)]
pub struct Camera(Option<Movie>);

impl Camera {
    pub fn is_filming(&self) -> bool {
        self.0.is_some()
    }

    pub fn start(&mut self, session: &Session, folder: &Path, border: bool, reporter: &Reporter) {
        self.stop(reporter);
        match Movie::start(session.machine().frame(), border, folder, &session.title().name) {
            Ok(movie) => self.0 = Some(movie),
            Err(error) => reporter.fail("The video could not be started", format!("{}: {error}.", folder.display())),
        }
    }

    pub fn add_sound(&mut self, samples: &[[i16; 2]]) {
        if let Some(movie) = &mut self.0 {
            movie.add_sound(samples);
        }
    }

    pub fn add_frame(&mut self, frame: &Arc<Frame>, reporter: &Reporter) {
        let has_failed = self.0.as_mut().is_some_and(|movie| !movie.add_frame(frame.clone()));
        if has_failed {
            self.stop(reporter);
        }
    }

    pub fn stop(&mut self, reporter: &Reporter) {
        let Some((path, outcome)) = self.0.take().map(Movie::finish) else { return };
        match outcome {
            Ok(()) => reporter.note(format!("Video saved as {}", path.display())),
            Err(error) => {
                let text = format!("{}: {error}. Make room on that disc and record again.", path.display());
                reporter.fail("The video was cut short", text);
            }
        }
    }
}
