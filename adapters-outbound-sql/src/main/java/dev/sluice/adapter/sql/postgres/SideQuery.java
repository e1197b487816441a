package dev.sluice.adapter.sql.postgres;

import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A catalog query that goes in the same round trip as a caller's statement. Planning it costs more than running it, so
 * it is prepared where the session keeps what it prepares.
 */
final class SideQuery {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+)");

    private final PostgresLink link;
    private final String name;
    private final String sql;
    private final boolean prepared;
    private boolean usable;

    SideQuery(PostgresLink link, String name, String sql, boolean prepared) {
        this.link = link;
        this.name = name;
        this.sql = sql;
        this.prepared = prepared;
    }

    /** Runs it once. An account may be barred from a catalog, and a server that only speaks the protocol may lack one. */
    void tryOut(String... arguments) {
        queuePreparing();
        queue(List.of(arguments), _ -> {});
        try {
            link.flush();
            usable = true;
        } catch (SQLException _) {
            // If the connection is at fault, the next statement says so.
        }
    }

    void queuePreparing() {
        if (prepared) {
            link.queue("PREPARE " + name + " AS " + sql);
        }
    }

    void queuePreparingForTexts(int count) {
        link.queue("PREPARE " + name + "(" + String.join(", ", Collections.nCopies(count, "varchar")) + ") AS " + sql);
    }

    boolean isUsable() {
        return usable;
    }

    /** @param arguments SQL expressions, from {@link Settings#literal} or {@link #array} */
    void queue(List<String> arguments, Consumer<List<@Nullable String>> firstRow) {
        link.queue(
                prepared
                        ? "EXECUTE " + name + "(" + String.join(", ", arguments) + ")"
                        : PLACEHOLDER
                                .matcher(sql)
                                .replaceAll(found ->
                                        Matcher.quoteReplacement(arguments.get(Integer.parseInt(found.group(1)) - 1))),
                firstRow);
    }

    static String array(Collection<String> texts) {
        return texts.stream().map(RequiredSettings::literal).collect(Collectors.joining(", ", "ARRAY[", "]::text[]"));
    }
}
