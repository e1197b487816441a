package dev.sluice.bootstrap.client.merge;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What holds for a client's entry for Sluice in every format. */
final class ServerEntry {
    /** The one list that is replaced. Any other is a set, and is added to. */
    static final String ARGUMENTS = "args";

    private static final String READ_ONLY = "--read-only";

    private ServerEntry() {}

    /** Registering again must not widen what a person has narrowed. */
    static List<String> renewedArguments(List<String> old, List<String> wanted) {
        return old.contains(READ_ONLY)
                ? Stream.concat(wanted.stream(), Stream.of(READ_ONLY)).toList()
                : wanted;
    }

    /** An entry has a command or a URL, and one with both would stop the client. */
    static void requireSameKind(String place, Collection<String> oldKeys, Collection<String> wantedKeys) {
        if (wantedKeys.contains("command") && (oldKeys.contains("url") || oldKeys.contains("httpUrl"))) {
            throw new CannotMerge(place + " is a shared server, with a URL. Rename or remove that entry.");
        }
    }
}
