// Drives `syracuse dap` with Microsoft's test client. `cargo xtask tools` runs this, with the program in SYRACUSE.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const SYRACUSE = process.env.SYRACUSE;
const C_SAMPLE = path.join(__dirname, "../crates/debug/tests/debugger/fixtures/c");
const PATIENCE = 60_000;
const threadId = 1;

const ASSEMBLER = `; Adds 1, 2 and 3.
start   MOV     r4, #0
again   ADD     r4, r4, #1
        BL      tally
        CMP     r4, #3
        BNE     again
        SWI     OS_WriteS
        DCB     "Done", 0
        ALIGN
        SWI     OS_Exit
tally   LDR     r0, total
        ADD     r0, r0, r4
        STR     r0, total
        MOV     pc, lr
total   DCD     0
`;

const ENDLESS = `start   MOV     r4, #0
again   ADD     r4, r4, #1
        B       again
`;

const BASIC = `total%=0
FOR i%=1 TO 3
  PROCtally(i%)
NEXT
PRINT "Total ";total%
END
DEF PROCtally(n%)
  LOCAL twice%
  twice%=2*n%
  total%+=twice%
ENDPROC
`;

/** Writes a file in a folder that lasts as long as the test, and has a space in its name. */
function scratch(t, name, text) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "syracuse client "));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

async function startClient(t) {
  const client = new DebugClient(SYRACUSE, "dap", "syracuse");
  client.defaultTimeout = PATIENCE;
  client.printed = "";
  client.on("output", ({ body }) => (client.printed += body.category === "stdout" ? body.output : ""));
  await client.start();
  t.after(() => client.stopAdapter());
  return client;
}

/** Makes a request that moves the machine, and checks where it stops. */
async function move(client, request, reason, where) {
  await Promise.all([client.assertStoppedLocation(reason, where), client.send(request, { threadId })]);
}

async function frames(client) {
  return (await client.stackTraceRequest({ threadId })).body.stackFrames;
}

/** The value at the end of a way through a scope of the innermost frame. */
async function read(client, scope, ...names) {
  const { scopes } = (await client.scopesRequest({ frameId: (await frames(client))[0].id })).body;
  let found = scopes.find(({ name }) => name === scope);
  for (const wanted of names) {
    const { variables } = (await client.variablesRequest({ variablesReference: found.variablesReference })).body;
    found = variables.find(({ name }) => name === wanted);
  }
  return found.value;
}

async function runToEnd(client, source) {
  await client.setBreakpointsRequest({ source: { path: source }, breakpoints: [] });
  const waits = [client.waitForEvent("exited"), client.waitForEvent("terminated")];
  const [exited] = await Promise.all([...waits, client.continueRequest({ threadId })]);
  await client.disconnectRequest();
  return exited.body.exitCode;
}

async function debugAssembler(t, window) {
  const program = scratch(t, "sum.s", ASSEMBLER);
  const client = await startClient(t);
  await client.hitBreakpoint({ program, window }, { path: program, line: 13 });
  await move(client, "continue", "breakpoint", { path: program, line: 13 });
  await move(client, "next", "step", { path: program, line: 14 });
  assert.equal(await read(client, "Data", "total"), "&00000003 (3)");
  await move(client, "stepBack", "step", { path: program, line: 13 });
  assert.equal(await read(client, "Data", "total"), "&00000001 (1)");
  assert.equal(await read(client, "Registers", "r4"), "&00000002 (2)");
  await move(client, "reverseContinue", "breakpoint", { path: program, line: 13 });
  assert.equal(await read(client, "Registers", "r4"), "&00000001 (1)");
  assert.equal(await runToEnd(client, program), 0);
  assert.equal(client.printed.trim(), "Done");
}

test("an assembler program", (t) => debugAssembler(t, false));

test("an assembler program in the window", (t) => debugAssembler(t, true));

