//! The templates of real applications must load, and look, as on RISC OS 3.10.

use std::fs::File;

use syracuse_media::volume::{Volume, walk};
use syracuse_media::{Media, Options};
use syracuse_testkit::{corpus, read_corpus};

use super::{desktop, run, save};
use crate::rig::{Player, acorn_rom};

const LOOSE_FILES: [&str; 3] = ["!DAA/Templates,fec", "!SPConv/Templates,fec", "!SPConv/TemplatOLD,fec"];
const ARCHIVES: [&str; 8] = [
    "AccuMouse.zip",
    "Extractor.zip",
    "director26.arc.bin",
    "fcfs110.arc.bin",
    "grab.zip",
    "irclient-015.zip",
    "makro.zip",
    "winctrl.zip",
];
const TEMPLATE_TYPE: u32 = 0xFEC;

fn files_in(archive: &str) -> Vec<(String, Vec<u8>)> {
    let source = File::open(corpus(&format!("titles/{archive}"))).unwrap();
    let Ok(Media::Files(mut tree)) = syracuse_media::open(archive, source, &Options::default()) else {
        panic!("{archive} holds no files")
    };
    let templates = walk(&mut tree).unwrap().into_iter().filter(|(_, entry)| entry.load >> 8 & 0xFFF == TEMPLATE_TYPE);
    templates.map(|(path, entry)| (path.join("."), tree.read(&path, 0, entry.length).unwrap())).collect()
}

/// Takes the sprite out of each of a loaded template's icons, since the two systems' own differ.
fn hide_sprites(player: &mut Player) {
    const SPRITE: u32 = 2;
    let count: u32 = player.play("", "@block+84").split_once('=').unwrap().1.parse().unwrap();
    for handle in 0..count {
        run(player, &format!("Wimp_SetIconState 0 [w,{handle},0,{SPRITE}]"));
    }
}

/// For each template: its sizes, what is loaded, and a picture of its work area.
fn results(start: &Player, file: &[u8]) -> Vec<String> {
    let (mut player, mut results) = (start.clone(), Vec::new());
    save(&mut player, "Templates", file);
    run(&mut player, "Wimp_OpenTemplate 0 \"Templates\" : Let next 0");
    run(&mut player, "Let name area : Let fonts area+16 : Let block area+&200 : Let space area+&4000");
    loop {
        let sizes = player.play("Poke name '*' : Wimp_LoadTemplate 0 0 0 0 -1 name next", "text:name r1 r2 r6");
        if sizes.ends_with("r6=0") || sizes.contains("error") {
            return results;
        }
        let load = "Poke fonts [0*8188] : Wimp_LoadTemplate 0 block space space+&4000 fonts name next : Let next r6";
        let loaded = player.play(load, "r2 hash:fonts:&7FF0");
        run(&mut player, "Poke block+64 [1] : Wimp_CreateWindow 0 block : Show w=r0");
        hide_sprites(&mut player);
        let open =
            "Open w 100 200 1200 900 : Poll : Wimp_GetWindowState 0 [w,0*8] : Poke buffer [@r1+4,@r1+8,@r1+12,@r1+16]";
        let picture = player.play(open, "screen:@buffer,@buffer+4,@buffer+8,@buffer+12");
        results.push(format!("{sizes}; {loaded}; {picture}"));
        run(&mut player, "Wimp_DeleteWindow 0 [w] : Poll");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_templates_are_the_same_on_risc_os() {
    let [theirs, ours] = [Some(acorn_rom()), None].map(desktop);
    let loose = LOOSE_FILES.map(|name| (name.into(), read_corpus(&format!("titles/{name}"))));
    let (mut count, mut differences) = (0, Vec::new());
    for (name, file) in loose.into_iter().chain(ARCHIVES.into_iter().flat_map(files_in)) {
        let [wanted, found] = [&theirs, &ours].map(|start| results(start, &file));
        assert!(!wanted.is_empty() && wanted.len() == found.len(), "{name}: {wanted:?} {found:?}");
        count += wanted.len();
        let differing = wanted.iter().zip(found).filter(|(wanted, found)| *wanted != found);
        differences.extend(differing.map(|(wanted, found)| format!("{name}\n  wants {wanted}\n  gave  {found}")));
    }
    assert!(differences.is_empty(), "of {count} templates:\n{}", differences.join("\n"));
}
