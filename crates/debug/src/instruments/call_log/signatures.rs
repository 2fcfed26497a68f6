//! What the registers of each SWI hold.
//!
//! A signature has a letter for each register from R0:
//!
//! | Letter | Holds |
//! |---|---|
//! | `d`, `x` | A number, best shown in decimal or in hexadecimal |
//! | `s`, `z` | A string that any control character ends; one that only zero does |
//! | `n` | A string whose length is in the next register |
//! | `c` | A character |
//! | `r` | A reason code |
//! | `-` | Nothing |
//!
//! Results that end with `C` include the carry flag.

use syracuse_riscos::reason::{fs_control, os_args, os_file, os_gbpb, os_module, serial_op, sprite_op};
use syracuse_riscos::{os_byte, os_word, swi, vector};

/// The arguments, and the results.
pub(super) type Signature = (&'static str, &'static str);

/// Whatever else a call changes is shown as well.
const UNKNOWN: Signature = ("xxxx", "");

/// The name of the reason in R0, in words.
pub(super) fn reason_name(number: u32, reason: u32) -> Option<String> {
    const HEAP_REASONS: [&str; 7] =
        ["initialise", "describe", "claim", "free", "resize block", "resize heap", "read block size"];
    let low_byte = reason & 0xFF;
    let name = match number {
        swi::OS_Byte => os_byte::name(low_byte).or_else(|| os_byte::variable::name(low_byte)),
        swi::OS_Word => os_word::name(reason),
        swi::OS_File => os_file::name(low_byte),
        swi::OS_Args => os_args::name(low_byte),
        swi::OS_GBPB => os_gbpb::name(low_byte),
        swi::OS_Find => Some(["close", "open for input", "open for output", "open for update"][low_byte as usize >> 6]),
        swi::OS_FSControl => fs_control::name(reason),
        swi::OS_Module => os_module::name(reason),
        swi::OS_Heap => HEAP_REASONS.get(reason as usize).copied(),
        swi::OS_SerialOp => serial_op::name(reason),
        swi::OS_SpriteOp | swi::Wimp_SpriteOp => sprite_op::name(low_byte),
        swi::OS_Claim | swi::OS_Release | swi::OS_AddToVector => vector::name(reason),
        _ => None,
    };
    name.map(|name| name.to_ascii_lowercase().replace('_', " "))
}

pub(super) fn signature(call: u32, r0: u32) -> Signature {
    use swi::*;
    #[expect(non_upper_case_globals, reason = "SWIs are spelt as their manuals spell them")]
    match call {
        OS_File => file(r0 & 0xFF),
        OS_FSControl => filing_control(r0),
        OS_Module => module(r0),
        OS_SpriteOp => sprite(r0),
        Wimp_SpriteOp => ("r-sxxx", ""),
        OS_Find if r0 & 0xC0 == 0 => ("rd", ""),
        OS_Find => ("rs", "d"),
        OS_GBPB if r0 <= os_gbpb::READ => (if r0 % 2 == 1 { "rdxdd" } else { "rdxd" }, "--xddC"),
        OS_GBPB if r0 >= os_gbpb::READ_NAMES => ("rsxddds", "---dd"),
        OS_GBPB => ("r-x", ""),
        OS_Args => ("rdd", "--d"),
        OS_BGet => ("-d", "dC"),
        OS_BPut => ("dd", ""),
        OS_Byte => ("rdd", "-dd"),
        OS_Word => ("rx", ""),
        OS_Heap | OS_SerialOp => ("rxxd", ""),
        OS_Claim | OS_Release | OS_AddToVector => ("rxx", ""),

        OS_WriteC | OS_PrintChar => ("c", ""),
        OS_Write0 | OS_PrettyPrint => ("z", ""),
        OS_WriteN => ("nd", ""),
        OS_ReadC => ("", "cC"),
        OS_ReadLine => ("xddd", "-dC"),
        OS_ReadEscapeState => ("", "C"),
        OS_Confirm => ("", "cC"),
        OS_CLI | OS_WriteEnv | OS_GSInit | Wimp_StartTask => ("s", ""),
        OS_GetEnv => ("", "sxx"),
        OS_Exit => ("xxd", ""),
        OS_GSTrans | OS_EvaluateExpression => ("sxd", "--d"),
        OS_ReadVarVal => ("sxdxd", "--dxd"),
        OS_SetVarVal => ("ssd-d", ""),
        OS_ReadArgs => ("ssxd", ""),
        OS_ReadUnsigned => ("xs", "-xd"),
        OS_SWINumberFromString => ("-s", "x"),
        OS_SWINumberToString | OS_ReadVduVariables | OS_UpdateMEMC | OS_ValidateAddress => ("xx", ""),
        OS_ConvertStandardDateAndTime..=OS_ConvertFileSize => ("xxd", "s"),
        OS_BinaryToDecimal => ("dxd", "--d"),
        OS_Mouse => ("", "ddxd"),
        OS_ReadMonotonicTime | Joystick_Read => ("", "d"),
        OS_Plot | Sound_Configure => ("ddd", ""),
        OS_ReadPoint => ("dd", "--ddd"),
        OS_ReadPalette => ("dd", "--xx"),
        OS_ReadModeVariable => ("dd", "--dC"),
        OS_CheckModeValid => ("d", "dC"),
        OS_ChangeDynamicArea => ("dd", "-d"),
        OS_ReadDynamicArea => ("d", "xd"),
        OS_ChangeEnvironment => ("dxxx", "-xxx"),
        OS_CallAfter | OS_CallEvery => ("dxx", ""),
        OS_ClaimDeviceVector | OS_ReleaseDeviceVector => ("dxxxx", ""),
        OS_WriteS | OS_GenerateError | OS_NewLine | OS_IntOn | OS_IntOff | OS_EnterOS | OS_SetCallBack
        | OS_RemoveCursors | OS_RestoreCursors | Hourglass_On | Hourglass_Off | Hourglass_Smash
        | Wimp_CloseTemplate | QTM_Start | QTM_Stop | QTM_Pause | RasterMan_Wait => ("", ""),
        OS_WriteI..0x200 => ("", ""),

        Wimp_Initialise => ("dxs", "dx"),
        Wimp_Poll | Wimp_PollIdle => ("xx", "d"),
        Wimp_CreateWindow | Wimp_CreateIcon | Wimp_RedrawWindow | Wimp_UpdateWindow | Wimp_GetRectangle => ("-x", "x"),
        Wimp_DeleteWindow | Wimp_DeleteIcon | Wimp_OpenWindow | Wimp_CloseWindow | Wimp_GetWindowState
        | Wimp_GetWindowInfo | Wimp_SetIconState | Wimp_GetIconState | Wimp_GetPointerInfo | Wimp_PlotIcon => {
            ("-x", "")
        }
        Wimp_OpenTemplate => ("-s", ""),
        Wimp_LoadTemplate => ("-xxxxsd", ""),
        Wimp_ReportError => ("xxs", "-d"),
        Wimp_SendMessage => ("dxxx", ""),
        Wimp_SlotSize => ("dd", "ddd"),
        Wimp_SetMode | Wimp_SetColour | Wimp_ProcessKey | Sound_Enable | Sound_Volume | Sound_Speaker
        | Hourglass_Percentage | Font_LoseFont | Font_SetFont => ("d", ""),
        Font_FindFont => ("-sdddd", "d"),
        Font_Paint => ("dsxdd", ""),
        Font_StringWidth => ("-sdddd", "-xdddd"),
        Sound_Control => ("dddd", ""),
        Sound_Stereo | Sound_AttachVoice => ("dd", ""),
        Sound_AttachNamedVoice => ("ds", ""),
        MessageTrans_FileInfo => ("-s", "x-d"),
        MessageTrans_OpenFile => ("xsx", ""),
        MessageTrans_Lookup | MessageTrans_GSLookup => ("xsxd", "--sd"),
        ADFS_DescribeDisc | ADFS_FreeSpace | RamFS_FreeSpace | RamFS_DescribeDisc => ("s", ""),
        ADFS_DiscOp | RamFS_DiscOp => ("-xxxd", ""),
        QTM_Load => ("sx", ""),
        _ => UNKNOWN,
    }
}

