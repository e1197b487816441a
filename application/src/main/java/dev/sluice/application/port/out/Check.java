package dev.sluice.application.port.out;

import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that {@code db_health} measures. With a threshold, each row that reaches it is a finding. Without one, the
 * rows are a listing under the check's topic.
 *
 * <p>A row is an object of named figures, and holds no stored value. The names that are constants here have a meaning.
 *
 * @param topic null if it belongs only to the answer without a topic
 * @param figure the number that is graded, and that orders the rows
 * @param fix what to do, for a row that has no statement of its own under {@link #FIX}
 * @param needs the grant, extension or setting without which the server refuses, or shows only a part
 * @param measure throws a refusal if the server will not say
 * @param seesAll asked after {@code measure}, since some servers leave rows out in silence
 */
public record Check(
        String name,
        @Nullable Topic topic,
        String figure,
        Map<Severity, Double> thresholds,
        String why,
        String fix,
        String needs,
        Supplier<List<Value.Obj>> measure,
        BooleanSupplier seesAll) {
    /** With {@link #TABLE}, what the row is about. The row is left out if that is closed. */
    public static final String SCHEMA = "schema";

    public static final String TABLE = "table";
    /** SQL as the server has it, whose literals the report replaces. Other engines give text that is safe already. */
    public static final String STATEMENT = "statement";

    public static final String FIX = "fix";
    /** The rows of the sessions that wait for this one. */
    public static final String BLOCKS = "blocks";

    /** Worst first. */
    public enum Severity {
        /** Work is failing, or soon will. */
        CRITICAL,
        WARNING,
        /** Waste, which can wait. */
        NOTICE
    }

    public static Builder of(String name) {
        return new Builder(name, null);
    }

    public static Builder of(String name, Topic topic) {
        return new Builder(name, topic);
    }

    /** Starts a row about a table. */
    public static Fields about(TableName table) {
        return new Fields().put(SCHEMA, table.schema()).put(TABLE, table.name());
    }

    /** The table that a row is about, if it is known to be about one. */
    public static TableName tableOf(Value.Obj row) {
        return new TableName(Trees.text(row, SCHEMA), Objects.requireNonNull(Trees.text(row, TABLE)));
    }

    /** A row with {@code used_percent}, which is zero where there is no limit. */
    public static Value.Obj share(long used, long limit) {
        return new Fields()
                .put("used", used)
                .put("limit", limit)
                .put("used_percent", limit <= 0 ? 0 : 100 * used / limit)
                .build();
    }

    public boolean isListing() {
        return thresholds.isEmpty();
    }

    public double figureOf(Value.Obj row) {
        return Trees.number(row, figure);
    }

    public Optional<Severity> severityOf(Value.Obj row) {
        return Stream.of(Severity.values())
                .filter(severity -> figureOf(row) >= thresholds.getOrDefault(severity, Double.POSITIVE_INFINITY))
                .findFirst();
    }

    /** Lets an entry read as a sentence, and leave out what it has no use for. */
    public static final class Builder {
        private final String name;
        private final @Nullable Topic topic;
        private final Map<Severity, Double> thresholds = new EnumMap<>(Severity.class);
        private String figure = "";
        private String why = "";
        private String fix = "";
        private String needs = "";
        private BooleanSupplier seesAll = () -> true;

        private Builder(String name, @Nullable Topic topic) {
            this.name = name;
            this.topic = topic;
        }

        public Builder by(String gradedFigure) {
            figure = gradedFigure;
            return this;
        }

        public Builder from(double threshold, Severity severity) {
            thresholds.put(severity, threshold);
            return this;
        }

        /** For a check that gives a row only where there is trouble. */
        public Builder always(Severity severity) {
            return from(Double.NEGATIVE_INFINITY, severity);
        }

        public Builder why(String consequence) {
            why = consequence;
            return this;
        }

        public Builder fix(String advice) {
            fix = advice;
            return this;
        }

        public Builder needs(String grant) {
            needs = grant;
            return this;
        }

        public Builder seesAllIf(BooleanSupplier test) {
            seesAll = test;
            return this;
        }

        public Check measures(Supplier<List<Value.Obj>> measure) {
            return new Check(name, topic, figure, Map.copyOf(thresholds), why, fix, needs, measure, seesAll);
        }
    }
}
