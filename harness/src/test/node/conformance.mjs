// Usage: node conformance.mjs SLUICE CONFORMANCE. The suite cannot send a token, so a proxy in between adds one.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const BOTH = ['tools-list', 'tools-call-simple-text', 'tools-call-error', 'server-sse-multiple-streams', 'dns-rebinding-protection'];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'server-session-lifecycle', 'ping', ...BOTH],
  '2026-07-28': ['server-stateless', 'http-header-validation', ...BOTH],
};
// The tools that scenarios call by name, as saved queries.
const TOOLS = {
  test_simple_text: 'SELECT 1',
  test_error_handling: 'SELECT * FROM absent',
  test_logging_tool: 'SELECT 1',
  test_streaming_elicitation: 'SELECT 1',
};
// These need a tool that demands a capability of its client. None of Sluice's does.
const NOT_APPLICABLE = ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'];

const [sluice, conformance] = process.argv.slice(2);
const home = mkdtempSync(join(tmpdir(), 'sluice-conformance-'));
const env = { ...process.env, HOME: home, XDG_STATE_HOME: home, SLUICE_CONFIG: join(home, 'config.toml'), SLUICE_BUILD: 'never' };

let port, token;
const proxy = createServer((asked, answer) => {
  const headers = [...asked.rawHeaders, 'Authorization', `Bearer ${token}`];
  asked.pipe(request({ host: '127.0.0.1', port, method: asked.method, path: asked.url, headers }, (given) => {
    given.pipe(answer.writeHead(given.statusCode, given.rawHeaders));
  }).on('error', () => answer.destroy()));
}).listen(0, '127.0.0.1');
await once(proxy, 'listening');
const origin = `http://127.0.0.1:${proxy.address().port}`;

writeFileSync(join(home, 'empty.db'), '');
writeFileSync(env.SLUICE_CONFIG, `
[server]
listen = "127.0.0.1:0"
public_url = "${origin}"
[connections.empty]
url = "sqlite://${home}/empty.db"
env = "dev"
access = ["read"]
who = ["suite"]
` + Object.entries(TOOLS).map(([name, query]) => `
[queries.${name}]
connection = "empty"
description = "For the conformance suite"
query = "${query}"
`).join(''), { mode: 0o600 });
token = execFileSync(sluice, ['token', 'add', 'suite'], { env, stdio: 'pipe' }).toString().trim();
const server = spawn(sluice, ['serve', '--http'], { env, stdio: ['ignore', 'pipe', 'inherit'] });

try {
  port = Number(String(await once(server.stdout, 'data')).match(/(\d+)\s*$/)[1]);
  for (const [version, scenarios] of Object.entries(SCENARIOS)) {
    for (const scenario of scenarios) {
      const results = mkdtempSync(join(home, 'results-'));
      const words = ['server', '--url', `${origin}/mcp`, '--scenario', scenario, '--spec-version', version, '-o', results];
      await once(spawn(conformance, words, { stdio: 'ignore' }), 'exit');
      const checks = JSON.parse(readFileSync(join(results, readdirSync(results)[0], 'checks.json')));
      checks.filter(({ id }) => NOT_APPLICABLE.includes(id)).forEach((check) => (check.status = 'NOT APPLICABLE'));
      const passed = checks.filter((check) => check.status === 'SUCCESS');
      console.log(`${version}  ${scenario}: ${passed.length} passed`);
      for (const check of checks.filter(({ status }) => !['SUCCESS', 'INFO'].includes(status))) {
        console.log(`    ${check.status} ${check.id}: ${check.errorMessage ?? check.details?.message ?? check.details?.note ?? ''}`);
      }
      if (passed.length === 0 || checks.some((check) => check.status === 'FAILURE')) process.exitCode = 1;
    }
  }
} finally {
  server.kill();
  await once(server, 'exit');
  proxy.close();
  proxy.closeAllConnections();
  rmSync(home, { recursive: true });
}
