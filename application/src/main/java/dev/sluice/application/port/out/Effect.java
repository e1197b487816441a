package dev.sluice.application.port.out;

import dev.sluice.domain.name.TableName;
import java.util.Locale;

/**
 * One thing that a write does to one table.
 *
 * @param statement its place in the batch, from one
 * @param unit what is counted, in the singular: {@code row}, {@code document}, {@code element}
 * @param cascade whether a foreign key does it, and not the statement itself
 */
public record Effect(int statement, TableName table, Change change, Count count, String unit, boolean cascade) {
    public enum Change {
        INSERT,
        UPDATE,
        DELETE,
        /** Adds or overwrites, where reading does not tell which. */
        WRITE,
        /** Changes a definition, and no stored value. Its count is zero. */
        DEFINE,
        /** Sets off the table's triggers, which may do anything. */
        TRIGGER,
        /** Runs code that the caller names, which may do anything: a procedure or a script. */
        RUN,
        /** Vacuums, rebuilds or checks a table, and changes no stored value. Its count is zero. */
        MAINTAIN,
        /** Stops a session's statement. */
        CANCEL,
        /** Ends a session. */
        END;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** How many, and how surely. Only a count that {@link #binds} is held to the cap before the write runs. */
    public record Count(long number, Certainty certainty) {
        public static final Count UNKNOWN = new Count(0, Certainty.UNKNOWN);

        public static Count exactly(long number) {
            return new Count(number, Certainty.EXACT);
        }

        public static Count atMost(long number) {
            return new Count(number, Certainty.AT_MOST);
        }

        public static Count about(long number) {
            return new Count(number, Certainty.ESTIMATE);
        }

        public boolean binds() {
            return certainty == Certainty.EXACT || certainty == Certainty.AT_MOST;
        }
    }

    public enum Certainty {
        EXACT,
        AT_MOST,
        ESTIMATE,
        UNKNOWN
    }

    /** What a statement itself does to a SQL table's rows. */
    public static Effect onRows(int statement, TableName table, Change change, Count count) {
        return new Effect(statement, table, change, count, "row", false);
    }

    /** Whether this surely leaves the database as it is. */
    public boolean isNothing() {
        return change != Change.DEFINE && change != Change.MAINTAIN && count.binds() && count.number() == 0;
    }
}
