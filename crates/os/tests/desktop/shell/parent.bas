REM The parent of the task windows in task_window.steps. For each step it adds a line to a log at &18000.
HIMEM=&18000:log%=HIMEM+4:DIM b% 256,m% 256,step$(200)
in%=OPENIN"Steps":steps%=0:WHILE NOT EOF#in%:steps%+=1:step$(steps%)=GET$#in%:ENDWHILE:CLOSE#in%
SYS "Wimp_Initialise",200,&4B534154,"Parent" TO ,me%
ON ERROR PROCsay("failed: "+REPORT$+" at "+STR$ERL):PROCend
child%=0:last%=0:start%=log%:PROCsettle(100):log%=start%
FOR step%=1 TO steps%
 line$=step$(step%)+" ":a$=MID$(step$(step%),INSTR(line$," ")+1):start%=log%:last%=0
 CASE LEFT$(line$,INSTR(line$," ")-1) OF
  WHEN "Start":PROCstart(a$)
  WHEN "Type":SYS "OS_GSTrans",a$,m%+24,200 TO ,,m%!20:PROCsend(17,&808C0,24+m%!20)
  WHEN "Send":PROCsend(18,EVAL a$,20)
  WHEN "Paste":m%!36=9:m%!40=&FFF:m%!44=&41:paste$=a$:PROCsend(18,1,48)
  WHEN "Show":PROCsay(EVAL a$)
  WHEN "Do":OSCLI a$
 ENDCASE
 PROCsettle(40):?log%=10:log%+=1
NEXT
PROCend
DEF PROCend:!&18000=log%-&18004:!&1FFFC=&454E4F44:REPEAT UNTIL FALSE
DEF PROCsay(s$):IF log%>start% s$="; "+s$
PROCadd(s$):last%=0:ENDPROC
DEF PROCadd(s$):$log%=s$:log%+=LEN s$:ENDPROC
DEF FNtext(p%):LOCAL s$:WHILE ?p%>31:s$+=CHR$?p%:p%+=1:ENDWHILE:=s$
DEF PROCstart(c$):LOCAL i%:i%=INSTR(c$,"%P"):IF i% c$=LEFT$(c$,i%-1)+RIGHT$("0000000"+STR$~me%,8)+MID$(c$,i%+2)
SYS "Wimp_StartTask",c$:ENDPROC
DEF PROCsend(r%,a%,s%):!m%=(s%+3)AND-4:m%!12=0:m%!16=a%:SYS "Wimp_SendMessage",r%,m%,child%:ENDPROC
DEF PROCsettle(t%):LOCAL e%,n%,w%:SYS "OS_ReadMonotonicTime" TO w%:w%+=t%
REPEAT:SYS "Wimp_PollIdle",0,b%,w% TO e%
SYS "OS_ReadMonotonicTime" TO n%:REM If the answer is late, a disc has held everyone up.
IF e%>16 OR n%>w%+15 w%=n%+t%
IF e%>16 PROCmessage(e%)
UNTIL n%>=w%:ENDPROC
DEF PROCmessage(e%):LOCAL i%,c%
IF e%=19 PROCsay("bounced "+STR$~b%!16):ENDPROC
IF b%!16=&400C2 AND b%!4<>me% child%=b%!4
IF b%!4<>child% ENDPROC
CASE b%!16 OF
 WHEN &400C2:PROCsay("started "+FNtext(b%+28))
 WHEN &400C3:PROCsay("closed")
 WHEN &400C4:PROCsay("slot "+STR$(b%!20 DIV 1024)+"K")
 WHEN &808C2:PROCsay("ego "+STR$~b%!20)
 WHEN &808C3:PROCsay("morio "+STR$!b%+" "+STR$(b%!20=child%))
 WHEN &808C5:PROCsay("new task "+STR$e%+" "+FNtext(b%+20)):b%!12=b%!8:SYS "Wimp_SendMessage",19,b%,b%!4
  PROCstart(FNtext(b%+20)+" %P 00001234 ")
 WHEN &808C1:IF NOT last% PROCsay("output ")
  last%=TRUE:FOR i%=0 TO b%!20-1:c%=b%?(24+i%):IF c%<32 OR c%>126 PROCadd("<"+STR$c%+">") ELSE PROCadd(CHR$c%)
  NEXT
 WHEN 6:PROCsay("fetch "+STR$e%+" "+STR$(b%!24)):$m%=paste$
  SYS "Wimp_TransferBlock",me%,m%,child%,b%!20,LEN paste$+1
  b%!12=b%!8:b%!16=7:b%!24=LEN paste$+1:SYS "Wimp_SendMessage",17,b%,child%
ENDCASE
ENDPROC
DEF FNinfo:LOCAL r%:SYS "TaskWindow_TaskInfo",0 TO r%:=STR$r%
DEF FNvariable(n$):LOCAL n%:SYS "XOS_ReadVarVal",n$,m%,200,0,3 TO ,,n%:m%?n%=13:=$m%
DEF FNwake:LOCAL r%,f%:SYS "XOS_UpCall",7,VAL FNvariable("Word") TO r%;f%
IF r%=7 THEN ="not awaited" ELSE =STR$(f% AND 1)+" "+STR$~!r%+" "+FNtext(r%+4)
DEF FNset:!VAL FNvariable("Word")=1:="set"
