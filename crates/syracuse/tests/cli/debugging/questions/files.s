; Uses files by SWIs, by handle and by commands, and ends on an error that it does not ask to have back.
        ORG &8000
Start   MOV r0,#10
        ADR r1,Name
        LDR r2,=&FFD
        ADR r4,Start
        ADD r5,r4,#100
Save    SWI OS_File
        MOV r0,#&40
        ADR r1,Name
        SWI OS_Find
        MOV r1,r0
        SWI OS_BGet
        SWI OS_BGet
        SWI OS_BGet
        MOV r0,#4
        MOV r2,#&9000
        MOV r3,#200
        SWI OS_GBPB
        MOV r0,#0
        SWI OS_Find
        MOV r0,#255
        ADR r1,Absent
        MOV r2,#&9000
        MOV r3,#0
Load    SWI XOS_File
        SWI OS_WriteS
        DCB "Hi",27,0
        ALIGN
        ADR r0,Commands
10      MOV r6,r0
        SWI XOS_CLI
20      LDRB r0,[r6],#1
        TEQ r0,#0
        BNE %20
        LDRB r0,[r6]
        TEQ r0,#0
        MOVNE r0,r6
        BNE %10
        MOV r0,#255
        ADR r1,Last
        MOV r2,#&9000
        MOV r3,#0
Fatal   SWI OS_File
        SWI OS_Exit
        LTORG
Name    DCB "Scores",0
Absent  DCB "Nowhere",0
Last    DCB "Level9",0
        ALIGN
Commands DCB "Load Scores 9000",0,"Rename Scores Best",0,"Copy Best Second ~C~V",0,"CDir Box",0,"Save Box 8000 8010",0
        DCB "Delete Best",0,"Delete Best",0,"RMLoad Music",0,"Run Missing",0,"Spool Out",0,"Spool",0,"Wipe Second ~C~V",0,0
