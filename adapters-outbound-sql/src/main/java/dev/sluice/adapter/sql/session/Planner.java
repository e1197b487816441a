package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.sql.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A vendor's part in index advice: how it spells an index, and what its planner can tell. */
public interface Planner {
    /** The statement that would build it. Empty if the engine has no such index. */
    Optional<String> create(TableDetail table, List<IndexKey> keys);

    /** Reads the rows of the dialect's plain EXPLAIN. */
    Waste wasteIn(List<Row> plan);

    /**
     * Puts indexes to the planner without building them.
     *
     * @param generic whether the statement is someone else's, whose values are not known; else it is an EXPLAIN
     * @return empty if that cannot be done here
     */
    default Optional<Trial> tryOut(Inquiry inquiry, SqlText statement, boolean generic, List<String> creates) {
        return Optional.empty();
    }

    /** What a person can do to have advice tested, as a sentence with a space before it; or nothing. */
    default String howToTest(boolean generic) {
        return "";
    }

    /**
     * What a plan spends its time on.
     *
     * @param scanned in lower case, the aliases of the tables of which it reads far more rows than it keeps
     */
    record Waste(Set<String> scanned, boolean sorts) {}

    /** The planner's cost without and with the indexes that are worth having. */
    record Trial(List<String> creates, double before, double after) {}

    /** For the engines that make up none. It is short enough for each, and no index of the table has it yet. */
    static String nameFor(TableDetail table, List<IndexKey> keys) {
        String words = keys.stream()
                .map(IndexKey::column)
                .collect(Collectors.joining("_", table.summary().name().name() + "_", ""));
        String plain = words.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        String name = "ix_" + plain.substring(0, Math.min(plain.length(), 55));
        return Stream.iterate(1, number -> number + 1)
                .map(number -> number == 1 ? name : name + "_" + number)
                .filter(free ->
                        table.indexes().stream().noneMatch(index -> index.name().equalsIgnoreCase(free)))
                .findFirst()
                .orElseThrow();
    }
}
