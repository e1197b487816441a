package dev.sluice.application.port.out;

import java.time.Instant;

/**
 * One write in the {@link Journal}. Nothing here is a stored value. The rows, and the access that the write needed, are in
 * the entry's contents.
 *
 * @param owner who made the write, as {@link dev.sluice.domain.identity.Identity#qualifiedId} has it
 * @param connection the name of the connection that it ran on
 * @param database a digest that is the same only for the same database, whatever the connection is called
 * @param summary what it did, as in "delete 1 row from customers"
 * @param changed when it came into its state. Like the other times, it is in whole milliseconds.
 */
public record JournalEntry(
        String id,
        String owner,
        String connection,
        String database,
        String summary,
        Instant written,
        Instant expires,
        State state,
        Instant changed) {

    public enum State {
        /** Kept, and about to be committed. An entry that stays so is of a write whose outcome is unknown. */
        WRITING,
        WRITTEN,
        /** Claimed by an undo that is about to be committed. If it stays so, that undo's outcome is unknown. */
        UNDOING,
        UNDONE
    }

    public JournalEntry in(State next, Instant now) {
        return new JournalEntry(id, owner, connection, database, summary, written, expires, next, now);
    }
}