test("the window's own keys and its closing reach the editor", async (t) => {
  const program = scratch(t, "count.s", ENDLESS);
  const client = await startClient(t);
  await Promise.all([client.configurationSequence(), client.launch({ program, window: true })]);
  const xdotool = (...words) => execFileSync("xdotool", words, { timeout: PATIENCE });
  const press = (key, awaited) => Promise.all([awaited, xdotool("key", key)]);
  xdotool("search", "--sync", "--onlyvisible", "--name", "Syracuse", "windowactivate", "--sync");
  await press("ctrl+shift+d", client.assertStoppedLocation("pause", {}));
  await press("F5", client.waitForEvent("continued"));
  const breaking = client.setBreakpointsRequest({ source: { path: program }, breakpoints: [{ line: 2 }] });
  await Promise.all([breaking, client.assertStoppedLocation("breakpoint", { path: program, line: 2 })]);
  await press("F11", client.assertStoppedLocation("step", { path: program, line: 3 }));
  await press("alt+F4", client.waitForEvent("terminated"));
});

test("a C program", async (t) => {
  const source = scratch(t, "ship.c", fs.readFileSync(path.join(C_SAMPLE, "ship.c")));
  const program = source.replace(/c$/, "elf");
  const flags = ["-march=armv4", "-marm", "-g", "-O0", "-ffreestanding", "-nostdlib", "-Wl,-n", "-I", C_SAMPLE];
  execFileSync("arm-none-eabi-gcc", [...flags, path.join(C_SAMPLE, "start.s"), source, "-o", program]);
  const line = fs.readFileSync(source, "utf8").split("\n").indexOf("    return left;") + 1;

  const client = await startClient(t);
  await client.hitBreakpoint({ program }, { path: source, line });
  assert.deepEqual((await frames(client)).slice(0, 4).map(({ name }) => name), ["burn", "move", "fly", "main"]);
  await move(client, "continue", "breakpoint", { path: source, line });
  assert.equal(await read(client, "Locals", "left"), "97");
  assert.equal(await read(client, "Globals", "player", "place", "x"), "13");
  await move(client, "stepBack", "step", { path: source, line: line - 1 });
  assert.equal(await read(client, "Locals", "amount"), "2");
  await move(client, "reverseContinue", "breakpoint", { path: source, line });
  assert.equal(await read(client, "Locals", "left"), "99");
  assert.equal(await runToEnd(client, source), 42);
  assert.equal(client.printed, "Landed\n");
});

test("a BASIC program", async (t) => {
  const program = scratch(t, "sum.bas", BASIC);
  const client = await startClient(t);
  await client.hitBreakpoint({ program }, { path: program, line: 10 });
  await move(client, "continue", "breakpoint", { path: program, line: 10 });
  assert.deepEqual((await frames(client)).map(({ line }) => line), [10, 3]);
  assert.equal(await read(client, "Locals", "twice%"), "4");
  assert.equal(await read(client, "Globals", "total%"), "2");
  await move(client, "stepBack", "step", { path: program, line: 9 });
  assert.equal(await read(client, "Locals", "twice%"), "0");
  assert.equal(await runToEnd(client, program), 0);
  assert.equal(client.printed, "Total 12\n");
});

for (const options of [["--headless"], []]) {
  test(`attaching ${options.length ? "without" : "with"} the window`, async (t) => {
    const source = scratch(t, "count.s", ENDLESS);
    const cwd = path.dirname(source);
    execFileSync(SYRACUSE, ["asm", "count.s", "-o", "count,ff8", "--listing", "count.lst"], { cwd });
    const machine = spawn(SYRACUSE, ["count,ff8", "--dap", "0", ...options], { cwd });
    t.after(() => machine.kill());
    const port = await new Promise((found) => {
      let said = "";
      machine.stderr.on("data", (text) => (said += text).replace(/127\.0\.0\.1:(\d+)\n/, (_, port) => found(+port)));
    });

    // The second editor finds the machine running on, without the first one's breakpoint.
    for (const line of [2, 3]) {
      const client = await startClient(t);
      await client.initializeRequest();
      await client.attachRequest({ port });
      await client.setBreakpointsRequest({ source: { path: source }, breakpoints: [{ line }] });
      await move(client, "configurationDone", "breakpoint", { path: source, line });
      await move(client, "continue", "breakpoint", { path: source, line });
      await move(client, "stepBack", "step", { path: source, line: 5 - line });
      await client.disconnectRequest({ terminateDebuggee: line === 3 });
    }
    assert.equal(machine.exitCode ?? (await once(machine, "exit"))[0], 0);
  });
}
