package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.name.TableName;
import java.util.OptionalLong;

/**
 * The part of a {@link Store} that takes writes back. A store that has one also owes two things to every write for which
 * {@link Approved#keepsImages} holds:
 *
 * <ul>
 *   <li>Its preview says what could not be undone, by {@link Preview#cannotUndo} or {@link Preview#undoLeavesOut}. A
 *       preview that says neither promises the person an undo.
 *   <li>Just before the commit it calls {@link Approved#keep} or {@link Approved#cannotKeep}, and commits only if that
 *       returns.
 * </ul>
 *
 * An undo is such a write too. Both methods below get the images that {@code keep} was given, and throw {@link
 * ChangedSince} unless all that those hold is still as the write left it. No failure may quote a value of theirs.
 */
public interface Undoer {
    /** As {@link Operation#sampling}: its plan masks an undo's sample, and the keys of {@link ChangedSince}. */
    Operation sampling(TableName table);

    /** As {@link Store#preview}. It is the whole of a dry run. */
    Preview preview(Approved request, byte[] images);

    /** As {@link Store#write}, but never a dry run. It restores everything or nothing. */
    OptionalLong restore(Approved request, byte[] images, Sink sink);
}
