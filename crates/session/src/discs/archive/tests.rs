use syracuse_media::file_type::INCOMPLETE;

use super::*;

/// An archive that holds `Doc`, and the machine's count of calls on it.
struct Rig {
    archive: Archive,
    call: usize,
}

type State = (Vec<Change>, Vec<Change>);

fn path(text: &str) -> Vec<String> {
    text.split('.').map(str::to_owned).collect()
}

/// Each file as `name=text`.
fn files(tree: &mut Tree) -> String {
    let mut files = syracuse_media::volume::walk(tree).unwrap();
    files.retain(|(_, entry)| !entry.is_directory);
    let describe = |(path, _): (Vec<String>, _)| {
        format!("{}={}", path.join("."), String::from_utf8(tree.read(&path, 0, u32::MAX).unwrap()).unwrap())
    };
    files.into_iter().map(describe).collect::<Vec<_>>().join(" ")
}

impl Rig {
    fn new() -> Self {
        let mut tree = Tree::new("Test");
        tree.save(&path("Doc"), 0, 0, b"old").unwrap();
        Self { archive: Archive::open(tree, "Test", None, None), call: 0 }
    }

    fn try_to(&mut self, request: FileRequest<'_>) -> Result<Reply, VolumeError> {
        self.call += 1;
        self.archive.serve(self.call - 1, &request).unwrap()
    }

    fn ask(&mut self, request: FileRequest<'_>) {
        self.try_to(request).unwrap();
    }

    fn tell(&mut self, name: &str, event: fn(&[String]) -> FileEvent<'_>) {
        self.archive.notify(self.call, event(&path(name)));
    }

    fn save(&mut self, name: &str, text: &str) {
        self.ask(FileRequest::Save { path: &path(name), load: 0, exec: 0, data: text.as_bytes() });
    }

    fn write(&mut self, name: &str, offset: u32, text: &str) {
        self.tell(name, |path| FileEvent::StillReplacing { path });
        self.ask(FileRequest::Write { path: &path(name), offset, data: text.as_bytes() });
    }

    fn start_replacing(&mut self, name: &str, text: &str) {
        self.tell(name, |path| FileEvent::Replacing { path });
        self.save(name, "");
        self.write(name, 0, text);
    }

    fn close(&mut self, name: &str) {
        self.tell(name, |path| FileEvent::Closed { path });
    }

    fn state(&self) -> State {
        self.archive.changes_before(self.call)
    }

    fn load(&mut self, (changes, old_files): &State) {
        self.archive.return_to(Some(changes), old_files);
        self.call = 0;
    }

    fn rewind(&mut self, call: usize) {
        self.archive.take_back_from(call);
        self.call = call;
    }

    fn seen(&mut self) -> String {
        files(self.archive.tree())
    }

    /// What a later run finds in the overlay, and then in each that has been set aside.
    fn saved(&mut self) -> Vec<String> {
        self.archive.gather();
        let all = std::iter::once(&self.archive.kept).chain(&self.archive.replaced);
        all.map(|changes| files(&mut Edited::new(self.archive.original.clone(), changes).tree)).collect()
    }
}

#[test]
fn the_changes_that_a_state_brings_are_saved_with_the_first_write() {
    let mut elsewhere = Rig::new();
    elsewhere.save("One", "1");
    elsewhere.ask(FileRequest::Remove { path: &path("Doc") });
    let mut rig = Rig::new();
    rig.save("Here", "h");
    rig.load(&elsewhere.state());
    assert_eq!(rig.saved(), ["Doc=old Here=h"]);
    rig.save("Two", "2");
    assert_eq!(rig.saved(), ["Here=h One=1 Two=2"]);
}

#[test]
fn so_are_those_that_a_recording_brings() {
    let mut rig = Rig::new();
    rig.archive.repeat(0, &FileRequest::Save { path: &path("One"), load: 0, exec: 0, data: b"1" });
    rig.call = 1;
    assert_eq!(rig.saved(), ["Doc=old"]);
    rig.save("Two", "2");
    assert_eq!(rig.saved(), ["Doc=old One=1 Two=2"]);
}

#[test]
fn files_of_two_timelines_are_never_paired() {
    for also_newer in [None, Some("Idx")] {
        let mut rig = Rig::new();
        rig.save("Dat", "1");
        rig.save("Idx", "1");
        let state = rig.state();
        rig.ask(FileRequest::Remove { path: &path("Doc") });
        also_newer.into_iter().chain(["Dat", "More"]).for_each(|name| rig.save(name, "2"));
        let newer = rig.seen();
        rig.load(&state);
        assert_eq!(rig.saved(), [newer.as_str()]);
        rig.save("Idx", "3");
        assert_eq!(rig.saved(), ["Dat=1 Doc=old Idx=3", &newer]);
    }
}

