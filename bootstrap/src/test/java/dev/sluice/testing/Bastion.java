package dev.sluice.testing;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** An unprivileged sshd on loopback, with keys and a user of its own. It touches no account, and nothing in a home. */
public final class Bastion implements AutoCloseable {
    public static final String USER = "tunneller";

    /** A name for 127.0.0.1 that only a bastion knows, so what answers to it was reached through one. */
    public static final String INNER_NAME = "db.inner.test";

    private final LocalServer server = new LocalServer();
    private final Path client = Scratch.folder();

    /** @param settings lines for its {@code sshd_config}, which win over the fixture's */
    public Bastion(String... settings) {
        Path folder = server.folder();
        for (Path key : List.of(folder.resolve("host_key"), client.resolve("key"))) {
            Command.of(Programs.find("ssh-keygen").toString(), "-q", "-t", "ed25519", "-N", "", "-f", key.toString())
                    .run()
                    .orFail();
        }
        server.write("authorized_keys", Command.read(client.resolve("key.pub")));
        write("known_hosts", "* " + Command.read(folder.resolve("host_key.pub")));
        Path config = server.write("sshd_config", String.join("\n", settings) + """

                ListenAddress 127.0.0.1:%d
                HostKey %2$s/host_key
                AuthorizedKeysFile %2$s/authorized_keys
                PidFile none
                StrictModes no
                KexAlgorithms curve25519-sha256
                MaxStartups 100
                """.formatted(port(), folder));
        long id = Programs.ROOT ? LocalServer.NOBODY : new UnixSystem().getUid();
        server.unprivileged()
                .env("LD_PRELOAD", "libnss_wrapper.so")
                .env("NSS_WRAPPER_PASSWD", file("passwd", "%s:*:%d:%2$d::%s:/bin/false".formatted(USER, id, folder)))
                .env("NSS_WRAPPER_GROUP", file("group", "%s:*:%d:".formatted(USER, id)))
                .env("NSS_WRAPPER_HOSTS", file("hosts", "127.0.0.1 localhost " + INNER_NAME))
                .start(Programs.find("sshd"), "-D", "-e", "-f", config);
    }

    public int port() {
        return server.port();
    }

    /** To kill or restart it, or to read its log. */
    public LocalServer server() {
        return server;
    }

    /** A file that knows its host key, under any name. */
    public Path knownHosts() {
        return client.resolve("known_hosts");
    }

    /** A {@code Host} block that reaches it. The given lines come first, and so win. */
    public String host(String alias, String... lines) {
        return """
                Host %s
                %s
                HostName 127.0.0.1
                Port %d
                User %s
                IdentityFile %s/key
                IdentityAgent none
                UserKnownHostsFile %5$s/known_hosts
                GlobalKnownHostsFile /dev/null
                UpdateHostKeys no
                """.formatted(alias, String.join("\n", lines), port(), USER, client);
    }

    /** Writes an {@code ssh_config} of such blocks. */
    public Path config(String... blocks) {
        return write("ssh_config", String.join("", blocks));
    }

    /** The keys that send a connection through a host of that config. They go after {@link Database#config}. */
    public static String keys(String destination, Path config) {
        return "ssh = \"%s\"\nssh_config = \"%s\"\n".formatted(destination, config);
    }

    @Override
    public void close() {
        server.close();
    }

    private String file(String name, String line) {
        return server.write(name, line + "\n").toString();
    }

    private Path write(String name, String text) {
        return Unchecked.get(() -> Files.setPosixFilePermissions(
                Files.writeString(client.resolve(name), text), PosixFilePermissions.fromString("rw-------")));
    }
}
