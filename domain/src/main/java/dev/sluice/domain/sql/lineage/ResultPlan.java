package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.BuiltInFunctions;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Matches the columns that the analysis expects to the ones that arrive. It serves one call. */
final class ResultPlan implements MaskPlan {
    /** These give a row that the statement has made of values that were checked. */
    private static final Set<String> KEEP_ROWS =
            Words.of("row array array_agg coalesce min max lag lead first_value last_value unnest over filter select");

    private final AnalysisContext context;
    private final Parsed parsed;
    private final @Nullable SettingsMasker settings;
    private final List<ResultColumn> outputs;
    private final boolean writes;
    private final Expected expected;
    private final Set<String> queryTexts = new HashSet<>();
    private final Set<String> pseudonymized = new HashSet<>();
    private final Set<String> jsonEntries = new HashSet<>();
    private @Nullable RowKeys rowKeys;

    /**
     * What the analysis found of a call's last statement.
     *
     * @param touched whether the call selects or tests a masked column
     *
     * @param planMayShowValues whether it is a plan in a format that could print that column
     */
    record Expected(Parsed parsed, List<ResultColumn> columns, boolean touched, boolean planMayShowValues) {}

    ResultPlan(AnalysisContext context, Expected expected, boolean writes) {
        this.context = context;
        this.expected = expected;
        this.parsed = expected.parsed();
        this.settings = SettingsMasker.of(parsed, context.masking());
        this.outputs = expected.columns();
        this.writes = writes;
    }

