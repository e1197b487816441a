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
        Effect effect,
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
        SCAN
    }

    /** What a write counts as its affected rows. */
    public enum Effect {
        NONE,
        ONE,
        /** One, if its first key exists. */
        EXISTING,
        /** Each of its keys that exists. */
        KEYS,
        /** Each argument after the key, or each pair or triple of them. */
        EACH,
        PAIRS,
        TRIPLES,
        /** Each named member or field that exists. */
        MEMBERS,
        /** The elements that a count, a range or a value selects. */
        SELECTED,
        /** The elements that it stores at its destination. */
        STORED,
        UNKNOWN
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
