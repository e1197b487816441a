package dev.sluice.adapter.common.ssh;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Words what ssh wrote. None of its own text is passed on: that names hosts, users and files, and holds whatever a
 * server put in its banner.
 */
final class SshFailures {
    private static final int NOT_FOUND = 127;

    /** What ssh says when the program that was to carry it has ended. */
    private static final Pattern CARRIER_ENDED = Pattern.compile("UNKNOWN port 65535");

    /** @param wording has {@code %s} for the hop that failed */
    private record Sign(String pattern, String wording) {
        boolean isIn(String log) {
            return Pattern.compile(pattern).matcher(log).find();
        }
    }

    private static final String LOGIN_REJECTED = "Permission denied \\(|Too many authentication failures";

    private static final List<Sign> OF_LOGIN = List.of(
            new Sign("option: forkafterauthentication", "ssh is too old. Sluice needs OpenSSH 8.7 or later."),
            new Sign("Bad owner or permissions", "Others can write ssh's config file. A person must chmod 600 it."),
            new Sign("bad configuration options", "ssh's config file has a mistake, or cannot be read."),
            new Sign(
                    "IDENTIFICATION HAS CHANGED|REVOKED HOST KEY",
                    "%s has a host key other than the known one. Someone may be posing as it, so a person must find"
                            + " out why."),
            new Sign(
                    "Host key verification failed",
                    "%s has a host key that is not known, and Sluice accepts no new one. A person must connect once"
                            + " with ssh, and check it."),
            new Sign("UNPROTECTED PRIVATE KEY", "Others can read the private key. A person must chmod 600 it."),
            new Sign(
                    LOGIN_REJECTED,
                    "%s rejected the login. Sluice never prompts, so it needs a key that has no passphrase or is in an"
                            + " agent."),
            new Sign("open failed: administratively prohibited", "A jump host does not allow forwarding."),
            new Sign("stdio forwarding failed", "A jump host cannot reach the next hop."),
            new Sign("Could not resolve hostname", "%s has a name that is not known. Check it, and any VPN."),
            new Sign("port \\d+: Connection refused", "%s refused the connection. Check its port."),
            new Sign("timed out|No route to host|is unreachable", "%s cannot be reached. Check any VPN."));

    private static final List<Sign> OF_FORWARD = List.of(
            new Sign(
                    "open failed: administratively prohibited",
                    "does not allow forwarding to the database. Its AllowTcpForwarding or PermitOpen forbids that."),
            new Sign(
                    "open failed: .*(not known|name resolution|No address)",
                    "does not know the database's host name. The URL must name it as the SSH host does."),
            new Sign(
                    "open failed: .*Connection refused",
                    "cannot reach the database: Connection refused. Check that it is running, and the URL's host and"
                            + " port as the SSH host sees them."),
            new Sign(
                    "open failed",
                    "cannot reach the database. Check the URL's host and port as the SSH host sees them."));

    private SshFailures() {}

    /** @param hasAgent whether Sluice was told of an ssh-agent */
    static Refusal ofLogin(int status, String log, boolean hasAgent) {
        if (status == NOT_FOUND) {
            return hopFailed("ssh was not found. A person should install OpenSSH, and check the PATH that the MCP"
                    + " client gives Sluice.");
        }
        boolean onTheWay = CARRIER_ENDED.matcher(log).find();
        return hopFailed(OF_LOGIN.stream()
                .filter(sign -> sign.isIn(log))
                .findFirst()
                .map(sign -> sign.wording().replace("%s", onTheWay ? "A jump host" : "The SSH host")
                        + (sign.pattern().equals(LOGIN_REJECTED) && !hasAgent
                                ? " SSH_AUTH_SOCK was not passed to Sluice; IdentityAgent in ssh's config can name the agent."
                                : ""))
                .orElse((onTheWay ? "A jump host or the ProxyCommand failed" : "ssh ended with status " + status)
                        + ". A person can run ssh in a terminal to see why."));
    }

    static Optional<Refusal> ofForward(String log) {
        return OF_FORWARD.stream()
                .filter(sign -> sign.isIn(log))
                .findFirst()
                .map(sign -> Code.UNAVAILABLE.refusal("The SSH tunnel is open, but the SSH host " + sign.wording()));
    }

    static Refusal tooSlow() {
        return hopFailed("ssh did not log in within connect_timeout_ms. Check any VPN, or raise that limit if a hop is"
                + " slow or a key waits for a touch.");
    }

    static Refusal badTarget() {
        return hopFailed("ssh cannot forward to the host in the URL.");
    }

    private static Refusal hopFailed(String cause) {
        return Code.UNAVAILABLE.refusal("Cannot open the SSH tunnel, so the database was not tried. " + cause);
    }
}
