package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.port.out.Check;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Runs the queries of one call's health checks. A column's name becomes the name of a figure, and NULL leaves it out. */
public final class Measurements {
    /** Lets a list of slow statements leave these out. */
    public static final String MARK = "/* sluice health */";

    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");

    private final Queries queries;
    /** Several checks read the same query, and then agree with one another. */
    private final Map<Sql, List<Row>> asked = new HashMap<>();

    public Measurements(Queries queries) {
        this.queries = queries;
    }

    public List<Row> rows(String sql, String... params) {
        return asked.computeIfAbsent(Sql.of(MARK + " " + sql, params), query -> query.rows(queries));
    }

    public List<Value.Obj> figures(String sql, String... params) {
        return rows(sql, params).stream().map(Measurements::figures).toList();
    }

    /** Runs the query once for each value of its one parameter. */
    public List<Value.Obj> figuresForEach(String sql, List<String> values) {
        return values.stream().flatMap(value -> figures(sql, value).stream()).toList();
    }

    public Supplier<List<Value.Obj>> of(String sql) {
        return () -> figures(sql);
    }

    public BooleanSupplier holds(String query) {
        return () -> rows(query).getFirst().flag(0);
    }

    /** For what versions of a server spell differently. */
    public static <T> T either(Supplier<T> usual, Supplier<T> other) {
        try {
            return usual.get();
        } catch (Refusal refusal) {
            if (refusal.code() != Code.DATABASE_ERROR) {
                throw refusal;
            }
            return other.get();
        }
    }

    private static Value.Obj figures(Row row) {
        Fields figures = new Fields();
        for (int cell = 0; cell < row.names().size(); cell++) {
            String name = row.names().get(cell);
            String text = row.optional(cell);
            if (text != null) {
                boolean number =
                        !name.equals(Check.TABLE) && NUMBER.matcher(text).matches();
                figures.put(name, number ? new Value.Num(text) : Value.of(text));
            }
        }
        return figures.build();
    }
}
