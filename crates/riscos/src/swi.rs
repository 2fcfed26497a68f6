//! The SWIs of RISC OS 3, and of the music and raster modules that demos use, spelt as their manuals spell them.
#![expect(non_upper_case_globals, reason = "a search for a SWI's own name should find its uses")]

/// Set in a SWI's number to have errors returned to the caller.
pub const X: u32 = 0x2_0000;
/// A module's SWIs are one run of this many, which starts at a multiple of it.
pub const CHUNK_SIZE: u32 = 64;

/// The chunks of modules whose SWIs have no names here.
pub mod chunk {
    pub const ECONET: u32 = 0x40000;
    pub const PRINTER_DRIVER: u32 = 0x80140;
}

/// Makes a constant of each, and the table of them all.
macro_rules! swis {
    ($($name:ident = $number:literal,)*) => {
        $(pub const $name: u32 = $number;)*
        /// In order of number.
        const NAMES: &[(u32, &str)] = &[$(($number, stringify!($name))),*];
    };
}

swis! {
    OS_WriteC = 0x00, OS_WriteS = 0x01, OS_Write0 = 0x02, OS_NewLine = 0x03, OS_ReadC = 0x04, OS_CLI = 0x05,
    OS_Byte = 0x06, OS_Word = 0x07, OS_File = 0x08, OS_Args = 0x09, OS_BGet = 0x0A, OS_BPut = 0x0B, OS_GBPB = 0x0C,
    OS_Find = 0x0D, OS_ReadLine = 0x0E, OS_Control = 0x0F, OS_GetEnv = 0x10, OS_Exit = 0x11, OS_SetEnv = 0x12,
    OS_IntOn = 0x13, OS_IntOff = 0x14, OS_CallBack = 0x15, OS_EnterOS = 0x16, OS_BreakPt = 0x17, OS_BreakCtrl = 0x18,
    OS_UnusedSWI = 0x19, OS_UpdateMEMC = 0x1A, OS_SetCallBack = 0x1B, OS_Mouse = 0x1C, OS_Heap = 0x1D,
    OS_Module = 0x1E, OS_Claim = 0x1F, OS_Release = 0x20, OS_ReadUnsigned = 0x21, OS_GenerateEvent = 0x22,
    OS_ReadVarVal = 0x23, OS_SetVarVal = 0x24, OS_GSInit = 0x25, OS_GSRead = 0x26, OS_GSTrans = 0x27,
    OS_BinaryToDecimal = 0x28, OS_FSControl = 0x29, OS_ChangeDynamicArea = 0x2A, OS_GenerateError = 0x2B,
    OS_ReadEscapeState = 0x2C, OS_EvaluateExpression = 0x2D, OS_SpriteOp = 0x2E, OS_ReadPalette = 0x2F,
    OS_ServiceCall = 0x30, OS_ReadVduVariables = 0x31, OS_ReadPoint = 0x32, OS_UpCall = 0x33, OS_CallAVector = 0x34,
    OS_ReadModeVariable = 0x35, OS_RemoveCursors = 0x36, OS_RestoreCursors = 0x37, OS_SWINumberToString = 0x38,
    OS_SWINumberFromString = 0x39, OS_ValidateAddress = 0x3A, OS_CallAfter = 0x3B, OS_CallEvery = 0x3C,
    OS_RemoveTickerEvent = 0x3D, OS_InstallKeyHandler = 0x3E, OS_CheckModeValid = 0x3F, OS_ChangeEnvironment = 0x40,
    OS_ClaimScreenMemory = 0x41, OS_ReadMonotonicTime = 0x42, OS_SubstituteArgs = 0x43, OS_PrettyPrint = 0x44,
    OS_Plot = 0x45, OS_WriteN = 0x46, OS_AddToVector = 0x47, OS_WriteEnv = 0x48, OS_ReadArgs = 0x49,
    OS_ReadRAMFsLimits = 0x4A, OS_ClaimDeviceVector = 0x4B, OS_ReleaseDeviceVector = 0x4C, OS_DelinkApplication = 0x4D,
    OS_RelinkApplication = 0x4E, OS_HeapSort = 0x4F, OS_ExitAndDie = 0x50, OS_ReadMemMapInfo = 0x51,
    OS_ReadMemMapEntries = 0x52, OS_SetMemMapEntries = 0x53, OS_AddCallBack = 0x54, OS_ReadDefaultHandler = 0x55,
    OS_SetECFOrigin = 0x56, OS_SerialOp = 0x57, OS_ReadSysInfo = 0x58, OS_Confirm = 0x59, OS_ChangedBox = 0x5A,
    OS_CRC = 0x5B, OS_ReadDynamicArea = 0x5C, OS_PrintChar = 0x5D, OS_ChangeRedirection = 0x5E,
    OS_RemoveCallBack = 0x5F, OS_FindMemMapEntries = 0x60, OS_SetColour = 0x61, OS_Pointer = 0x64,
    OS_ScreenMode = 0x65, OS_DynamicArea = 0x66, OS_Memory = 0x68, OS_ClaimProcessorVector = 0x69, OS_Reset = 0x6A,
    OS_MMUControl = 0x6B,

    OS_ConvertStandardDateAndTime = 0xC0, OS_ConvertDateAndTime = 0xC1,

    OS_ConvertHex1 = 0xD0, OS_ConvertHex2 = 0xD1, OS_ConvertHex4 = 0xD2, OS_ConvertHex6 = 0xD3, OS_ConvertHex8 = 0xD4,
    OS_ConvertCardinal1 = 0xD5, OS_ConvertCardinal2 = 0xD6, OS_ConvertCardinal3 = 0xD7, OS_ConvertCardinal4 = 0xD8,
    OS_ConvertInteger1 = 0xD9, OS_ConvertInteger2 = 0xDA, OS_ConvertInteger3 = 0xDB, OS_ConvertInteger4 = 0xDC,
    OS_ConvertBinary1 = 0xDD, OS_ConvertBinary2 = 0xDE, OS_ConvertBinary3 = 0xDF, OS_ConvertBinary4 = 0xE0,
    OS_ConvertSpacedCardinal1 = 0xE1, OS_ConvertSpacedCardinal2 = 0xE2, OS_ConvertSpacedCardinal3 = 0xE3,
    OS_ConvertSpacedCardinal4 = 0xE4, OS_ConvertSpacedInteger1 = 0xE5, OS_ConvertSpacedInteger2 = 0xE6,
    OS_ConvertSpacedInteger3 = 0xE7, OS_ConvertSpacedInteger4 = 0xE8, OS_ConvertFixedNetStation = 0xE9,
    OS_ConvertNetStation = 0xEA, OS_ConvertFixedFileSize = 0xEB, OS_ConvertFileSize = 0xEC,

    OS_WriteI = 0x100,

    IIC_Control = 0x240,

    Cache_Control = 0x280, Cache_Cacheable = 0x281, Cache_Updateable = 0x282, Cache_Disruptive = 0x283,
    Cache_Flush = 0x284,

    Font_CacheAddr = 0x40080, Font_FindFont = 0x40081, Font_LoseFont = 0x40082, Font_ReadDefn = 0x40083,
    Font_ReadInfo = 0x40084, Font_StringWidth = 0x40085, Font_Paint = 0x40086, Font_Caret = 0x40087,
    Font_ConverttoOS = 0x40088, Font_Converttopoints = 0x40089, Font_SetFont = 0x4008A, Font_CurrentFont = 0x4008B,
    Font_FutureFont = 0x4008C, Font_FindCaret = 0x4008D, Font_CharBBox = 0x4008E, Font_ReadScaleFactor = 0x4008F,
    Font_SetScaleFactor = 0x40090, Font_ListFonts = 0x40091, Font_SetFontColours = 0x40092, Font_SetPalette = 0x40093,
    Font_ReadThresholds = 0x40094, Font_SetThresholds = 0x40095, Font_FindCaretJ = 0x40096, Font_StringBBox = 0x40097,
    Font_ReadColourTable = 0x40098, Font_MakeBitmap = 0x40099, Font_UnCacheFile = 0x4009A, Font_SetFontMax = 0x4009B,
    Font_ReadFontMax = 0x4009C, Font_ReadFontPrefix = 0x4009D, Font_SwitchOutputToBuffer = 0x4009E,
    Font_ReadFontMetrics = 0x4009F, Font_DecodeMenu = 0x400A0, Font_ScanString = 0x400A1,
    Font_SetColourTable = 0x400A2, Font_CurrentRGB = 0x400A3, Font_FutureRGB = 0x400A4,
    Font_ReadEncodingFilename = 0x400A5, Font_FindField = 0x400A6, Font_ApplyFields = 0x400A7,
    Font_LookupFont = 0x400A8,

    Wimp_Initialise = 0x400C0, Wimp_CreateWindow = 0x400C1, Wimp_CreateIcon = 0x400C2, Wimp_DeleteWindow = 0x400C3,
    Wimp_DeleteIcon = 0x400C4, Wimp_OpenWindow = 0x400C5, Wimp_CloseWindow = 0x400C6, Wimp_Poll = 0x400C7,
    Wimp_RedrawWindow = 0x400C8, Wimp_UpdateWindow = 0x400C9, Wimp_GetRectangle = 0x400CA,
    Wimp_GetWindowState = 0x400CB, Wimp_GetWindowInfo = 0x400CC, Wimp_SetIconState = 0x400CD,
    Wimp_GetIconState = 0x400CE, Wimp_GetPointerInfo = 0x400CF, Wimp_DragBox = 0x400D0, Wimp_ForceRedraw = 0x400D1,
    Wimp_SetCaretPosition = 0x400D2, Wimp_GetCaretPosition = 0x400D3, Wimp_CreateMenu = 0x400D4,
    Wimp_DecodeMenu = 0x400D5, Wimp_WhichIcon = 0x400D6, Wimp_SetExtent = 0x400D7, Wimp_SetPointerShape = 0x400D8,
    Wimp_OpenTemplate = 0x400D9, Wimp_CloseTemplate = 0x400DA, Wimp_LoadTemplate = 0x400DB, Wimp_ProcessKey = 0x400DC,
    Wimp_CloseDown = 0x400DD, Wimp_StartTask = 0x400DE, Wimp_ReportError = 0x400DF, Wimp_GetWindowOutline = 0x400E0,
    Wimp_PollIdle = 0x400E1, Wimp_PlotIcon = 0x400E2, Wimp_SetMode = 0x400E3, Wimp_SetPalette = 0x400E4,
    Wimp_ReadPalette = 0x400E5, Wimp_SetColour = 0x400E6, Wimp_SendMessage = 0x400E7, Wimp_CreateSubMenu = 0x400E8,
    Wimp_SpriteOp = 0x400E9, Wimp_BaseOfSprites = 0x400EA, Wimp_BlockCopy = 0x400EB, Wimp_SlotSize = 0x400EC,
    Wimp_ReadPixTrans = 0x400ED, Wimp_ClaimFreeMemory = 0x400EE, Wimp_CommandWindow = 0x400EF,
    Wimp_TextColour = 0x400F0, Wimp_TransferBlock = 0x400F1, Wimp_ReadSysInfo = 0x400F2, Wimp_SetFontColours = 0x400F3,
    Wimp_GetMenuState = 0x400F4, Wimp_RegisterFilter = 0x400F5, Wimp_AddMessages = 0x400F6,
    Wimp_RemoveMessages = 0x400F7, Wimp_SetColourMapping = 0x400F8,

    Sound_Configure = 0x40140, Sound_Enable = 0x40141, Sound_Stereo = 0x40142, Sound_Speaker = 0x40143,

    Sound_Volume = 0x40180, Sound_SoundLog = 0x40181, Sound_LogScale = 0x40182, Sound_InstallVoice = 0x40183,
    Sound_RemoveVoice = 0x40184, Sound_AttachVoice = 0x40185, Sound_ControlPacked = 0x40186, Sound_Tuning = 0x40187,
    Sound_Pitch = 0x40188, Sound_Control = 0x40189, Sound_AttachNamedVoice = 0x4018A, Sound_ReadControlBlock = 0x4018B,
    Sound_WriteControlBlock = 0x4018C,

    Sound_QInit = 0x401C0, Sound_QSchedule = 0x401C1, Sound_QRemove = 0x401C2, Sound_QFree = 0x401C3,
    Sound_QSDispatch = 0x401C4, Sound_QTempo = 0x401C5, Sound_QBeat = 0x401C6, Sound_QInterface = 0x401C7,

    ADFS_DiscOp = 0x40240, ADFS_HDC = 0x40241, ADFS_Drives = 0x40242, ADFS_FreeSpace = 0x40243, ADFS_Retries = 0x40244,
    ADFS_DescribeDisc = 0x40245, ADFS_VetFormat = 0x40246, ADFS_FlpProcessDCB = 0x40247, ADFS_ControllerType = 0x40248,
    ADFS_PowerControl = 0x40249, ADFS_SetIDEController = 0x4024A, ADFS_IDEUserOp = 0x4024B, ADFS_MiscOp = 0x4024C,

    Podule_ReadID = 0x40280, Podule_ReadHeader = 0x40281, Podule_EnumerateChunks = 0x40282, Podule_ReadChunk = 0x40283,
    Podule_ReadBytes = 0x40284, Podule_WriteBytes = 0x40285, Podule_CallLoader = 0x40286, Podule_RawRead = 0x40287,
    Podule_RawWrite = 0x40288, Podule_HardwareAddress = 0x40289, Podule_EnumerateChunksWithInfo = 0x4028A,
    Podule_HardwareAddresses = 0x4028B, Podule_ReturnNumber = 0x4028C,

    Debugger_Disassemble = 0x40380,

    FPEmulator_Version = 0x40480,

    FileCore_DiscOp = 0x40540, FileCore_Create = 0x40541, FileCore_Drives = 0x40542, FileCore_FreeSpace = 0x40543,
    FileCore_FloppyStructure = 0x40544, FileCore_DescribeDisc = 0x40545, FileCore_DiscardReadSectorsCache = 0x40546,
    FileCore_DiscFormat = 0x40547, FileCore_LayoutStructure = 0x40548, FileCore_MiscOp = 0x40549,

    Shell_Create = 0x405C0, Shell_Destroy = 0x405C1,

    Hourglass_On = 0x406C0, Hourglass_Off = 0x406C1, Hourglass_Smash = 0x406C2, Hourglass_Start = 0x406C3,
    Hourglass_Percentage = 0x406C4, Hourglass_LEDs = 0x406C5, Hourglass_Colours = 0x406C6,

    Draw_ProcessPath = 0x40700, Draw_ProcessPathFP = 0x40701, Draw_Fill = 0x40702, Draw_FillFP = 0x40703,
    Draw_Stroke = 0x40704, Draw_StrokeFP = 0x40705, Draw_StrokePath = 0x40706, Draw_StrokePathFP = 0x40707,
    Draw_FlattenPath = 0x40708, Draw_FlattenPathFP = 0x40709, Draw_TransformPath = 0x4070A,
    Draw_TransformPathFP = 0x4070B,

    ColourTrans_SelectTable = 0x40740, ColourTrans_SelectGCOLTable = 0x40741, ColourTrans_ReturnGCOL = 0x40742,
    ColourTrans_SetGCOL = 0x40743, ColourTrans_ReturnColourNumber = 0x40744, ColourTrans_ReturnGCOLForMode = 0x40745,
    ColourTrans_ReturnColourNumberForMode = 0x40746, ColourTrans_ReturnOppGCOL = 0x40747,
    ColourTrans_SetOppGCOL = 0x40748, ColourTrans_ReturnOppColourNumber = 0x40749,
    ColourTrans_ReturnOppGCOLForMode = 0x4074A, ColourTrans_ReturnOppColourNumberForMode = 0x4074B,
    ColourTrans_GCOLToColourNumber = 0x4074C, ColourTrans_ColourNumberToGCOL = 0x4074D,
    ColourTrans_ReturnFontColours = 0x4074E, ColourTrans_SetFontColours = 0x4074F,
    ColourTrans_InvalidateCache = 0x40750, ColourTrans_SetCalibration = 0x40751, ColourTrans_ReadCalibration = 0x40752,
    ColourTrans_ConvertDeviceColour = 0x40753, ColourTrans_ConvertDevicePalette = 0x40754,
    ColourTrans_ConvertRGBToCIE = 0x40755, ColourTrans_ConvertCIEToRGB = 0x40756,
    ColourTrans_WriteCalibrationToFile = 0x40757, ColourTrans_ConvertRGBToHSV = 0x40758,
    ColourTrans_ConvertHSVToRGB = 0x40759, ColourTrans_ConvertRGBToCMYK = 0x4075A,
    ColourTrans_ConvertCMYKToRGB = 0x4075B, ColourTrans_ReadPalette = 0x4075C, ColourTrans_WritePalette = 0x4075D,
    ColourTrans_SetColour = 0x4075E, ColourTrans_MiscOp = 0x4075F, ColourTrans_WriteLoadingsToFile = 0x40760,
    ColourTrans_SetTextColour = 0x40761, ColourTrans_SetOppTextColour = 0x40762, ColourTrans_GenerateTable = 0x40763,

    RamFS_DiscOp = 0x40780, RamFS_Drives = 0x40782, RamFS_FreeSpace = 0x40783, RamFS_DescribeDisc = 0x40785,

    FilerAction_SendSelectedDirectory = 0x40F80, FilerAction_SendSelectedFile = 0x40F81,
    FilerAction_SendStartOperation = 0x40F82,

    MessageTrans_FileInfo = 0x41500, MessageTrans_OpenFile = 0x41501, MessageTrans_Lookup = 0x41502,
    MessageTrans_MakeMenus = 0x41503, MessageTrans_CloseFile = 0x41504, MessageTrans_EnumerateTokens = 0x41505,
    MessageTrans_ErrorLookup = 0x41506, MessageTrans_GSLookup = 0x41507, MessageTrans_CopyError = 0x41508,

    ResourceFS_RegisterFiles = 0x41B40, ResourceFS_DeregisterFiles = 0x41B41,

    DragASprite_Start = 0x42400, DragASprite_Stop = 0x42401,

    Filter_RegisterPreFilter = 0x42640, Filter_RegisterPostFilter = 0x42641, Filter_DeRegisterPreFilter = 0x42642,
    Filter_DeRegisterPostFilter = 0x42643,

    TaskManager_TaskNameFromHandle = 0x42680, TaskManager_EnumerateTasks = 0x42681, TaskManager_Shutdown = 0x42682,

    Squash_Compress = 0x42700, Squash_Decompress = 0x42701,

    Buffer_Create = 0x42940, Buffer_Remove = 0x42941, Buffer_Register = 0x42942, Buffer_Deregister = 0x42943,
    Buffer_ModifyFlags = 0x42944, Buffer_LinkDevice = 0x42945, Buffer_UnlinkDevice = 0x42946, Buffer_GetInfo = 0x42947,
    Buffer_Threshold = 0x42948,

    Territory_Number = 0x43040, Territory_Register = 0x43041, Territory_Deregister = 0x43042,
    Territory_NumberToName = 0x43043, Territory_Exists = 0x43044, Territory_AlphabetNumberToName = 0x43045,
    Territory_SelectAlphabet = 0x43046, Territory_SetTime = 0x43047, Territory_ReadCurrentTimeZone = 0x43048,
    Territory_ConvertTimeToUTCOrdinals = 0x43049, Territory_ReadTimeZones = 0x4304A,
    Territory_ConvertDateAndTime = 0x4304B, Territory_ConvertStandardDateAndTime = 0x4304C,
    Territory_ConvertStandardDate = 0x4304D, Territory_ConvertStandardTime = 0x4304E,
    Territory_ConvertTimeToOrdinals = 0x4304F, Territory_ConvertTimeStringToOrdinals = 0x43050,
    Territory_ConvertOrdinalsToTime = 0x43051, Territory_Alphabet = 0x43052, Territory_AlphabetIdentifier = 0x43053,
    Territory_SelectKeyboardHandler = 0x43054, Territory_WriteDirection = 0x43055,
    Territory_CharacterPropertyTable = 0x43056, Territory_LowerCaseTable = 0x43057, Territory_UpperCaseTable = 0x43058,
    Territory_ControlTable = 0x43059, Territory_PlainTable = 0x4305A, Territory_ValueTable = 0x4305B,
    Territory_RepresentationTable = 0x4305C, Territory_Collate = 0x4305D, Territory_ReadSymbols = 0x4305E,
    Territory_ReadCalendarInformation = 0x4305F, Territory_NameToNumber = 0x43060, Territory_TransformString = 0x43061,

    ScreenBlanker_Control = 0x43100,

    TaskWindow_TaskInfo = 0x43380,

    Joystick_Read = 0x43F40, Joystick_CalibrateTopRight = 0x43F41, Joystick_CalibrateBottomLeft = 0x43F42,

    Free_Register = 0x444C0, Free_DeRegister = 0x444C1,

    QTM_Load = 0x47E40, QTM_Start = 0x47E41, QTM_Stop = 0x47E42, QTM_Pause = 0x47E43, QTM_Clear = 0x47E44,
    QTM_Info = 0x47E45, QTM_Pos = 0x47E46, QTM_EffectControl = 0x47E47, QTM_Volume = 0x47E48,
    QTM_SetSampleSpeed = 0x47E49, QTM_DMABuffer = 0x47E4A, QTM_RemoveChannel = 0x47E4B, QTM_RestoreChannel = 0x47E4C,
    QTM_Stereo = 0x47E4D, QTM_ReadSongLength = 0x47E4E, QTM_ReadSequenceTable = 0x47E4F, QTM_VUBarControl = 0x47E50,
    QTM_ReadVULevels = 0x47E51, QTM_ReadSampleTable = 0x47E52, QTM_ReadSpeed = 0x47E53, QTM_PlaySample = 0x47E54,
    QTM_SongStatus = 0x47E55, QTM_ReadPlayingTime = 0x47E56, QTM_PlayRawSample = 0x47E57, QTM_SoundControl = 0x47E58,

    RasterMan_Install = 0x47E80, RasterMan_Release = 0x47E81, RasterMan_Wait = 0x47E82, RasterMan_SetTables = 0x47E83,
    RasterMan_Version = 0x47E84, RasterMan_ReadScanline = 0x47E85,

    SharedCLibrary_LibInitAPCS_A = 0x80680, SharedCLibrary_LibInitAPCS_R = 0x80681,
    SharedCLibrary_LibInitModule = 0x80682,
}

