package dev.sluice.application.port.in;

import dev.sluice.domain.identity.Identity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The audit trail as one person may see it: their own calls, and the writes and exports that they may approve. Auditors and
 * a local identity see all. Every failure is a {@code Refusal} whose message is for the person.
 */
public interface History {
    int PAGE_ENTRIES = 50;

    /**
     * What an entry must match. Null matches all.
     *
     * @param until not included
     * @param user an {@link Identity#id}
     * @param outcome as {@link Entry#outcome}
     * @param related a ticket or an undo id: the calls that waited for it, used it, made it or took it back
     */
    record Filter(
            @Nullable Instant since,
            @Nullable Instant until,
            @Nullable String user,
            @Nullable String connection,
            @Nullable String tool,
            @Nullable String outcome,
            @Nullable String related) {
        public static final Filter ALL = new Filter(null, null, null, null, null, null, null);
    }

    /**
     * One call, or one decision in the console, whose tool is {@code console}.
     *
     * @param user null in a line that was written over stdio
     * @param statement without its values
     * @param outcome {@code ok}, {@code refused} or {@code error}; {@code intent} before a write; "approved" or
     *     "declined" for a decision
     * @param undo the id by which this write can be taken back
     * @param undoOf the id of the write that this call takes back
     * @param undone whether a later call has taken this write back
     */
    record Entry(
            String id,
            Instant time,
            @Nullable String user,
            String tool,
            @Nullable String connection,
            @Nullable String env,
            @Nullable String target,
            @Nullable String statement,
            String outcome,
            @Nullable String code,
            long rows,
            long durationMs,
            boolean dryRun,
            @Nullable Approval approval,
            @Nullable String undo,
            @Nullable String undoOf,
            boolean undone) {}

    /**
     * How a call's approval stood.
     *
     * @param decision "approved", "declined", {@code pending}, {@code withdrawn} or {@code delegated}
     * @param ticket for {@link ApprovalDesk#get} and {@link Filter#related}; null if a client's form was used
     */
    record Approval(
            String decision, @Nullable String by, @Nullable String ticket) {}

    /**
     * Entries, newest first.
     *
     * @param older leads to the next page, if there is one
     */
    record Page(List<Entry> entries, @Nullable String older) {}

    /** The calls that ended within one hour. Refusals and errors are among them. */
    record Hour(Instant start, long calls, long refusals, long errors) {}

    /** One page. An intent is left out, unless the filter asks for that outcome or for what is related. */
    Page page(Identity person, Filter filter, @Nullable String older);

    /** The hours that had calls, oldest first. The filter's period is widened to whole hours, and its related is ignored. */
    List<Hour> hours(Identity person, Filter filter);

    boolean showsEveryone(Identity person);
}
