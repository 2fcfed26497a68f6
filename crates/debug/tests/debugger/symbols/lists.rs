//! Columns of numbers, what `nm` prints, and GNU ld's maps.

use super::refusal;
use crate::rig::{Rig, as_people_save_it};

fn load(rig: &mut Rig, text: impl AsRef<[u8]>) {
    rig.write("list", text);
    rig.script("symbols clear\nsymbols @list");
}

#[test]
fn a_column_of_any_width_is_hexadecimal_if_any_of_it_shows_so() {
    let mut rig = Rig::new();
    for list in [
        "008000 Main\n008010 Loop\n",
        "08000 Main\n08010 Loop\n",
        "8000 Main\n8010 Loop\nA850 Face\n",
        "Main 8000\nLoop 8010\nFace a850\n",
        "Main,0008000\nLoop,8010\n",
        "008000 Main\n008010 Loop\n1800000 Heap\n",
        "8000 Main\n8010 Loop\n1FD8000 Screen\n",
        "0000000000008000 Main\n0000000000008010 Loop\n",
        "00008000 Main // a 5\n00009000 T Other\nLoop = &8010\n",
        "Main EQU 32768\nLoop * 32784\n",
    ] {
        load(&mut rig, list);
        assert_eq!([rig.value("Main"), rig.value("Loop")], [0x8000, 0x8010], "{list}");
    }
    load(&mut rig, "Tile EQU 16777216\nSmall = 07\n");
    assert_eq!([rig.value("Tile"), rig.value("Small")], [1 << 24, 7]);
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    let mut rig = Rig::new();
    for (list, message) in [
        ("8000 Main\n8010 Loop\n", "line 1 ('8000 Main') could be hexadecimal or decimal; write 'Main = &8000'"),
        ("Main 32768\n", "or 'Main = 32768'"),
        ("Main 32768\nTile 16777216\n", "or 'Main = 32768'"),
        ("Main 32768\nLoop 0000A850\n", "or 'Main = 32768'"),
        ("Main = 008000\n", "write 'Main = &008000' or 'Main = 8000'"),
        ("A850 Face\n", "could each be the name"),
        ("00032768 T main\n00032852 T twice\n", "seem to be decimal"),
        ("00000000 T main\n00000000 D counter\n", "of an object file"),
        ("\na.o:\n00000010 T main\n", "of an object file"),
        ("SYMBOL TABLE:\n00008000 g       .text\t00000000 _start\n", "load the linked ELF file"),
        ("ARM GAS  a.s \t\t\tpage 1\n\n   1 0000 00009FE5 \t_start: ldr r0,=cnt\n", "load the linked ELF file"),
        ("00008000 T main\n0000801z T twice\n", "line 2 ("),
    ] {
        rig.write("list", list);
        assert!(refusal(&mut rig, "symbols @list").contains(message), "{list}");
    }
    load(&mut rig, "Start A:00008000\ncounter 01:00000008\n");
    assert!(refusal(&mut rig, "print counter").contains("has no address"));
}

const BSD: &str = "00000003 A LIVES\n00008000 00000054 T _ZN4Ship4moveEi\n000090bc 00000004 D counter\n         w maybe
00008054 00001028 T twice\n00008054 t $a\n";
const DEMANGLED_WITH_LINES: &str = "00000003 A LIVES\n00008000 00000054 T Ship::move(int, char)\t/my work/a.cc:2
00008054 00001028 T twice\t/my work/a.cc:3\n000090bc 00000004 D counter\t/my work/a.cc:1\n";
const WITH_FILE_NAMES: &str = "a.elf:00000003 A LIVES\na.elf:         w maybe\na.elf:000090bc 00000004 D counter
a.elf:00008054 00001028 T twice\n";
const POSIX: &str = "LIVES A 3 \nShip::move(int, char) T 8000 54\ncounter D 90bc 4\nmaybe w\ntwice T 8054 1028\n";
const SYSTEM_V: &str = "

Symbols from a.elf:

Name                  Value   Class        Type         Size     Line  Section

LIVES               |00000003|   A  |            NOTYPE|        |     |*ABS*
Ship::move(int, char)|00008000|   T  |              FUNC|00000054|     |.text
counter             |000090bc|   D  |            OBJECT|00000004|     |.data
maybe               |        |   w  |            NOTYPE|        |     |*UND*
twice               |00008054|   T  |              FUNC|00001028|     |.text
";

#[test]
fn each_of_nms_formats_gives_names_and_sizes() {
    let mut rig = Rig::new();
    for text in [BSD, DEMANGLED_WITH_LINES, WITH_FILE_NAMES, POSIX, SYSTEM_V] {
        for file in as_people_save_it(text) {
            load(&mut rig, file);
            rig.script("assert twice == &8054 && counter == &90BC && LIVES == 3");
            let symbols = rig.debugger.symbols();
            assert_eq!(symbols.describe(0x9078).unwrap(), "twice+&1024", "{text}");
            assert_eq!([0x907C, 0x90C0, 4].map(|address| symbols.describe(address)), [None, None, None]);
            assert_eq!(symbols.value("maybe"), None);
        }
    }
    assert_eq!(rig.debugger.symbols().label(0x8000), Some("Ship::move"));
}

#[test]
fn a_global_label_has_its_name_before_a_local_one() {
    let mut rig = Rig::new();
    load(&mut rig, "00008000 t draw\n00008100 T draw\n00008200 t draw\n00008300 t step\n00008400 t step\n");
    assert_eq!(rig.value("draw"), 0x8100);
    assert!(refusal(&mut rig, "break step").contains("2 labels are called step"));
}

#[test]
fn gnu_lds_map_gives_labels_and_assignments() {
    let map = "Discarded input sections

 .text.unused   0x00000000       0x10 a.o

Linker script and memory map

                0x00000003                        LIVES = 0x3
LOAD a.o
                [!provide]                        PROVIDE (__etext = .)
                0x00008000                        . = SEGMENT_START (\"text-segment\", 0x8000)

.text           0x00008000       0x7c
 *(.text .stub .text.* .gnu.linkonce.t.*)
 .text._ZN4Ship4moveEi
                0x00008000       0x54 a.o
                0x00008000                Ship::move(int)
 .text.twice    0x00008054       0x28 a.o
                0x00008054                twice
 *fill*         0x0000807c        0x4 
                0x00008080                        PROVIDE (end = .)
OUTPUT(a.elf elf32-littlearm)
";
    let mut rig = Rig::new();
    load(&mut rig, map);
    assert_eq!(
        rig.script("symbols list"),
        "&00008000 Ship::move\n&00008054 twice\n&00008080 end\n&00000003 LIVES (constant)"
    );
}
