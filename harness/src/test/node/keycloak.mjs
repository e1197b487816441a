// A real Keycloak with the realm of realm.json, and as much of a browser as its login page needs.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const issuer = "http://127.0.0.1:8080/realms/team";

export function startKeycloak(archive, folder) {
  mkdirSync(join(folder, "data/import"), { recursive: true });
  execFileSync("tar", ["-xzf", archive, "--no-same-owner", "--strip-components=1", "-C", folder]);
  const realm = readFileSync(new URL("../resources/browser/realm.json", import.meta.url), "utf8");
  writeFileSync(join(folder, "data/import/realm.json"), realm.replace("ORIGIN", "http://127.0.0.1:8750"));
  // It would look for SSSD on the system's message bus, which a network namespace does not hide.
  const env = { ...process.env, DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${folder}/no-bus`, JAVA_OPTS_APPEND: "-XX:TieredStopAtLevel=1" };
  const words = ["start-dev", "--http-host=127.0.0.1", "--cache=local", "--import-realm"];
  return spawn(join(folder, "bin/kc.sh"), words, { env, stdio: ["ignore", "ignore", "inherit"] });
}

/** Fills in the login page at this address, and returns the address that it sends the browser back to. */
export async function logIn(address, username) {
  const page = await fetch(address, { redirect: "manual" });
  const html = await page.text();
  const action = /<form[^>]* action="([^"]+)"/.exec(html)?.[1];
  if (!action) throw new Error(`Keycloak shows no login: ${page.headers.get("location") ?? html}`);
  const cookie = page.headers.getSetCookie().map((line) => line.split(";")[0]).join("; ");
  const body = new URLSearchParams({ username, password: "trial" });
  const answer = await fetch(action.replaceAll("&amp;", "&"), { method: "POST", headers: { cookie }, body, redirect: "manual" });
  return answer.headers.get("location");
}