#[test]
fn the_old_file_stays_until_the_new_one_is_closed() {
    let mut rig = Rig::new();
    rig.start_replacing("Doc", "ne");
    assert_eq!(rig.seen(), "Doc=ne");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=ne"]);
    rig.write("Doc", 2, "w");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=new"]);
    rig.close("Doc");
    assert_eq!(rig.saved(), ["Doc=new"]);
    let (changes, old_files) = rig.state();
    assert!(old_files.is_empty() && rig.archive.is_as_at(&changes, &old_files));
}

#[test]
fn a_reset_shows_both_and_the_next_try_spares_the_first() {
    let mut rig = Rig::new();
    rig.tell("Doc", |path| FileEvent::WritingOver { path });
    rig.write("Doc", 0, "O");
    rig.tell("", |_| FileEvent::Reset);
    assert_eq!(rig.seen(), "Doc=old Doc~unfinished=Old");
    assert!(rig.archive.messages[0].text().contains("Doc~unfinished"));
    rig.start_replacing("Doc", "again");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=Old Doc~unfinished2=again"]);
}

#[test]
fn a_state_goes_on_with_a_save() {
    let mut rig = Rig::new();
    rig.start_replacing("Doc", "ne");
    let state = rig.state();
    rig.saved();
    assert!(rig.archive.is_as_at(&state.0, &state.1));
    for mut rig in [rig, Rig::new()] {
        rig.load(&state);
        rig.write("Doc", 2, "w");
        assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=new"]);
        rig.close("Doc");
        assert_eq!(rig.saved(), ["Doc=new"]);
    }
}

#[test]
fn going_back_to_before_a_save_shows_the_old_file() {
    let mut rig = Rig::new();
    rig.start_replacing("Doc", "half");
    rig.rewind(0);
    assert_eq!(rig.seen(), "Doc=old");
    rig.save("Other", "o");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=half Other=o"]);
}

#[test]
fn going_back_to_just_before_a_closing_leaves_the_save_unfinished() {
    let mut rig = Rig::new();
    rig.start_replacing("Doc", "new");
    let open = rig.call;
    rig.close("Doc");
    rig.save("Other", "o");
    rig.rewind(open);
    rig.write("Doc", 3, "er");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=newer", "Doc=new Other=o"]);
}

#[test]
fn a_copy_is_finished_by_its_addresses_and_one_that_is_given_up_leaves_the_old_file() {
    let (load, exec) = INCOMPLETE;
    let doc = path("Doc");
    let endings = [
        (FileRequest::SetInfo { path: &doc, load: 0, exec: 0, attributes: 3 }, "Doc=copy"),
        (FileRequest::Remove { path: &doc }, "Doc=old"),
    ];
    for (ending, expected) in endings {
        let mut rig = Rig::new();
        rig.tell("Doc", |path| FileEvent::Replacing { path });
        rig.ask(FileRequest::Save { path: &doc, load, exec, data: &[] });
        rig.write("Doc", 0, "copy");
        rig.close("Doc");
        assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=copy"]);
        rig.ask(ending);
        assert_eq!(rig.saved(), [expected]);
    }
}

#[test]
fn a_save_that_finds_no_room_leaves_the_old_file() {
    let mut rig = Rig::new();
    rig.start_replacing("Doc", "half");
    let too_long = FileRequest::SetLength { path: &path("Doc"), length: overlay::LIMIT as u32 };
    assert_eq!(rig.try_to(too_long), Err(VolumeError::DiscFull));
    rig.close("Doc");
    assert_eq!(rig.saved(), ["Doc=old Doc~unfinished=half"]);
}

#[test]
fn a_draft_moves_with_its_directory() {
    let mut rig = Rig::new();
    rig.ask(FileRequest::CreateDirectory { path: &path("A") });
    rig.ask(FileRequest::Rename { from: &path("Doc"), to: &path("A.Doc") });
    rig.start_replacing("A.Doc", "half");
    rig.saved();
    rig.ask(FileRequest::Rename { from: &path("A"), to: &path("B") });
    assert_eq!(rig.saved(), ["B.Doc=old B.Doc~unfinished=half"]);
}
