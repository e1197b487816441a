package dev.sluice.domain.redis;

import dev.sluice.domain.connection.Permission;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One row of the command table.
 *
 * @param name in capitals, with its subcommand after a space
 * @param arity as Redis counts it, the name included: exact if positive, and a minimum if negative
 * @param permissions what it needs when no option changes that
 * @param keys where its keys are, in the notation of {@link CommandRows}
 * @param options the keywords that may follow its fixed arguments; null if the rest is not read
 */
public record CommandSpec(
        String name,
        int arity,
        Set<Permission> permissions,
        List<String> keys,
        Use use,
        Shape shape,
        Sizing sizing,
        Reach reach,
        @Nullable Options options) {

    /** What a command does with the values under its keys, which decides what masking makes of it. */
    public enum Use {
        /** Nothing, or it only writes new ones. */
        BLIND,
        /** Returns them whole, so they can be masked. */
        SHOWS,
        /** Compares, orders or measures them, or computes from them. */
        TESTS,
        /** Does that to one field of a hash, named by its second argument. */
        TESTS_FIELD,
        /** Reads or changes parts of them, or serializes them, so that keys inside JSON could not be masked. */
        SLICES,
        /** Puts them, whole, under another key. */
        MOVES
    }

    /** How a reply becomes a value. */
    public enum Shape {
        PLAIN,
        /** An array in no particular order. */
        SET,
        /** Names and values in turn. */
        MAP,
        /** Members, in turn with their scores or values if an option asks for those. */
        PAIRS,
        /** One value for each key in the command. */
        BY_KEY,
        /** One value for each field in the command. */
        BY_FIELD,
        /** A hash's values without their fields. */
        VALUES,
        /** Stream entries, at any depth. */
        ENTRIES,
        /** A key's name. */
        KEY,
        /** The text of INFO. */
        REPORT,
        /** Entries of the slow log, each with a whole command. */
        SLOW_LOG,
        /** The text of CLIENT LIST. */
        CLIENTS,
        /** The names and values of settings, in turn. */
        SETTINGS,
        /** A count, to be added up over a cluster's masters. */
        SUM
    }

    /** How a command is measured, and narrowed, before it runs. */
    public enum Sizing {
        /** The reply is small, or no larger than the command. */
        FIXED,
        STRINGS,
        SUBSTRING,
        BITS,
        LCS,
        FIELDS,
        ELEMENT,
        WHOLE,
        DUMP,
        RANGE,
        ENTRIES,
        COUNTED,
        PENDING,
        RANDOM,
        POP,
        ALGEBRA,
        SORT,
        SEARCH,
        AREA,
        SAMPLES,
        INDICES,
        LIMITED,
        SCAN
    }

    /** What a write touches, which decides what is read to preview it. */
    public enum Reach {
        NONE,
        /** Keys as wholes, with all that they hold. */
        KEYS,
        /** The same whatever the key holds: it pushes, increments or changes bytes. */
        ADDITION,
        /** The fields or members that it names. */
        MEMBERS,
        /** The elements that a position, a count, a range or a value selects. */
        SELECTION,
        /** Its destination, which a result replaces. */
        RESULT,
        /** A stream's entries or consumer groups. */
        STREAM,
        /** Another client's connection. */
        SESSION,
        /** Anything. */
        SCRIPT
    }

    /**
     * A command's keywords.
     *
     * @param from the first position where one may stand, if that is after the keys
     * @param arguments how many arguments follow each keyword
     * @param leading whether data follows the keywords, as in ZADD
     */
    public record Options(int from, Map<String, Integer> arguments, boolean leading) {
        /** One argument for each source key, as after WEIGHTS. */
        static final int PER_KEY = -1;

        /** The rest of the line, as after STREAMS. */
        static final int REST = -2;
    }

    public List<String> nameWords() {
        return List.of(name.split(" "));
    }
}
