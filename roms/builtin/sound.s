; The headers by which the sound system's layers find each other, any of which a program may replace.

; Where the channel handler keeps its tables: just below the DMA buffers.
sound_log_table         EQU     &1F02000        ; 8K, from 13-bit linear to logarithmic
sound_scale_table       EQU     &1F04800        ; 256 bytes, from logarithmic to logarithmic at the set volume

channel_handler
        DCD     channel_fill
        DCD     idle_handler            ; overrun
        DCD     sound_log_table
        DCD     sound_scale_table
channel_fill
        TRAP    trap_sound_fill

scheduler
        DCD     scheduler_tick
scheduler_tick
        TRAP    trap_sound_schedule
queue_schedule
        TRAP    trap_queue_schedule
queue_remove
        TRAP    trap_queue_remove

; A voice generator, padded to a fixed size. Each entry returns by pulling R15 from the stack.
voice_size              EQU     64

        MACRO
        VOICE   $name
        B       voice_fill
        B       voice_fill              ; update
        B       voice_gate_on
        B       voice_gate_off
        LDMFD   sp!, {pc}               ; instantiate
        LDMFD   sp!, {pc}               ; free
        LDMFD   sp!, {pc}               ; install
        DCD     32
        DCB     "$name", 0
        ALIGN   voice_size
        MEND

        ALIGN   voice_size
voices  VOICE   WaveSynth-Beep
        VOICE   StringLib-Soft
        VOICE   StringLib-Pluck
        VOICE   StringLib-Steel
        VOICE   StringLib-Hard
        VOICE   Percussion-Soft
        VOICE   Percussion-Medium
        VOICE   Percussion-Snare
        VOICE   Percussion-Noise
voices_end

voice_gate_on
        TRAP    trap_voice_start
voice_fill
        TRAP    trap_voice_fill
        LDMFD   sp!, {pc}

; The note is over, and the channel's two buffers are to be flushed.
voice_gate_off
        MOV     r0, #0
10      STRB    r0, [r12], r11
        CMP     r12, r10
        BLO     %B10
        MOV     r0, #2
        LDMFD   sp!, {pc}
