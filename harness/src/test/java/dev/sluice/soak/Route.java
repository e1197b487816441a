package dev.sluice.soak;

import java.util.List;

/** A connection to a subject, and the servers on its way. */
record Route(Subject subject, String connection, List<Outages> servers) {
    boolean disturbedSince(long nanos) {
        return servers.stream().anyMatch(server -> server.anySince(nanos));
    }
}
