package dev.sluice.adapter.sql.preview;

import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What reading found of one statement, as far as running it needs to know. */
public final class Found {
    final Set<List<Value>> keys = new HashSet<>();
    long direct;
    long cascaded;

    /** Whether {@link #direct} is the most rows that the statement itself can change. */
    boolean counted = true;

    /** Whether it will change exactly those. A trigger, row security or IGNORE may spare some. */
    boolean certain = true;

    boolean upserts;

    /** Whether a cascade may remove some of its own rows before it gets to them, so that the engine reports fewer. */
    boolean overtaken;

    /** Whether rows were not looked for, because only a masked column finds them. */
    boolean withheld;

    /** Whether it changes rows that could not be found, and that foreign keys act on. */
    boolean cascadesUnseen;

    @Nullable
    SqlText confined;

    /** Whether its rows changed between being found and being locked. */
    boolean unsettled;

    final List<Effect> effects = new ArrayList<>();

    /** By table and key, each row that it reaches, and whether it does so itself and not by a cascade. */
    final Map<TableName, Map<List<Value>, Boolean>> reached = new LinkedHashMap<>();

    Supplier<Optional<TableReader.Sought>> offeredKeys = Optional::empty;

    Found() {}

    public boolean isUnsettled() {
        return unsettled;
    }

    /** What it does to rows, less its triggers. */
    public List<Effect> effects() {
        return effects;
    }

    /** The tables in which it reaches rows, each ahead of those that it cascades to. */
    public Set<TableName> tables() {
        return reached.keySet();
    }

    public Set<List<Value>> keysIn(TableName table) {
        return reached.getOrDefault(table, Map.of()).keySet();
    }

    public Set<List<Value>> directKeysIn(TableName table) {
        Map<List<Value>, Boolean> rows = new LinkedHashMap<>(reached.getOrDefault(table, Map.of()));
        rows.values().removeIf(direct -> !direct);
        return rows.keySet();
    }

    /** Works out the keys that an INSERT gives its rows, if it gives them all. */
    public Optional<TableReader.Sought> offeredKeys() {
        return offeredKeys.get();
    }

    public long direct() {
        return direct;
    }

    public long cascaded() {
        return cascaded;
    }

    public boolean isCounted() {
        return counted;
    }

    public boolean isCertain() {
        return counted && certain;
    }

    /** Whether it overwrites rows that it collides with, which engines count each in their own way. */
    public boolean upserts() {
        return upserts;
    }

    public boolean isWithheld() {
        return withheld;
    }

    public boolean cascadesUnseen() {
        return cascadesUnseen;
    }

    public boolean isOvertaken() {
        return overtaken;
    }

    /** The statement with a further condition that keeps it to the rows that were found. */
    public Optional<SqlText> confined() {
        return Optional.ofNullable(confined);
    }

    public boolean hasRowsOf(Found other) {
        return direct == other.direct && keys.equals(other.keys);
    }
}
