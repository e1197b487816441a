package dev.sluice.domain.mask;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connection's answer to "is this name masked?": the built-in names, plus {@code mask}, less {@code unmask}. A
 * pseudonymized name is a masked one with a few more uses, so code that knows nothing of pseudonyms keeps it masked.
 *
 * @param mask the entries of the config's {@code mask} and {@code pseudonymize}
 * @param strict those of {@code mask} alone
 */
public record Masking(List<Glob> mask, List<Glob> unmask, List<Glob> strict, List<Glob> lookup) {
    public static final Masking BUILT_IN = new Masking(List.of(), List.of());
    public static final Masking OFF = new Masking(List.of(), List.of(new Glob("*")));

    public Masking(List<Glob> mask, List<Glob> unmask) {
        this(mask, unmask, mask, List.of());
    }

    /** With one more entry in {@code mask}, unless it has that one. */
    public Masking alsoMasking(Glob entry) {
        return strict.stream().anyMatch(own -> own.pattern().equals(entry.pattern()))
                ? this
                : new Masking(
                        Stream.concat(mask.stream(), Stream.of(entry)).toList(),
                        unmask,
                        Stream.concat(strict.stream(), Stream.of(entry)).toList(),
                        lookup);
    }

    /**
     * Hides all that either hides, and as a mask where either has one. If more would get pseudonyms than had them, all are
     * masks: the pseudonyms of a column that was read in the clear would tell whose the others are, even those
     * that were shown before an earlier edit.
     */
    public Masking and(Masking newer) {
        Masking both = new Masking(
                Glob.inEither(newer.mask, mask),
                Glob.inBoth(newer.unmask, unmask),
                Glob.inEither(newer.strict, strict),
                Glob.inBoth(newer.lookup, lookup));
        boolean spreads = !both.unmask.containsAll(unmask)
                || !newer.mask.stream().allMatch(entry -> mask.contains(entry) || newer.strict.contains(entry));
        return spreads ? both.withoutPseudonyms() : both;
    }

    public boolean hasPseudonyms() {
        return strict.size() < mask.size() && !isOff();
    }

    /** What is masked though {@code pseudonymize} were empty. Such a name never gets a pseudonym. */
    public Masking strictly() {
        return new Masking(strict, unmask, strict, lookup);
    }

    /** The same names, all as masks. */
    public Masking withoutPseudonyms() {
        return new Masking(mask, unmask, mask, lookup);
    }

    public boolean coversPersonal() {
        return !mask.isEmpty()
                && mask.stream().anyMatch(entry -> entry.pattern().equals(PersonalNames.PRESET));
    }

    /** Whether the table's {@link PersonalNames#OF_PEOPLE} are covered. */
    public boolean coversPeopleIn(TableName table) {
        return coversPersonal() && PersonalNames.holdsPeople(table);
    }

    /** Whether a key, at this path of one of the table's documents, is hidden by {@code pseudonymize} alone. */
    public boolean pseudonymizesKey(@Nullable TableName table, String path, Column key) {
        return hasPseudonyms() && masksKey(table, path, key) && !strictly().masksKey(table, path, key);
    }

    /**
     * How a masked column can be looked up.
     *
     * @param columns the table's, where they are known
     * @param path its name, or a field's dotted path
     */
    public Lookup lookup(TableName table, List<Column> columns, String path, Column.Kind kind) {
        if (names(lookup, table, path)) {
            return Lookup.ANY_TEXT;
        }
        Column column = new Column(path.substring(path.lastIndexOf('.') + 1), kind);
        boolean random = Lookup.namesRandomValue(column.name())
                || (CredentialTables.isKey(table, column) && Lookup.namesRandomValue(table.name()))
                || CredentialTables.isSessionId(table, columns, column);
        return random && (kind == Column.Kind.TEXT || kind == Column.Kind.OTHER) ? Lookup.LONG_TEXT : Lookup.NONE;
    }

    /** Whether a key of this name is masked wherever a caller may put it in a value. */
    public boolean masksAtAnyPath(Column key) {
        return masks(null, key)
                && dotted(unmask).stream().noneMatch(entry -> lastStep(entry).matches(key.name()));
    }

    private static Glob lastStep(Glob entry) {
        return new Glob(entry.pattern().substring(entry.pattern().lastIndexOf('.') + 1));
    }

    public boolean isOff() {
        return !unmask.isEmpty()
                && unmask.stream().anyMatch(entry -> entry.pattern().equals("*"));
    }

