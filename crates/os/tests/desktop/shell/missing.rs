//! What only Acorn's ROM has.

use syracuse_machine::Notice;

use super::user::{Disc, User};

#[test]
fn acorns_applications_say_that_they_are_missing() {
    let ways = [
        ("Run Resources:$.Apps.!Edit Notes", "Edit"),
        ("Desktop Filer_Run Resources:$.Apps.!Calc", "Calculator"),
        ("Desktop Desktop_Paint", "Paint"),
        ("Desktop Run Drawing", "Draw"),
    ];
    for (command, application) in ways {
        let mut user = User::new(Disc::default().with("Drawing", 0xAFF, "Draw"), command);
        user.wait(1000);
        let wanted = format!("needs Acorn's {application} application");
        let notices = user.rig.notices();
        assert!(
            matches!(&notices[..], [Notice::Unsupported(what)] if what.contains(&wanted)),
            "{command}: {notices:?}"
        );
    }
}
