package dev.sluice.adapter.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.secret.Secret;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The system's keyring. An entry has the service {@code sluice}, and the connection's name as its account. */
public sealed interface Keyring {
    static Keyring of(SecretPrograms programs) {
        return onMac() ? new Keychain(programs) : new SecretService(programs);
    }

    /** Whether this looks like a desktop session. Servers and containers have no keyring. */
    static boolean isLikelyThere(Map<String, String> environment) {
        return onMac() || environment.containsKey("DBUS_SESSION_BUS_ADDRESS");
    }

    private static boolean onMac() {
        return System.getProperty("os.name", "").startsWith("Mac");
    }

    /** Empty if there is no entry, or the keyring is locked or out of reach. */
    Optional<Secret> find(String connection);

    /** Returns whether the keyring took it. */
    boolean store(String connection, Secret password);

    /** What a person types to store the password. It prompts for it. */
    String storeCommand(String connection);

    List<String> removeCommand(String connection);

    SecretPrograms programs();

    /** Returns whether there was an entry, which is now gone. */
    default boolean remove(String connection) {
        return programs()
                        .run("The keyring's program", removeCommand(connection), "")
                        .status()
                == 0;
    }

    default Secret require(String connection) {
        return find(connection)
                .orElseThrow(() -> Code.UNAVAILABLE.refusal("The keyring is locked, out of reach, or has no password"
                        + " for this connection. A person can store one with: " + storeCommand(connection)));
    }

    /** The freedesktop.org Secret Service, through libsecret's {@code secret-tool}. */
    record SecretService(SecretPrograms programs) implements Keyring {
        private static final String LABEL = "The keyring's secret-tool (package libsecret-tools)";

        @Override
        public Optional<Secret> find(String connection) {
            SecretPrograms.Result result = programs.run(
                    LABEL, List.of("secret-tool", "lookup", "service", "sluice", "account", connection), "");
            return result.status() == 0 ? result.output().lines().findFirst().map(Secret::new) : Optional.empty();
        }

        @Override
        public boolean store(String connection, Secret password) {
            List<String> command = List.of(storeCommand(connection).split(" ", -1));
            return programs.run(LABEL, command, password.reveal()).status() == 0;
        }

        @Override
        public String storeCommand(String connection) {
            return "secret-tool store --label=sluice/" + connection + " service sluice account " + connection;
        }

        @Override
        public List<String> removeCommand(String connection) {
            return List.of("secret-tool", "clear", "service", "sluice", "account", connection);
        }
    }

    /** The macOS Keychain, through {@code security}. */
    record Keychain(SecretPrograms programs) implements Keyring {
        private static final String LABEL = "The Keychain's security command";

        private static final Pattern PASSWORD = Pattern.compile("(?m)^password: (?:0x(\\p{XDigit}+)|\"(.*)\"$)");

        /** With -w, security prints é as c3a9, which could be a password too. With -g it marks hex with 0x. */
        @Override
        public Optional<Secret> find(String connection) {
            SecretPrograms.Result result = programs.runForBothStreams(
                    LABEL, List.of("security", "find-generic-password", "-s", "sluice", "-a", connection, "-g"));
            Matcher line = PASSWORD.matcher(result.output());
            if (result.status() != 0 || !line.find()) {
                return Optional.empty();
            }
            String hex = line.group(1);
            return Optional.of(new Secret(
                    hex == null ? line.group(2) : new String(HexFormat.of().parseHex(hex), UTF_8)));
        }

        /** With -i, security reads its command from standard input. Hex (-X) needs no quoting there. */
        @Override
        public boolean store(String connection, Secret password) {
            String hex = HexFormat.of().formatHex(password.reveal().getBytes(UTF_8));
            String line = "add-generic-password -U -s sluice -a " + connection + " -X " + hex + "\n";
            return programs.run(LABEL, List.of("security", "-i"), line).status() == 0;
        }

        @Override
        public String storeCommand(String connection) {
            return "security add-generic-password -U -s sluice -a " + connection + " -w";
        }

        @Override
        public List<String> removeCommand(String connection) {
            return List.of("security", "delete-generic-password", "-s", "sluice", "-a", connection);
        }
    }
}
