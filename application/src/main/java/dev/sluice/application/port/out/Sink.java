package dev.sluice.application.port.out;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Takes a store's result, masks it and bounds it. An answer has any number of single values and at most one list, which
 * is what pages.
 */
public interface Sink {
    /** The most items that {@link #rereadLast} asks for. More than one, since neighbours can look alike. */
    int MOST_REREAD = 8;

    /** Adds a single value, such as {@code reply}, {@code total} or {@code aggregations}. Put these before the list. */
    void put(String key, Value value);

    /** Starts the list as {@code columns} and {@code rows}. Each item is then an array of cells. Each later call starts
     * a further result, as a procedure may give, and those go under {@code more_results}. */
    void beginRows(List<Column> columns);

    /** Starts the list under a key such as {@code documents} or {@code items}. */
    void beginList(String key);

    /** As {@link #beginList}, where each item is an object of one name with its value, as a hash's fields are. */
    default void beginEntries(String key) {
        beginList(key);
    }

    /**
     * Offers the next item.
     *
     * @return false if the answer is full. The item was not taken, and the answer will say that more follow, with a
     *     cursor whose position is the count of items so far, unless {@link #resumeAt} gives another.
     */
    boolean add(Value item);

    /** Masks by key, for a store that must cut or unwrap a value before it offers it. */
    Value mask(Value value);

    /** The same for an object of stored fields, with the pseudonyms that it would have if it were offered whole. */
    Value maskStored(Value fields);

    /** As {@link #add}, for a piece of a value that was masked whole. Masking a piece again would cut it short. */
    boolean addMasked(Value piece);

    /**
     * Says that the list starts with all the items of earlier pages. {@link #add} checks those instead of showing them, and
     * refuses with {@code cursor_stale} if they are others. A store that pages by counting calls this or {@link
     * #rereadLast} on every page, the first too.
     */
    void rereadAll(long shown);

    /**
     * As {@link #rereadAll}, for a store whose server skips earlier pages.
     *
     * @return how many of the items shown last must be offered again, ahead of the new ones
     */
    int rereadLast(long shown);

    /** Names the part of an item that says which it is, for a store that knows better than the items' values show. */
    void identifyBy(UnaryOperator<Value> identity);

    /** Says that more follow, from a position that only the store understands. Keep it short: it is the cursor. */
    void resumeAt(String position);

    /** Says that the result is not whole and that no cursor continues it. */
    void incomplete(String why);

    /** Adds advice for the caller. */
    void note(String note);

    /** Says what the server warned of, as far as that can tell nothing of a masked value or a closed table. */
    void warnings(List<ServerWarning> warnings);

    /** How much {@link dev.sluice.domain.value.Weight} the answer still has room for. */
    int room();

    /** Whether {@link #put} would take the value whole. It is measured as masked, so this tells nothing of a secret. */
    boolean fits(String key, Value value);
}
