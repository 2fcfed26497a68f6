// Starts `syracuse dap` for VS Code, and makes F5 work on a file that has no launch configuration.
"use strict";

const fs = require("fs");
const os = require("os");
const path = require("path");
const vscode = require("vscode");

function isFile(file) {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** The whole path of the program that the setting names, or undefined if it is not there. */
function findSyracuse(setting, folder) {
  const base = folder?.uri.fsPath ?? process.cwd();
  const name = setting.replace(/^~(?=[\\/])/, () => os.homedir()).replaceAll("${workspaceFolder}", () => base);
  const isBare = path.basename(name) === name;
  const folders = isBare ? (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute) : [base];
  // On Windows, syracuse.com is the one that has standard input and output.
  const endings = process.platform === "win32" ? [".com", ".exe", ""] : [""];
  return folders.flatMap((place) => endings.map((ending) => path.resolve(place, name + ending))).find(isFile);
}

function createDebugAdapterDescriptor({ workspaceFolder }) {
  const setting = vscode.workspace.getConfiguration("syracuse", workspaceFolder).get("path") || "syracuse";
  const program = findSyracuse(setting, workspaceFolder);
  if (!program) {
    throw new Error(`${setting} was not found. Install Syracuse, or say where it is in the setting syracuse.path.`);
  }
  return new vscode.DebugAdapterExecutable(program, ["dap"], { cwd: workspaceFolder?.uri.fsPath });
}

/** What to run for the file that is being edited. C must have been compiled, to an ELF file of the same name. */
function programFor(document) {
  if (document?.uri.scheme !== "file") {
    throw new Error("Open the program that Syracuse is to run, and save it first.");
  }
  if (!["c", "cpp"].includes(document.languageId)) {
    return document.fileName;
  }
  const { dir, name } = path.parse(document.fileName);
  const program = [`${name}.elf`, `${name},e1f`, name].map((leaf) => path.join(dir, leaf)).find(isFile);
  if (!program) {
    throw new Error(`Compile this to ${name}.elf first, or name the program in a launch.json.`);
  }
  return program;
}

function resolveDebugConfiguration(_folder, configuration) {
  if (configuration.request) {
    return configuration;
  }
  const program = programFor(vscode.window.activeTextEditor?.document);
  const name = `Run ${path.basename(program)}`;
  return { ...configuration, type: "syracuse", request: "launch", name, program, window: true };
}

/** Chooses what a hover shows. VS Code's own choice would leave out BASIC's % and $, and the & of a number. */
function hoverOver(pattern) {
  return {
    provideEvaluatableExpression(document, position) {
      const range = document.getWordRangeAtPosition(position, pattern);
      // BASIC's name for all of an array ends in ().
      return range && new vscode.EvaluatableExpression(range, document.getText(range).replace(/\($/, "()"));
    },
  };
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("syracuse", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("syracuse", { resolveDebugConfiguration }),
    vscode.languages.registerEvaluatableExpressionProvider("bbcbasic", hoverOver(/&[\dA-F]+|[A-Za-z_`@][\w`]*[%$]?\(?/)),
    vscode.languages.registerEvaluatableExpressionProvider("arm", hoverOver(/&?\w+/)),
  );
};
