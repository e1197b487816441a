package dev.sluice.adapter.common.ssh;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Whose a socket on 127.0.0.1 is, from Linux's tables. */
final class SocketOwners {
    private static final String ESTABLISHED = "01";
    private static final String LISTENING = "0A";

    private SocketOwners() {}

    /** Tests whether a link from a port to this listener is its owner's. Where the system keeps no table, all are. */
    static IntPredicate sameAsListener(int listener) {
        Optional<String> own = owner(address(listener), ":0000", LISTENING);
        return port -> own.isEmpty() || own.equals(owner(address(port), address(listener), ESTABLISHED));
    }

    private static Optional<String> owner(String local, String remote, String state) {
        // The table is no snapshot, and may skip a line while other sockets come and go. So each is read twice.
        return Stream.of("tcp6", "tcp", "tcp6", "tcp")
                .flatMap(table -> ownerIn(Path.of("/proc/net", table), local, remote, state).stream())
                .findFirst();
    }

    /** A line is: number, local address, remote address, state, three counters, and the user's id. */
    private static Optional<String> ownerIn(Path table, String local, String remote, String state) {
        try (Stream<String> lines = Files.lines(table)) {
            return lines.filter(line -> line.contains(local))
                    .map(line -> line.strip().split(" +", -1))
                    .filter(cells -> cells[1].endsWith(local) && cells[2].endsWith(remote) && cells[3].equals(state))
                    .map(cells -> cells[7])
                    .findFirst();
        } catch (IOException | UncheckedIOException noTable) {
            return Optional.empty();
        }
    }

    private static String address(int port) {
        return "0100007F:" + HexFormat.of().withUpperCase().toHexDigits((short) port);
    }
}
