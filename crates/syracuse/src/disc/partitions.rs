//! The discs in one hard disc image, each as storage of its own.

use std::cell::RefCell;
use std::rc::Rc;

use syracuse_media::hard_disc::{Window, partitions};
use syracuse_media::volume::{Storage, VolumeError};

/// An image in which no disc is found is given whole, so that mounting it can say what is wrong.
pub(super) fn split(mut image: Box<dyn Storage>) -> Vec<Box<dyn Storage>> {
    let ranges = partitions(&mut image);
    if ranges.is_empty() {
        return vec![image];
    }
    let image = SharedImage(Rc::new(RefCell::new(image)));
    ranges.into_iter().map(|range| Box::new(Window::new(image.clone(), range)) as _).collect()
}

#[derive(Clone)]
struct SharedImage(Rc<RefCell<Box<dyn Storage>>>);

impl Storage for SharedImage {
    fn size(&self) -> u64 {
        self.0.borrow().size()
    }

    fn read_at(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), VolumeError> {
        self.0.borrow_mut().read_at(offset, buffer)
    }

    fn write_at(&mut self, offset: u64, data: &[u8]) -> Result<(), VolumeError> {
        self.0.borrow_mut().write_at(offset, data)
    }
}
