package dev.sluice.application.port.out;

import dev.sluice.domain.connection.ConnectionSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Someone's session, as its server lists it now. Times are in seconds, and null where the server does not tell.
 *
 * @param identity what no other session has, not even one that gets the same id later or on another server
 * @param client its program and address, which only a person is shown
 * @param transaction the one that it has open
 */
public record ServerSession(
        String identity,
        Home home,
        @Nullable String account,
        String client,
        @Nullable Long age,
        @Nullable Transaction transaction,
        Activity activity) {

    /** Where a session works. */
    public enum Home {
        OWN_DATABASE,
        OTHER_DATABASE,
        UNKNOWN,
        /** It is the server's own, such as a link to a replica, or the one through which Sluice is asking. */
        SERVER;

        /**
         * For a server whose sessions each choose a database. A call's {@code schema} has no say: any caller could name
         * production's there.
         *
         * @param chosen empty if the session has chosen none
         * @param inUrl the database that the connection uses unless it lists {@code schemas}; empty for none
         */
        public static Home of(String chosen, String inUrl, ConnectionSpec connection) {
            List<String> listed = connection.tables().schemas();
            if (chosen.isEmpty() || (listed.isEmpty() && inUrl.isEmpty())) {
                return UNKNOWN;
            }
            return (listed.isEmpty() ? List.of(inUrl) : listed).contains(chosen) ? OWN_DATABASE : OTHER_DATABASE;
        }
    }

    public record Transaction(String identity, long age) {}

    /**
     * What a session is doing.
     *
     * @param statement the running one or else the last, with its literals replaced; empty if it is not known
     * @param started tells one run of that statement from the next; empty where the server cannot
     */
    public record Activity(
            boolean running, String state, @Nullable Long seconds, String statement, String started) {}
}
