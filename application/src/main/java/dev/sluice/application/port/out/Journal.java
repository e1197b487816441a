package dev.sluice.application.port.out;

import dev.sluice.domain.failure.Refusal;
import java.util.List;
import java.util.Optional;

/**
 * What writes have changed, kept so that they can be taken back. It is shared by every process of one installation.
 *
 * <p>Every failure is a {@link Refusal} that names its cause, such as a full disk or a lost key, and quotes no contents.
 */
public interface Journal {
    /**
     * Adds an entry, and returns only once it would outlive a power cut. The contents hold masked values, so they are
     * stored encrypted. Entries that expired before this one's time may be removed.
     */
    void keep(JournalEntry entry, byte[] contents);

    /** Gives an entry other contents. If a power cut loses that, it loses any later move of the entry too. */
    void replace(JournalEntry entry, byte[] contents);

    /** Empty if there never was such an entry, or it has been removed. One that has expired may still be found. */
    Optional<JournalEntry> find(String id);

    /** Exactly the bytes that were kept; empty if the entry has been removed. */
    Optional<byte[]> contents(String id);

    /**
     * Gives an entry the state and the time of change that {@code next} has, if it still has those of {@code seen}. Of
     * any number of processes that try, one succeeds. A move to {@link JournalEntry.State#UNDOING} is durable on return.
     * Any other may be lost in a power cut, which leaves the entry saying that its outcome is unknown.
     */
    boolean move(JournalEntry seen, JournalEntry next);

    /** Removes the entry of a write that surely was not applied. */
    void discard(String id);

    /** The newest entries, newest first, of every connection. It does not create a journal where there is none. */
    List<JournalEntry> recent(int most);
}
