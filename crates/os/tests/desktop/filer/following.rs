//! Changes that are made on the host.

use syracuse_media::volume::Volume;

use super::desk::{Desk, TEXT, parts, put};

#[test]
fn a_window_follows_its_folder() {
    let mut desk = Desk::switched_on(&[("Folder.First", TEXT, b"")], "Filer_OpenDir HostFS::Work.$.Folder\nDesktop");
    desk.discs.have_fingerprints = true;
    desk.wait(1000);
    put(desk.work(), "Folder.Second", TEXT, b"");
    desk.wait(1000);
    desk.find("Second");
    for path in ["Folder.First", "Folder.Second", "Folder"] {
        desk.work().remove(&parts(path)).unwrap();
    }
    desk.wait(1000);
    assert!(!desk.shows("Folder") && !desk.shows("OK"));
}

#[test]
fn a_window_closes_quietly_when_its_disc_goes() {
    let mut desk = Desk::switched_on(&[("First", TEXT, b"")], "Filer_OpenDir HostFS::Work.$\nDesktop");
    desk.discs.have_fingerprints = true;
    desk.wait(1000);
    desk.find("First");
    desk.discs.trees.clear();
    desk.wait(1000);
    assert!(!desk.shows("First") && !desk.shows("OK"));
}
