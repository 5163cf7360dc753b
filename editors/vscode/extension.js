const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("tr-engine").get("command");
  const documentSelector = [{ scheme: "file", language: "tr" }];
  client = new LanguageClient("tr-engine", "tr-engine", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
