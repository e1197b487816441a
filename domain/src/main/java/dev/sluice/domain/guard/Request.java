package dev.sluice.domain.guard;

import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tool call's arguments, typed but not yet judged.
 *
 * @param undo the id of a write to take back, in place of a query
 * @param compare a second connection, whose schema is set against this one's
 * @param export set if the whole result is to go into a file
 * @param saved the saved query that gave the text. No argument sets it.
 * @param notes what the answer must say about how they were read
 * @param reason why the model wants it, for whoever approves
 */
public record Request(
        Tool tool,
        @Nullable String connection,
        @Nullable String query,
        List<Value> params,
        @Nullable String target,
        @Nullable String schema,
        @Nullable String search,
        @Nullable Integer limit,
        @Nullable String cursor,
        boolean explain,
        boolean dryRun,
        @Nullable String undo,
        @Nullable Topic topic,
        @Nullable String compare,
        @Nullable ExportFormat export,
        @Nullable String saved,
        List<String> notes,
        @Nullable String reason) {

    /** A call with a query and nothing else. */
    public static Request of(Tool tool, @Nullable String connection, @Nullable String query) {
        return new Request(
                tool,
                connection,
                query,
                List.of(),
                null,
                null,
                null,
                null,
                null,
                false,
                false,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                null);
    }

    /** The same call, with a query in place of its target. */
    public Request asQuery(String text, List<Value> values) {
        return new Request(
                tool,
                connection,
                text,
                values,
                null,
                schema,
                search,
                limit,
                cursor,
                explain,
                dryRun,
                undo,
                topic,
                compare,
                export,
                saved,
                notes,
                reason);
    }

    /** The same call, asking what the saved query does. */
    Request asSaved(SavedQuery asked, String text, List<Value> values) {
        return new Request(
                asked.tool(),
                asked.connection().name(),
                text,
                values,
                asked.target(),
                asked.schema(),
                null,
                null,
                cursor,
                false,
                dryRun,
                null,
                null,
                null,
                export,
                asked.name(),
                notes,
                reason);
    }
}