    /**
     * Decides one column or field. A {@code mask} entry holds whatever the type, so a birth date can be masked.
     *
     * @param table null where it is not known: then every table's {@code mask} entries count, and no table's {@code
     *     unmask} entry does
     */
    public boolean masks(@Nullable TableName table, Column column) {
        return masksName(table, column)
                || (table != null && masksForItsTable(table, column) && !names(unmask, table, column.name()));
    }

    private boolean masksForItsTable(TableName table, Column column) {
        return CredentialTables.isKey(table, column) || (coversPersonal() && PersonalNames.namesPerson(table, column));
    }

    /** Decides a column of a table whose other columns are known, which tell a session store from other sessions. */
    public boolean masks(TableName table, List<Column> columns, Column column) {
        return masks(table, column)
                || (CredentialTables.isStoredSession(table, columns, column) && !names(unmask, table, column.name()));
    }

    /** An {@code unmask} entry never matches by segment: {@code token} must not open {@code api_token}. */
    private boolean masksName(@Nullable TableName table, Column column) {
        String name = column.name();
        boolean masked = BuiltInNames.matches(name, column.kind())
                || (coversPersonal() && PersonalNames.matches(name, column.kind()))
                || (table == null ? namedForSomeTable(name) : names(mask, table, name))
                || mask.stream().anyMatch(entry -> MaskEntries.matchesBySegment(entry, name));
        return masked && !names(unmask, table, name);
    }

    /** Decides a key inside a value, which an entry may name alone or by its dotted path from the root. */
    public boolean masksKey(@Nullable TableName table, String path, Column key) {
        if (path.equals(key.name())) {
            return masks(table, key);
        }
        boolean named = names(mask, table, path) || (table == null && pathInSomeTable(path));
        return (masksName(table, key) || named)
                && !names(dotted(unmask), table, path)
                && !names(unmask, table, key.name());
    }

    /** Whether an {@code unmask} entry names this column or key, alone or in one of the tables. */
    public boolean unmasks(Collection<TableName> tables, String name) {
        return !unmask.isEmpty()
                && (names(unmask, null, name) || tables.stream().anyMatch(table -> names(unmask, table, name)));
    }

    /** Only these name a path. {@code share_*} must not exempt all that a caller moves under a key called {@code share_x}. */
    private static List<Glob> dotted(List<Glob> entries) {
        return entries.stream().filter(entry -> entry.pattern().contains(".")).toList();
    }

    private boolean pathInSomeTable(String path) {
        return mask.stream()
                .anyMatch(entry ->
                        new Glob(entry.pattern().substring(entry.pattern().indexOf('.') + 1)).matches(path));
    }

    /** Whether the name could be masked in some table, with some type. If not, no catalog lookup is needed. */
    public boolean mayMask(String name) {
        return masks(null, new Column(name, Column.Kind.OTHER));
    }

    /** Whether the column could be masked, where the table's schema and other columns are not known. */
    public boolean mayMaskIn(TableName table, Column column) {
        return masks(null, column)
                || (!isOff() && (CredentialTables.mayHold(table, column) || masksForItsTable(table, column)));
    }

    /** As {@link #mayMask}, for an engine that would resolve the name to a column spelt in another case. */
    public boolean mayMaskInAnyCase(String name) {
        return !isOff()
                && (BuiltInNames.matchesInAnyCase(name)
                        || (coversPersonal() && PersonalNames.matchesInAnyCase(name))
                        || namedForSomeTable(name)
                        || mask.stream().anyMatch(entry -> MaskEntries.matchesInAnyCase(entry, name)));
    }

    /** The refusal for a use of a masked column, with the entry that a person could add to allow it. */
    public static Refusal refusal(@Nullable TableName table, String column, String use, String instead) {
        String entry = table == null ? column : table.name() + "." + column;
        return Code.MASKED_COLUMN.refusal(entry + " is masked, so it cannot be " + use + ". " + instead
                + " If it holds no secret, a person can add unmask = [\"" + entry + "\"] to the connection.");
    }

    private boolean namedForSomeTable(String name) {
        return mask.stream()
                .anyMatch(entry -> entry.matches(name) || lastStep(entry).matches(name));
    }

    private static boolean names(List<Glob> entries, @Nullable TableName table, String name) {
        if (entries.isEmpty()) {
            return false;
        }
        return Glob.anyMatches(entries, name)
                || (table != null
                        && (Glob.anyMatches(dotted(entries), table.name() + "." + name)
                                || Glob.anyMatches(dotted(entries), table + "." + name)));
    }
}
