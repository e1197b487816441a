package dev.sluice.application.port.in;

import dev.sluice.domain.identity.Identity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where people decide on writes. The identity must come from a sign-in, and never from what an agent holds. A local one sees
 * the tickets that were filed over stdio, and no others. Every failure is a {@code Refusal} whose message is for the person.
 */
public interface ApprovalDesk {
    int LONGEST_COMMENT = 1_000;

    enum Standing {
        WAITING,
        /** The author's agent has yet to repeat the call. */
        APPROVED,
        DECLINED,
        /** The call was repeated, and took the approval. The history says how it ended. */
        USED,
        /** Nobody decided in time, or the approval was not used in time. */
        EXPIRED
    }

    /**
     * A ticket as one person sees it.
     *
     * @param author an {@link Identity#id}, as is {@code decidedBy}
     * @param mayDecide whether this person can approve or decline it now
     * @param notice a sentence for this person: why they cannot decide, or what to make sure of before they do
     */
    record Item(
            String ticket,
            String author,
            Instant asked,
            Instant expires,
            Standing standing,
            @Nullable String decidedBy,
            @Nullable String comment,
            ProposedWrite write,
            boolean mayDecide,
            @Nullable String notice) {}

    /** Their own, and those that they may decide on: all that wait, oldest first, then the latest others, newest first. */
    List<Item> list(Identity person);

    /** Empty alike for a ticket that does not exist, is no longer kept, or is not theirs to see. */
    Optional<Item> get(Identity person, String ticket);

    Item approve(Identity person, String ticket);

    /** The model gets the comment, which may be empty, when it repeats the call. */
    Item decline(Identity person, String ticket, String comment);
}
