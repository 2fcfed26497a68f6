//! What changes the picture without a call: PaletteV's claimants, and Teletext's flashing.

use crate::rig::{Disc, Rig};

/// The claimant swaps red and blue in what is set, and answers every read itself.
#[test]
fn a_claimant_of_the_palette_vector_sees_vdu_19_and_reads() {
    let rig = Rig::run_program(
        Disc::default(),
        "MOV r0, #&23 / ADR r1, claimant / SWI OS_Claim
         ADR r0, codes / MOV r1, #8 / SWI OS_WriteN
         MOV r0, #1 / MOV r1, #16 / SWI OS_ReadPalette
         done: B done
         codes: DCB 22, 12, 19, 1, 16, &F0, 0, 0
         claimant: TEQ r4, #2 / MOVEQ r2, r2, LSL #16 / TEQ r4, #1 / MOVNES pc, lr
         MOV r2, #&1200 / MOV r3, r2 / MOV r4, #0 / LDMFD sp!, {pc}",
    );
    assert_eq!(rig.machine.vidc().register(1), 0xF00);
    assert_eq!(rig.registers(), [1, 16, 0x1210, 0x1210]);
}

#[test]
fn flashing_teletext_shows_for_three_quarters_of_the_time() {
    let mut rig = Rig::run_program(
        Disc::default(),
        "ADR r0, codes / MOV r1, #14 / SWI OS_WriteN
         done: B done
         codes: DCB 22, 7, 23, 1, 0, 0, 0, 0, 0, 0, 0, 0, 136, 'A' / ALIGN",
    );
    rig.machine.set_drawing(true);
    rig.run_millis(100);
    let is_lit = |_: &u32| {
        rig.run_millis(20);
        let pixels = &rig.machine.frame().pixels;
        pixels.iter().any(|&pixel| pixel != pixels[0])
    };
    assert_eq!((0..64).filter(is_lit).count(), 48);
}
