package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.ServerSession;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.value.Visible;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * What a person reads before a session is stopped. As in {@link ApprovalPrompt}, the first three lines decide, and text
 * that others wrote stands behind a bar:
 *
 * <pre>
 * PRODUCTION shop (postgresql): end session 4711, which is 2 h 5 min old and has had a transaction open for 14 min.
 *   | billing: idle in transaction for 13 min: UPDATE orders SET status = ? WHERE id = ?
 * Cannot be undone: Its connection is closed, and whatever it has not committed is lost.
 * </pre>
 */
final class SessionPrompt {
    private static final String BAR = "  | ";
    private static final int STATEMENT_CHARS = 600;

    private SessionPrompt() {}

    static String of(ConnectionSpec connection, SessionEnding ending) {
        ServerSession session = ending.session();
        String env = connection.isProduction() ? "PRODUCTION" : connection.env().label();
        List<String> lines = new ArrayList<>();
        lines.add(env + " " + connection.name() + " (" + connection.engine().label() + "): " + effect(ending) + ".");
        lines.add(BAR + activity(session));
        lines.add(
                "Cannot be undone: " + ending.loss() + (ending.mayBeProductions() ? " " + SessionEnding.UNPLACED : ""));
        if (!session.client().isBlank()) {
            lines.add("Client:");
            lines.add(BAR + session.client().strip());
        }
        lines.add("Needs: " + Permission.MAINTAIN.label() + ".");
        return lines.stream().map(Visible::line).collect(Collectors.joining("\n"));
    }

    static String effect(SessionEnding ending) {
        return (ending.end().statementOnly() ? "cancel the statement of session " : "end session ")
                + ending.end().id()
                + ages(ending.session());
    }

    static List<String> notes(SessionEnding ending) {
        String client = ending.session().client().strip();
        return List.of("The server says of the session: " + activity(ending.session())
                + (client.isEmpty() ? "" : " (" + client + ")"));
    }

    private static String activity(ServerSession session) {
        return Objects.requireNonNullElse(session.account(), "no account") + ": " + doing(session.activity());
    }

    private static String ages(ServerSession session) {
        List<String> ages = new ArrayList<>();
        Long age = session.age();
        if (age != null) {
            ages.add("is " + span(age) + " old");
        }
        ServerSession.Transaction transaction = session.transaction();
        if (transaction != null) {
            ages.add("has had a transaction open for " + span(transaction.age()));
        }
        return ages.isEmpty() ? "" : ", which " + String.join(" and ", ages);
    }

    private static String doing(ServerSession.Activity activity) {
        Long seconds = activity.seconds();
        String statement = activity.statement().strip().replaceAll("\\s+", " ");
        if (statement.codePointCount(0, statement.length()) > STATEMENT_CHARS) {
            statement = statement.substring(0, statement.offsetByCodePoints(0, STATEMENT_CHARS)) + "…";
        }
        return activity.state()
                + (seconds == null ? "" : " for " + span(seconds))
                + (statement.isEmpty() ? "" : ": " + statement);
    }

    private static String span(long seconds) {
        Duration time = Duration.ofSeconds(Math.max(0, seconds));
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        return time.toMinutes() > 0 ? time.toMinutes() + " min" : time.toSeconds() + " s";
    }
}
