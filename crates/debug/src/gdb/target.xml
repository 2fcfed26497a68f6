<?xml version="1.0"?>
<target version="1.0">
  <architecture>armv4</architecture>
  <osabi>none</osabi>
  <feature name="org.gnu.gdb.arm.core">
    <reg name="r0" bitsize="32"/>
    <reg name="r1" bitsize="32"/>
    <reg name="r2" bitsize="32"/>
    <reg name="r3" bitsize="32"/>
    <reg name="r4" bitsize="32"/>
    <reg name="r5" bitsize="32"/>
    <reg name="r6" bitsize="32"/>
    <reg name="r7" bitsize="32"/>
    <reg name="r8" bitsize="32"/>
    <reg name="r9" bitsize="32"/>
    <reg name="r10" bitsize="32"/>
    <reg name="r11" bitsize="32"/>
    <reg name="r12" bitsize="32"/>
    <reg name="sp" bitsize="32" type="data_ptr"/>
    <reg name="lr" bitsize="32"/>
    <reg name="pc" bitsize="32" type="code_ptr"/>
    <reg name="cpsr" bitsize="32"/>
  </feature>
  <feature name="org.syracuse.arm26.banked">
    <reg name="r8_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r9_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r10_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r11_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r12_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r13_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r14_usr" bitsize="32" type="uint32" group="banked"/>
    <reg name="r8_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r9_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r10_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r11_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r12_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r13_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r14_fiq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r13_irq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r14_irq" bitsize="32" type="uint32" group="banked"/>
    <reg name="r13_svc" bitsize="32" type="uint32" group="banked"/>
    <reg name="r14_svc" bitsize="32" type="uint32" group="banked"/>
  </feature>
</target>
