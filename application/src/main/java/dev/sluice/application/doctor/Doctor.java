package dev.sluice.application.doctor;

import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.SshHost;
import dev.sluice.domain.connection.Tls;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks that a connection works, and that its account and its rules fit what the config says. */
public record Doctor(Inspection inspection, Report report) {

    public void check(ConnectionSpec connection) {
        SshHost ssh = connection.endpoint().ssh();
        if (ssh != null) {
            report.note("Through SSH host " + ssh.destination() + (ssh.config() == null ? "" : " of " + ssh.config())
                    + ".");
        }
        AccountReport account = report.whileShowing("Connecting", () -> inspection.examine(connection));
        report.ok("Connected: " + account.version());
        if (!connection.engine().has(Capability.FILE)) {
            checkTls(connection.endpoint(), account.tls(), connection.isProduction());
        }
        checkAccount(connection, account);
        account.warnings().forEach(report::warn);
        account.advice().forEach(report::note);
        if (connection.writes().allowScripts()) {
            report.warn("allow_scripts is on: code that the caller writes can get past masking and the guard.");
        }
        if (connection.tables().access().narrowsAnything()
                && connection.access().contains(Permission.CALL)) {
            report.note(
                    "access has call, and table_access cannot see what a routine changes. Only grants can limit that.");
        }
        new PolicyCoverage(connection, inspection, report).check();
    }

    private void checkTls(Endpoint endpoint, @Nullable String protocol, boolean production) {
        boolean local = endpoint.hosts().stream().allMatch(endpoint::isLocal);
        Consumer<String> weak = local ? report::note : report::warn;
        if (protocol == null && endpoint.ssh() != null) {
            weak.accept(
                    local
                            ? "No TLS, but SSH encrypts all the way to the database's machine."
                            : "No TLS: beyond the SSH host, the password and the data cross the network in the clear. Add sslmode=verify-full to the URL.");
        } else if (protocol == null) {
            weak.accept(
                    local
                            ? "No TLS, to an address on this machine."
                                    + (production ? " If that is a tunnel, it must encrypt." : "")
                            : "No TLS: the password and the data cross the network in the clear. Add sslmode=verify-full to the URL.");
        } else if (endpoint.tls().mode() == Tls.Mode.VERIFY_FULL) {
            report.ok("Encrypted (" + protocol + "), and the server's certificate and name are verified.");
        } else {
            weak.accept("Encrypted (" + protocol + "), but the server's "
                    + (endpoint.tls().verifiesIssuer() ? "name" : "certificate")
                    + " is not verified. sslmode=verify-full does that.");
        }
    }

    private void checkAccount(ConnectionSpec connection, AccountReport account) {
        Set<Permission> held = account.held();
        List<String> beyond = held == null ? List.of() : without(held, connection.access());
        List<String> lacking = held == null ? List.of() : without(connection.access(), held);
        boolean wide = !beyond.isEmpty() || !account.excess().isEmpty();
        if (connection.engine().has(Capability.FILE)) {
            report.note(connection.engine().title() + " has no accounts. Query tools open the file read-only.");
        } else if (wide) {
            report.warn("The account can do more than access lists"
                    + (beyond.isEmpty() ? "." : ": " + String.join(", ", beyond) + ".")
                    + (connection.engine().has(Capability.READ_ONLY_MODE)
                            ? ""
                            : "\nOn this engine the account is the only layer behind the guard."));
            report.detail(account.excess());
        } else if (held == null) {
            report.warn("The server would not say what the account may do. Check its privileges by hand.");
        } else if (lacking.isEmpty()) {
            report.ok("The account's privileges match access.");
        }
        if (!lacking.isEmpty()) {
            report.warn("access lists what the account was not seen to hold: " + String.join(", ", lacking) + ".");
        }
        if (!account.grants().isEmpty()) {
            report.note("For an account with just this access:");
            report.detail(account.grants());
        }
    }

    private static List<String> without(Set<Permission> all, Set<Permission> others) {
        return Permission.labels(
                all.stream().filter(each -> !others.contains(each)).collect(Collectors.toSet()));
    }
}