    @Override
    public Set<Integer> maskedColumns(List<Column> columns) {
        for (int i = 0; i < columns.size(); i++) {
            refuseNamelessRow(columns.get(i), i);
        }

        int head = ResultColumn.placedCount(outputs);
        int tail = head == outputs.size() ? 0 : ResultColumn.placedCount(outputs.reversed());
        boolean fits = head == outputs.size() ? columns.size() == head : columns.size() >= head + tail;
        if (!fits) {
            if (outputs.stream()
                    .anyMatch(output -> output.origin() != null || output.kind() != ResultColumn.Kind.COMPUTED)) {
                throw Code.MASKED_COLUMN.refusal(
                        "The result's columns are not the ones that the catalog listed, so the masked ones cannot be placed. Repeat the call, or name the columns.");
            }
            return Set.of();
        }
        Set<Integer> masked = new TreeSet<>();
        RowKeys byKey = new RowKeys(context.masking(), outputs, columns);
        rowKeys = byKey;
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            int fromEnd = columns.size() - i;
            Origin origin = i < head
                    ? placed(outputs.get(i), column)
                    : fromEnd <= tail
                            ? placed(outputs.get(outputs.size() - fromEnd), column)
                            : byName(outputs.subList(head, outputs.size() - tail), column);
            if (origin != null && origin.advice() != null && byKey.decides(i)) {
                continue;
            }
            if (origin != null && origin.queryText()) {
                queryTexts.add(Integer.toString(i));
            } else if (origin != null && !(origin.isRow() && column.kind() == Column.Kind.JSON)) {
                // A row that comes as an object has its fields masked by name.
                masked.add(i);
            }
            if (origin != null && origin.isPseudonym()) {
                pseudonymized.add(Integer.toString(i));
            }
        }
        return masked;
    }

    @Override
    public List<Value> acrossRow(List<Value> cells, Consumer<String> masked) {
        return rowKeys == null ? cells : rowKeys.apply(cells, masked);
    }

    // A function's row comes as one text, with no names to mask its fields by.
    private void refuseNamelessRow(Column column, int position) {
        if (column.kind() != Column.Kind.COMPOSITE || context.masking().isOff()) {
            return;
        }
        Tokens tokens = parsed.tokens();
        for (Mentions.Call call : parsed.mentions().calls()) {
            if (call.open() > 0 && !KEEP_ROWS.contains(call.name())) {
                int end = tokens.after(call.open());
                String alias =
                        tokens.get(tokens.get(end).is("AS") ? end + 1 : end).text();
                if (column.name().equalsIgnoreCase(call.name()) || column.name().equals(alias)) {
                    if (JsonEntries.comeFrom(call.name())) {
                        jsonEntries.add(Integer.toString(position));
                        continue;
                    }
                    throw Code.MASKED_COLUMN.refusal(
                            call.name() + "() gives a row as one value, in which no field can be masked."
                                    + " Select from it: SELECT * FROM " + call.name() + "(...).");
                }
            }
        }
    }

    // Under another name than the catalog gave, it may be a column that was added a moment ago.
    private @Nullable Origin placed(ResultColumn output, Column column) {
        boolean replaced =
                output.kind() == ResultColumn.Kind.STORED && !output.name().equalsIgnoreCase(column.name());
        return replaced
                ? mixed(context.either(output.origin(), context.origins().byName(column)))
                : output.origin();
    }

    private @Nullable Origin byName(List<ResultColumn> candidates, Column column) {
        String key = ResultColumn.key(column.name());
        Origin origin = null;
        boolean known = false;
        for (ResultColumn candidate : candidates) {
            if (candidate.isUnknown()) {
                origin = context.either(origin, context.origins().among(candidate, column));
            } else if (candidate.kind() == ResultColumn.Kind.ODDLY_NAMED
                    || ResultColumn.key(candidate.name()).equals(key)) {
                known = true;
                origin = context.either(origin, candidate.origin());
            }
        }
        if (candidates.stream().anyMatch(other -> !other.isPseudonym() && other.mayBeCalled(column.name()))) {
            origin = mixed(origin);
        }
        return origin != null || known ? origin : context.origins().byName(column);
    }

    private static @Nullable Origin mixed(@Nullable Origin origin) {
        return origin == null ? null : origin.mixed();
    }

    @Override
    public Value pseudonymize(String key, Value stored, Value masked, Pseudonyms pseudonyms) {
        return pseudonymized.contains(key) ? pseudonyms.of(stored) : masked;
    }

    @Override
    public Value apply(String key, Value value, Consumer<String> masked) {
        if (queryTexts.contains(key) && !(value instanceof Value.Null)) {
            return new Value.Text(
                    value instanceof Value.Text(String sql)
                            ? Redaction.ofActivity(sql, context.dialect())
                            : Value.MASK);
        }
        if (jsonEntries.contains(key)
                && !(value instanceof Value.Null)
                && (!(value instanceof Value.Text(String row)) || JsonEntries.mayHoldMasked(row, context.masking()))) {
            masked.accept("value");
            return new Value.Text(Value.MASK);
        }
        if (settings != null && value instanceof Value.Text(String setting)) {
            return Value.of(settings.apply(key, setting));
        }
        if (parsed.statement() instanceof Statement.Explain && context.has(Quirk.PLANS_SHOW_VALUES)) {
            refuseValuesIn(
                    value instanceof Value.JsonText(String json)
                            ? json
                            : value instanceof Value.Text(String text) ? text : "");
        }
        return value;
    }

    // A plan prints the values of a row that its key fixes. The server's default format may be JSON, which prints all.
    private void refuseValuesIn(String plan) {
        if ((expected.planMayShowValues() && plan.startsWith("{"))
                || KeyMask.quotesMaskedKey(plan, context.masking())) {
            throw Code.MASKED_COLUMN.refusal(
                    "A plan of this format would print a masked value. Send the query itself with explain: true.");
        }
    }

    @Override
    public Collection<TableName> sources() {
        return parsed.mentions().tables();
    }

    @Override
    public boolean admitsWarnings() {
        // A read can only select a masked column, which no warning depends on. A write can convert its values.
        return !(writes && expected.touched()) && !context.looks().openedAny();
    }

    @Override
    public String maskError(String message) {
        // A failed cast quotes the whole of a JSON value, masked keys included.
        boolean quotesJson = message.contains("\":") && context.masking().mayMaskInAnyCase(message);
        boolean readsUnknown = outputs.stream().anyMatch(ResultColumn::isUnknown);
        // An error inside a user's function can quote whatever that reads.
        BuiltInFunctions builtIn = context.dialect().functions();
        boolean callsOthers = parsed.mentions().calls().stream()
                .filter(call -> call.open() > 0)
                .map(call -> Words.upperAscii(call.name()))
                .anyMatch(name ->
                        !builtIn.grammar().contains(name) && !builtIn.common().contains(name));
        return !context.masking().isOff()
                        && (writes
                                || (callsOthers && context.has(Quirk.USER_FUNCTIONS))
                                || expected.touched()
                                || readsUnknown
                                || quotesJson
                                || context.looks().openedAny())
                ? ErrorText.withoutValues(message)
                : message;
    }
}
