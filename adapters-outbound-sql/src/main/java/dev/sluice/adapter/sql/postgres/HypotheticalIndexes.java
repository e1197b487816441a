package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.SqlText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks the planner about indexes that do not exist, through the extension hypopg. */
final class HypotheticalIndexes {
    /**
     * Planning runs immutable functions. Of its own accord Sluice plans nobody's statement as a superuser, if a lesser role
     * has written any function here.
     */
    private static final String EXTENSION = """
            SELECT extnamespace::pg_catalog.regnamespace, pg_catalog.current_setting('is_superuser') = 'on' AND EXISTS (
              SELECT FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_roles r ON r.oid = p.proowner WHERE NOT r.rolsuper)
            FROM pg_catalog.pg_extension WHERE extname = 'hypopg'""";

    private static final Pattern COST = Pattern.compile("\\(cost=[0-9.]+\\.\\.([0-9.]+) ");

    /** Each index costs every write, so it must at least halve what the statement costs without it. */
    private static final double LEAST_GAIN = 2;

    private final Inquiry inquiry;
    private final String schema;
    private final SqlText statement;
    private final boolean generic;

    /** The planner's cost, and the hypothetical indexes that its plan reads. */
    private record Plan(double cost, List<String> uses) {}

    private HypotheticalIndexes(Inquiry inquiry, String schema, SqlText statement, boolean generic) {
        this.inquiry = inquiry;
        this.schema = schema;
        this.statement = statement;
        this.generic = generic;
    }

    static Optional<HypotheticalIndexes> in(Inquiry inquiry, SqlText statement, boolean generic) {
        return inquiry.lookUp(EXTENSION).stream()
                .filter(extension -> !(generic && extension.flag(1)))
                .map(extension -> new HypotheticalIndexes(inquiry, extension.text(0), statement, generic))
                .findFirst();
    }

    /**
     * Offers all at once, since the branches of an OR or the sides of a join may gain only together. Then it takes away
     * each that the plan can do without.
     */
    Optional<Planner.Trial> tryOut(List<String> creates) {
        try {
            double before = planWith(List.of()).cost();
            Plan best = planWith(creates);
            for (String index : best.uses()) {
                List<String> others = best.uses().stream()
                        .filter(other -> !other.equals(index))
                        .toList();
                Plan without = others.isEmpty() ? new Plan(before, others) : planWith(others);
                best = without.cost() < best.cost() * LEAST_GAIN ? without : best;
            }
            return Optional.of(new Planner.Trial(best.uses(), before, best.cost()));
        } catch (Refusal refusal) {
            if (refusal.code() != Code.DATABASE_ERROR) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    /** The indexes would survive the rollback, and show in the plans of whoever has this backend next. */
    private Plan planWith(List<String> creates) {
        try {
            Map<String, String> byMark = new LinkedHashMap<>();
            for (String create : creates) {
                inquiry.lookUp("SELECT indexrelid FROM " + schema + ".hypopg_create_index(?)", create)
                        .forEach(made -> byMark.put("<" + made.text(0) + ">", create));
            }
            String plan = String.join("\n", Row.column(generic ? genericPlan() : inquiry.rows(statement), 0));
            Matcher cost = COST.matcher(plan);
            if (!cost.find()) {
                throw Code.DATABASE_ERROR.refusal("The plan has no cost.");
            }
            byMark.keySet().removeIf(mark -> !plan.contains(mark));
            return new Plan(Double.parseDouble(cost.group(1)), List.copyOf(byMark.values()));
        } finally {
            if (!creates.isEmpty()) {
                inquiry.cleanUp(SqlText.of("SELECT " + schema + ".hypopg_reset()"));
            }
        }
    }

    /** The plan for any values. The server keeps it with the prepared statement, so each needs a new one. */
    private List<Row> genericPlan() {
        NumberedStatement numbered = NumberedStatement.of(statement);
        var _ = inquiry.rows(SqlText.of("SELECT pg_catalog.set_config('plan_cache_mode', 'force_generic_plan', true)"));
        var _ = inquiry.rows(SqlText.of("PREPARE sluice_advice AS " + numbered.sql()));
        try {
            String nulls =
                    String.join(", ", Collections.nCopies(numbered.params().size(), "NULL"));
            return inquiry.rows(
                    SqlText.of("EXPLAIN (COSTS) EXECUTE sluice_advice" + (nulls.isEmpty() ? "" : "(" + nulls + ")")));
        } finally {
            inquiry.cleanUp(SqlText.of("DEALLOCATE sluice_advice"));
        }
    }
}
