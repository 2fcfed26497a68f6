<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- The Amiga's .adf and .hdf have the same names; its own magic tells them apart. -->
  <mime-type type="application/x-acorn-floppy">
    <comment>Acorn floppy disc image</comment>
    <icon name="syracuse"/>
    <magic priority="60">
      <match type="string" offset="513" value="Hugo"/>
      <match type="string" offset="1025" value="Hugo"/>
      <match type="string" offset="1025" value="Nick"/>
      <match type="string" offset="2049" value="Nick"/>
      <match type="string" offset="0" value="APDX0001"/>
      <match type="string" offset="0" value="JFDI"/>
    </magic>
    <glob pattern="*.adf"/>
    <glob pattern="*.adl"/>
    <glob pattern="*.apd"/>
    <glob pattern="*.jfd"/>
  </mime-type>
  <mime-type type="application/x-acorn-hard-disc">
    <comment>Acorn hard disc image</comment>
    <icon name="syracuse"/>
    <!-- Over the Hierarchical Data Format, whose other names are the usual ones. -->
    <glob pattern="*.hdf" weight="60"/>
  </mime-type>
  <mime-type type="application/x-acorn-archive">
    <comment>RISC OS archive</comment>
    <icon name="syracuse"/>
    <magic priority="60">
      <match type="string" offset="0" value="Archive\0"/>
    </magic>
    <glob pattern="*,ddc"/>
    <glob pattern="*,3fb"/>
    <glob pattern="*,68e"/>
    <glob pattern="*,fca"/>
    <glob pattern="*,d96"/>
    <glob pattern="*.spk"/>
  </mime-type>
  <mime-type type="application/x-syracuse-state">
    <comment>Syracuse save state</comment>
    <icon name="syracuse"/>
    <glob pattern="*.systate"/>
  </mime-type>
</mime-info>
