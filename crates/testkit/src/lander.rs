//! Addresses in Lander, and the frames that it draws on Arculator 2.2 with RISC OS 3.10.

pub const ENTRY: u32 = 0xA614;
pub const MAIN_LOOP: u32 = 0xA850;
pub const SWITCH_SCREEN_BANK: u32 = 0x9D3C;
pub const LOSE_LIFE_FROM_PARTICLE_LOOP: u32 = 0x86C4;
pub const PARTICLE_END: u32 = 0x12308;
pub const PARTICLE_COUNT: u32 = 0x1230C;
pub const MAIN_LOOP_COUNT: u32 = 0x12318;
pub const CURRENT_SCORE: u32 = 0x12324;
pub const PLAYING_GAME: u32 = 0x12330;
pub const REMAINING_LIVES: u32 = 0x12334;
pub const PARTICLE_DATA: u32 = 0x12900;

pub const PLAY_AREAS: [u32; 2] = [0x1FD_9400, 0x1FE_D400];
pub const PLAY_AREA_BYTES: usize = 76_800;
pub const SCORE_WITH_ROCKS: u32 = 4000;
/// The arrival at which the frames' check sets that score.
pub const ROCKS_FROM: u32 = 10;

/// The nth arrival at SwitchScreenBank, the hash of both play areas, and the count of particles.
pub const FRAMES: [(u32, &str, u32); 5] = [
    (2, "0bae12e62ce64712", 0),
    (10, "1c6b778e8f559e40", 0),
    (50, "500f09301f3d172c", 8),
    (100, "91a7eddc03b414d6", 34),
    (200, "d022e38c30fc7af4", 41),
];
