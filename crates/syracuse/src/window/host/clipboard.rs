//! The host's clipboard.

/// Opened on first use, and then kept: on X11, what was copied lasts only as long as its owner.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        if self.0.is_none() {
            self.0 = arboard::Clipboard::new().ok();
        }
        self.0.as_mut()
    }

    pub fn read(&mut self) -> Option<String> {
        self.open()?.get_text().ok()
    }

    pub fn write(&mut self, text: &str) {
        let _ = self.open().map(|clipboard| clipboard.set_text(text));
    }
}
