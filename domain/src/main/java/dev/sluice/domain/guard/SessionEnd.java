package dev.sluice.domain.guard;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to stop one session of the server.
 *
 * @param id as the server lists it
 * @param statementOnly whether only what it is running is cancelled, and the session stays
 */
public record SessionEnd(String id, boolean statementOnly) {
    /** For the engines that number their sessions. The id is then safe to write into a command. */
    public static SessionEnd numbered(@Nullable String id, boolean statementOnly) {
        if (id == null || !id.matches("[1-9][0-9]{0,17}")) {
            throw Code.BAD_ARGUMENT.refusal(
                    "A session's id is a whole number from 1. db_health lists them, under activity.");
        }
        return new SessionEnd(id, statementOnly);
    }

    /** What an operation needs that does nothing else. */
    public static RequiredAccess needs() {
        return RequiredAccess.of(List.of(Access.to(Permission.MAINTAIN, null))).with(RequiredAccess.Flag.ENDS_SESSION);
    }
}
