package dev.sluice.application.port.out;

import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds lines of the {@link AuditTrail} without reading all of it. A failure is a {@code Refusal}. */
public interface AuditSearch {
    long HOUR_MS = 3_600_000;
    int MOST_MENTIONS = 500;

    /** What a line can be selected by, apart from its time. A text that it lacks is empty. */
    record Facets(String user, String connection, String tool, String outcome, boolean neededApproval) {
        public static Facets of(Value.Obj line) {
            return new Facets(
                    text(line, "user"),
                    text(line, "connection"),
                    text(line, "tool"),
                    text(line, "outcome"),
                    line.get("approval") != null);
        }

        /** An intent and a decision are not calls. */
        public boolean endsCall() {
            return outcome.equals("ok") || outcome.equals("refused") || outcome.equals("error");
        }

        private static String text(Value.Obj line, String key) {
            // A server's text cannot hold this character, and one such line would fail those that are written with it.
            return Objects.requireNonNullElse(Trees.text(line, key), "").replace('\0', '\uFFFD');
        }
    }

    /** Someone who sees their own lines, and on these connections those that needed approval. */
    record Viewer(String user, Set<String> approves) {
        public boolean sees(Facets line) {
            return line.user().equals(user) || (line.neededApproval() && approves.contains(line.connection()));
        }
    }

    /**
     * Which lines are wanted. Null matches all, but an intent only if {@code outcome} asks for it.
     *
     * @param fromMs like {@code toMs}, which is not included, since 1970
     */
    record Selection(
            long fromMs,
            long toMs,
            @Nullable String user,
            @Nullable String connection,
            @Nullable String tool,
            @Nullable String outcome,
            @Nullable Viewer viewer) {
        public boolean matches(Facets line) {
            return (user == null || user.equals(line.user()))
                    && (connection == null || connection.equals(line.connection()))
                    && (tool == null || tool.equals(line.tool()))
                    && (outcome == null ? !line.outcome().equals("intent") : outcome.equals(line.outcome()))
                    && (viewer == null || viewer.sees(line));
        }
    }

    /** Where a line stands in the trail, in terms of the search that found it. */
    record Position(long major, long minor) {
        public static final Position END = new Position(Long.MAX_VALUE, Long.MAX_VALUE);
    }

    record Found(Position position, Value.Obj line) {}

    record Count(long hourMs, long calls, long refusals, long errors) {}

    /** The ticket and the undo ids in a line. */
    static Set<String> idsIn(Value.Obj line) {
        return Stream.of(
                        Trees.texts(line, "approval", "ticket"),
                        Trees.texts(line, "undo"),
                        Trees.texts(line, "undo_of"))
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    /** Newest first. */
    List<Found> before(Position position, Selection selection, int most);

    /** The lines from this time on that have one of these among their {@link #idsIn}, newest first, up to {@link #MOST_MENTIONS}. */
    List<Value.Obj> mentioning(Set<String> ids, long fromMs);

    /** Counts the lines that end a call, oldest hour first. The selection's period is in whole hours. */
    List<Count> hours(Selection selection);
}
