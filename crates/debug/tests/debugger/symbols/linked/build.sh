#!/bin/sh
# Makes the listings and the map in build/. Those kept here are from vasm 2.0c and vlink 0.17a.
set -e
vasmarm_std -m2 -Fvobj -L build/old.lst -Lfmt=old -o build/main.o src/main.s
vasmarm_std -m2 -Fvobj -L build/main.lst -o build/main.o src/main.s
vasmarm_std -m2 -Fvobj -L build/helper.lst -o build/helper.o src/helper.s
vlink -T link.ld -b rawbin1 -o build/game,ff8 -Mbuild/game.map build/main.o build/helper.o
rm build/*.o build/game,ff8
