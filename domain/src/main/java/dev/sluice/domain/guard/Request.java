package dev.sluice.domain.guard;

import dev.sluice.domain.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tool call's arguments, typed but not yet judged. They are grouped by the tools that take them, and a group that the
 * tool has no use for is its {@code NONE}.
 *
 * @param notes what the answer must say about how they were read
 */
public record Request(
        Tool tool,
        @Nullable String connection,
        Subject subject,
        Reading reading,
        Writing writing,
        Survey survey,
        List<String> notes) {

    /**
     * What the call is about, which is what a guard reads.
     *
     * @param saved the saved query that gave all this. No argument sets it.
     */
    public record Subject(
            @Nullable String query,
            List<Value> params,
            @Nullable String target,
            @Nullable String schema,
            @Nullable String saved) {
        /** As a caller's own arguments give it. */
        public Subject(@Nullable String query, List<Value> params, @Nullable String target, @Nullable String schema) {
            this(query, params, target, schema, null);
        }
    }

    /**
     * How much of a result is wanted, and in what form.
     *
     * @param export set if the whole result is to go into a file
     */
    public record Reading(
            @Nullable Integer limit,
            @Nullable String cursor,
            boolean explain,
            @Nullable ExportFormat export) {
        public static final Reading NONE = new Reading(null, null, false, null);
    }

    /**
     * What only the write tools take.
     *
     * @param undo the id of a write to take back, in place of a query
     * @param reason why the model wants it, for whoever approves
     */
    public record Writing(
            boolean dryRun, @Nullable String undo, @Nullable String reason) {
        public static final Writing NONE = new Writing(false, null, null);
    }

    /**
     * What {@code db_schema} or {@code db_health} is to look for.
     *
     * @param compare a second connection, whose schema is set against this one's
     */
    public record Survey(
            @Nullable String search,
            @Nullable String compare,
            @Nullable Topic topic) {
        public static final Survey NONE = new Survey(null, null, null);
    }

    /** A call with a query and nothing else. */
    public static Request of(Tool tool, @Nullable String connection, @Nullable String query) {
        Subject subject = new Subject(query, List.of(), null, null);
        return new Request(tool, connection, subject, Reading.NONE, Writing.NONE, Survey.NONE, List.of());
    }

    public Request with(Subject other) {
        return new Request(tool, connection, other, reading, writing, survey, notes);
    }

    public Request with(Reading other) {
        return new Request(tool, connection, subject, other, writing, survey, notes);
    }

    public Request with(Writing other) {
        return new Request(tool, connection, subject, reading, other, survey, notes);
    }

    /** The same call, with a query in place of its target. */
    public Request asQuery(String text, List<Value> values) {
        return with(new Subject(text, values, null, subject.schema(), subject.saved()));
    }

    public @Nullable String query() {
        return subject.query();
    }

    public List<Value> params() {
        return subject.params();
    }

    public @Nullable String target() {
        return subject.target();
    }

    public @Nullable String schema() {
        return subject.schema();
    }
}
