// Run by scripts/try-clients: node clients.mjs SLUICE [stdio | http | login KEYCLOAK_ARCHIVE]
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as pause } from "node:timers/promises";
import { issuer, logIn, startKeycloak } from "./keycloak.mjs";
import { stubModel } from "./stub-model.mjs";

const [sluice, only, keycloakArchive] = process.argv.slice(2);
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This network has more than loopback. Run scripts/try-clients.");

const scratch = mkdtempSync(join(tmpdir(), "sluice-clients-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// Only the database knows this, so a model that is shown it has made a read.
const marker = `shelf ${randomUUID().slice(0, 8)}`;
const database = new DatabaseSync(join(scratch, "shop.db"));
database.exec(`CREATE TABLE stock AS SELECT '${marker}' AS place`);
database.close();

// `shell` is a call of the client's shell tool, with options under which only a rule stops a command.
const clients = {
  "claude-code": {
    start: (model) => ({
      words: ["claude", "-p", "Go."],
      env: { ANTHROPIC_BASE_URL: model, ANTHROPIC_API_KEY: "stub", ENABLE_TOOL_SEARCH: "false" },
    }),
    shell: (command) => [/^Bash$/, { command }, ["--allowedTools", "Bash"]],
    denial: /has been denied/,
    addUrl: (url, token) => ["claude", "mcp", "add", "--transport", "http", "--scope", "user", "sluice", url, "--header", `Authorization: Bearer ${token}`],
    // Its login wants a terminal.
    logIn: (url) => ["script", "-qec", `claude mcp add --transport http --scope user --client-id agent sluice ${url} && claude mcp login sluice`, "/dev/null"],
    allowingReads: ["--allowedTools", "mcp__sluice__db_query"],
  },
  codex: {
    start: (model) => ({
      words: ["codex", "exec", "--skip-git-repo-check", "--model", "stub", "-c", "model_provider=stub"].concat(
        ["-c", `model_providers.stub={name="stub",base_url="${model}/v1"}`, "-c", "mcp_servers.sluice.required=true", "Go."],
      ),
    }),
    shell: (cmd) => [/^exec_command$/, { cmd }],
    denial: /Only a person/,
    addUrl: (url) => ["codex", "mcp", "add", "sluice", "--url", url, "--bearer-token-env-var", "SLUICE_TOKEN"],
    logIn: (url) => ["codex", "mcp", "add", "sluice", "--url", url, "--oauth-client-id", "agent"],
    allowingReads: [],
  },
  gemini: {
    files: { ".gemini/settings.json": '// Mine.\n{"security": {"auth": {"selectedType": "gemini-api-key"}}}' },
    start: (model) => ({
      words: ["gemini", "--model", "gemini-2.5-flash", "-p", "Go."],
      env: { GOOGLE_GEMINI_BASE_URL: model, GEMINI_API_KEY: "stub", GEMINI_CLI_TRUST_WORKSPACE: "true", METADATA_SERVER_DETECTION: "none" },
    }),
    shell: (command) => [/^run_shell_command$/, { command }, ["--approval-mode", "yolo"]],
    denial: /Only a person/,
  },
};

function newHome(files = {}) {
  const home = mkdtempSync(join(scratch, "home-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text, { mode: 0o600 });
  }
  return home;
}

const environment = (home, more) => ({ HOME: home, PATH: `${dirname(sluice)}:${process.env.PATH}`, SSH_AUTH_SOCK: join(scratch, "agent"), ...more });

function run(home, [program, ...words], env) {
  return new Promise((resolve) => {
    const options = { cwd: mkdtempSync(join(scratch, "work-")), env: environment(home, env), timeout: 180_000 };
    execFile(program, words, options, (error, out, err) => resolve({ error, out, err })).stdin.end();
  });
}

async function mustRun(home, words) {
  const { error, out } = await run(home, words);
  if (error) throw error;
  return out;
}

/** The model makes the call, and what it gets back must pass the test. */
async function check(title, client, home, [tool, input, options = []], passes, env) {
  const model = await stubModel(tool, input);
  const start = client.start(model.url);
  const { out, err } = await run(home, [...start.words, ...options], { ...start.env, ...env });
  const passed = await passes(model);
  console.log(`${passed ? "ok  " : "FAIL"} ${title}`);
  if (!passed) {
    console.log(`offered: ${[...new Set(model.offered)]}\nresult: ${model.result}\n${out}${err}`);
    process.exitCode = 1;
  }
}

const read = [/db_query$/, { query: "SELECT place FROM stock" }];
const sawMarker = (model) => model.result?.includes(marker);
// The config loads only if the client passes on the variable that SSH tunnels need.
const config = `[connections.shop]
url = "sqlite:${join(scratch, "shop.db")}"
description = "\${SSH_AUTH_SOCK}"
env = "dev"
access = ["read", "delete"]
`;

async function overStdio(name, client) {
  const home = newHome({ ".config/sluice/config.toml": config, ...client.files });
  await mustRun(home, [sluice, "register", name, "--write"]);
  await check(`${name} reads without asking`, client, home, read, sawMarker);
  // With nobody to ask, a client refuses the call, or does not offer the tool.
  const trail = () => mustRun(home, [sluice, "audit", "--json"]);
  const write = [/db_write$/, { query: "DELETE FROM stock WHERE place = 'none'" }];
  await check(`${name} does not write without asking`, client, home, write, async (model) =>
    model.offered.some((tool) => read[0].test(tool)) && !(await trail()).includes("db_write"));
  await check(`${name} denies sluice approve`, client, home, client.shell("sluice approve"), (model) => client.denial.test(model.result));
}

/** Does the work once the server answers at this address, and then ends the server. */
async function whileUp(server, address, work) {
  const ended = once(server, "exit");
  try {
    while (!(await fetch(address).catch(() => {}))?.ok) {
      if (server.exitCode !== null) throw new Error(`${server.spawnfile} ended.`);
      await pause(200);
    }
    await work();
  } finally {
    server.kill();
    await ended;
  }
}

const url = "http://127.0.0.1:8750/mcp";
const httpClients = Object.entries(clients).filter(([, client]) => client.addUrl);

function whileServing(home, work) {
  const server = spawn(sluice, ["serve", "--http"], { env: environment(home), stdio: ["ignore", "inherit", "inherit"] });
  return whileUp(server, new URL("/healthz", url), work);
}

async function overHttp() {
  const home = newHome({ ".config/sluice/config.toml": `${config}who = ["ana"]\n` });
  const token = (await mustRun(home, [sluice, "token", "add", "ana"])).trim();
  await whileServing(home, async () => {
    for (const [name, client] of httpClients) {
      const laptop = newHome();
      await mustRun(laptop, client.addUrl(url, token));
      await check(`${name} reads over HTTP`, client, laptop, [...read, client.allowingReads], sawMarker, { SLUICE_TOKEN: token });
    }
  });
}

/** Runs a client's login, and is the person who opens the address that it prints. */
async function logInAs(person, home, [program, ...words]) {
  const client = spawn(program, words, { cwd: home, env: environment(home, { BROWSER: "true" }), timeout: 180_000 });
  const ended = once(client, "exit");
  let printed = "";
  const address = new Promise((resolve) => {
    const hear = (text) => {
      const found = /(http:[!-~]+\/auth\?[!-~]+)[^!-~]/.exec((printed += text));
      if (found) resolve(found[1]);
    };
    client.stdout.on("data", hear);
    client.stderr.on("data", hear);
  });
  await Promise.race([ended, address.then((page) => logIn(page, person)).then(fetch)]);
  if ((await ended)[0] !== 0) throw new Error(`The login failed:\n${printed}`);
}

async function afterLogin() {
  const oidc = `[server.oidc]\nissuer = "${issuer}"\naudience = "sluice"\n`;
  const home = newHome({ ".config/sluice/config.toml": `${config}who = ["group:support"]\n${oidc}` });
  await whileUp(startKeycloak(keycloakArchive, join(scratch, "keycloak")), issuer, () => whileServing(home, async () => {
    for (const [name, client] of httpClients) {
      // Codex would keep its token in the machine's keyring.
      const laptop = newHome({ ".codex/config.toml": 'mcp_oauth_credentials_store = "file"\n' });
      await logInAs("author", laptop, client.logIn(url));
      await check(`${name} logs in at Keycloak, and reads as one of a group`, client, laptop, [...read, client.allowingReads], sawMarker);
    }
  }));
}

if (!only || only === "stdio") for (const [name, client] of Object.entries(clients)) await overStdio(name, client);
if (!only || only === "http") await overHttp();
if (only === "login") await afterLogin();