/// The first number of a SWI's chunk.
pub const fn chunk_of(number: u32) -> u32 {
    number - number % CHUNK_SIZE
}

/// The name of a SWI, such as `XOS_Byte` or `OS_WriteI+22`.
pub fn name(number: u32) -> Option<String> {
    let x = if number & X == 0 { "" } else { "X" };
    let number = number & !X;
    if let Some(character @ 1..256) = number.checked_sub(OS_WriteI) {
        return Some(format!("{x}OS_WriteI+{character}"));
    }
    let index = NAMES.binary_search_by_key(&number, |&(its_number, _)| its_number).ok()?;
    Some(format!("{x}{}", NAMES[index].1))
}

/// The number of a SWI, from its name with or without the X. Letter case matters, as it does to RISC OS.
pub fn number(name: &str) -> Option<u32> {
    let (x, name) = name.strip_prefix('X').map_or((0, name), |rest| (X, rest));
    NAMES.iter().find(|&&(_, its_name)| its_name == name).map(|&(number, _)| number | x)
}

/// Every SWI that has a name, in order of number.
pub fn all() -> impl Iterator<Item = (u32, &'static str)> + Clone {
    NAMES.iter().copied()
}

/// The first SWI whose name starts with this and an underscore.
pub fn first_with_prefix(prefix: &str) -> Option<u32> {
    let has_prefix = |name: &str| name.split_once('_').is_some_and(|(its, _)| its == prefix);
    NAMES.iter().find(|(_, name)| has_prefix(name)).map(|&(number, _)| number)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_order_with_no_number_twice() {
        assert!(super::NAMES.is_sorted_by(|a, b| a.0 < b.0));
    }
}
