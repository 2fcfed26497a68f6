; MessageTrans's global messages: the errors that any module may ask for by token.

; Their descriptor. The flag says that they are held in memory.
global_messages
        DCD     0, 1, global_message_block, 0

global_message_block
        DCD     global_messages_end - global_message_block
        DCB     "Escape:Escape", 10
        DCB     "Fatal:Internal inconsistency failure in module %0", 10
        DCB     "BadSWI:SWI value out of range for module %0", 10
        DCB     "ModInUs:The module %0 is already in use", 10
        DCB     "UseDesk:Use *Desktop to start %0", 10
        DCB     "AppQuit:You must quit the %0 application before you can kill the %0 module", 10
        DCB     "NoWimp:Window manager not present / too old", 10
        DCB     "BadHard:Unsupported hardware configuration", 10
        DCB     "BadParm:Bad parameters", 10
        DCB     "NoMem/NoStore:Not enough memory", 10
        DCB     "BadAddress:Bad address", 10
        DCB     "BadRead:No readable memory at this address", 10
        DCB     "BadWrt:No writable memory at this address", 10
        DCB     "BufOFlo:Buffer overflow", 10
        DCB     "NumOFlo:Number too big", 10
        DCB     "StrOFlo:String too long", 10
        DCB     "NoAny:'%0' not found", 10
        DCB     "NoFile:File '%0' not found", 10
        DCB     "NoDir:Directory '%0' not found", 10
        DCB     "IsAFil:'%0' is a file", 10
        DCB     "IsntFil:'%0' is not a file", 10
        DCB     "IsADir:'%0' is a directory", 10
        DCB     "IsntDir:'%0' is not a directory", 10
        DCB     "TypsBad:Object types (file and directory) don't match", 10
        DCB     "BadName:The name '%0' is not acceptable, the character '%1' is not allowed", 10
        DCB     "LongNam:The name '%0' is too long, %1 is the maximum acceptable length", 10
        DCB     "BadRen:Bad rename", 10
        DCB     "BadAcc:The action requested and the object's access capability are not compatible", 10
        DCB     "OpnFils:Too many open files", 10
        DCB     "Channel:Handle is either illegal or has been closed", 10
        DCB     "DataLst:Data has been unavoidably lost, the file or directory may not be correct", 10
        DCB     "BadFSOp:Bad operation on filing system %0:", 10
        DCB     "FSNoRd:The filing system %0: is write only", 10
        DCB     "FSNoWrt:The filing system %0: is read only", 10
        DCB     "FSInUse:The filing system %0: is in use", 10
        DCB     "NoEco:No 'Econet' installed", 10
        DCB     "BadStn:Bad station number", 10
        DCB     "BadNet:Bad network number", 10
        DCB     "FullNet:Full network address required", 10
global_messages_end
        ALIGN