fn file(reason: u32) -> Signature {
    use os_file::*;
    match reason {
        SAVE | SAVE_TYPED | CREATE | CREATE_TYPED | WRITE_INFO => ("rsxxxx", ""),
        READ_INFO | READ_INFO_EXACTLY | READ_TYPE | READ_TYPE_EXACTLY | DELETE => ("rs", "d"),
        READ_INFO_ON_PATH | READ_INFO_ON_VARIABLE | READ_TYPE_ON_PATH | READ_TYPE_ON_VARIABLE => ("rs--s", "d"),
        LOAD | LOAD_EXACTLY => ("rsxx", "dxxdx"),
        LOAD_ON_PATH | LOAD_ON_VARIABLE => ("rsxxs", "dxxdx"),
        WRITE_LOAD | SET_TYPE | MAKE_ERROR => ("rsx", ""),
        WRITE_EXEC => ("rs-x", ""),
        WRITE_ATTRIBUTES => ("rs---x", ""),
        _ => ("rs", ""),
    }
}

fn filing_control(reason: u32) -> Signature {
    use fs_control::*;
    match reason {
        SET_DIRECTORY
        | SET_LIBRARY
        | RUN..=INFO
        | SET_TEMPORARY_SYSTEM
        | NAME_TO_TYPE
        | FILE_INFO
        | SET_USER_ROOT
        | READ_FREE_SPACE => ("rs", ""),
        RENAME | ACCESS | NAME_DISC => ("rss", ""),
        COPY => ("rssx", ""),
        WIPE | COUNT => ("rs-x", ""),
        CANONICALISE => ("rsx--d", "-----d"),
        START_APPLICATION => ("rsxs", ""),
        _ => ("rxx", ""),
    }
}

fn module(reason: u32) -> Signature {
    use os_module::*;
    match reason {
        RUN | LOAD | REINITIALISE | KILL | NEW_INSTANCE | PREFER_INSTANCE | LOOK_UP => ("rs", ""),
        ENTER | RENAME_INSTANCE => ("rss", ""),
        CLAIM => ("r--d", "--x"),
        FREE => ("r-x", ""),
        RESIZE_BLOCK => ("r-xd", "--x"),
        _ => ("rxx", ""),
    }
}

/// R2 names a sprite unless the reason has 512 added, when it points at one.
fn sprite(r0: u32) -> Signature {
    use sprite_op::*;
    match r0 & 0xFF {
        SAVE_SCREEN | LOAD_SCREEN | LOAD_FILE | MERGE_FILE | SAVE_FILE => ("rxs", ""),
        READ_AREA | CLEAR_AREA => ("rx", ""),
        READ_NAME => ("rxxdd", ""),
        GET | CREATE | GET_AT => ("rxsdddd", ""),
        _ if r0 & 0x200 == 0 => ("rxsddx", ""),
        _ => ("rxxddx", ""),
    }
}
