package dev.sluice.application.health;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Weight;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One answer of {@code db_health}. Every check that belongs to it is named there: as a finding, passed or not checked. */
public final class HealthReport {
    /** Keeps the answer without a topic under 1,500 tokens. */
    private static final int OVERVIEW_CHARS = 4_400;

    private static final int ROWS_UNDER_TOPIC = 10;
    private static final int ROWS_WITHOUT_TOPIC = 3;
    private static final int KEY_CHARS = 30;

    private final ConnectionSpec connection;
    private final @Nullable Topic topic;
    private final Catalog catalog;
    private final Deadline deadline;
    private final HealthRedactor redactor;
    private final SlowStatementAdvice advice;
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, List<Value>> listings = new LinkedHashMap<>();
    private final List<String> passed = new ArrayList<>();
    private final Map<String, List<String>> notCheckedByReason = new LinkedHashMap<>();
    private boolean serverAnswered;

    /** @param place among the findings of its own check */
    private record Finding(String check, Check.Severity severity, int place, Value shown) {}

    public HealthReport(
            ConnectionSpec connection,
            @Nullable Topic topic,
            Catalog catalog,
            SlowStatementAdvice advice,
            Deadline deadline) {
        this.advice = advice;
        this.connection = connection;
        this.topic = topic;
        this.catalog = catalog;
        this.deadline = deadline;
        this.redactor = new HealthRedactor(connection, catalog, topic == null);
    }

    public static int mostChars(@Nullable Topic topic, Limits limits) {
        return topic == null ? Math.min(OVERVIEW_CHARS, limits.maxChars()) : limits.maxChars();
    }

    public void writeTo(Sink sink) {
        List<Check> all = catalog.healthChecks(connection);
        List<Check> chosen = all.stream()
                .filter(check -> topic == null ? !check.isListing() : check.topic() == topic)
                .toList();
        if (chosen.isEmpty()) {
            sink.incomplete(noChecks(all));
            return;
        }
        chosen.forEach(this::attempt);

        Fields outcomes = new Fields().putUnlessEmpty("passed", passed);
        if (!notCheckedByReason.isEmpty()) {
            outcomes.put("not_checked", notChecked());
            sink.incomplete("The checks under not_checked may hide trouble.");
        }
        int kept = Weight.of(outcomes.build()) + KEY_CHARS;
        putFindings(sink, (sink.room() - kept) / (listings.isEmpty() ? 1 : 2));
        int sharing = listings.size();
        for (Map.Entry<String, List<Value>> listing : listings.entrySet()) {
            List<Value> rows = fitting(listing.getValue(), (sink.room() - kept) / sharing-- - KEY_CHARS);
            sink.put(listing.getKey(), new Value.Arr(rows));
            if (rows.size() < listing.getValue().size()) {
                sink.incomplete("A listing was cut to fit max_chars.");
            }
        }
        outcomes.build().fields().forEach(field -> sink.put(field.name(), field.value()));
    }

    private String noChecks(List<Check> all) {
        String others = Stream.of(Topic.values())
                .filter(other -> all.stream().anyMatch(check -> check.topic() == other))
                .map(Topic::label)
                .collect(Collectors.joining(", "));
        return "Nothing was checked: Sluice has no checks for "
                + connection.engine().title()
                + (others.isEmpty() ? "." : " under this topic. It has them under: " + others + ".");
    }

    /** In an incident some check may well be stuck, and what the others found is then wanted most. */
    private void attempt(Check check) {
        try {
            deadline.check();
            run(check);
            serverAnswered = true;
        } catch (Refusal refusal) {
            if (deadline.isOver() && !serverAnswered) {
                throw refusal;
            }
            String reason = switch (refusal.code()) {
                case DATABASE_ERROR -> "The server would not say." + needs(check);
                case TIMEOUT -> "It ran out of time, or met a lock. Try again shortly.";
                case TOO_LARGE -> "The server's reply is too large to read.";
                default -> throw refusal;
            };
            notChecked(check, reason);
        }
    }

    private void run(Check check) {
        List<Value.Obj> rows = redactor.open(check.measure().get().stream()
                .filter(row -> check.isListing() || check.severityOf(row).isPresent())
                .sorted(Comparator.comparingDouble(check::figureOf).reversed())
                .toList());
        int most = topic != null ? ROWS_UNDER_TOPIC : check.topic() == null ? ROWS_WITHOUT_TOPIC : 1;
        List<Value.Obj> shown = rows.stream()
                .limit(most)
                .map(row -> topic == Topic.SLOW ? advice.added(row, redactor.shown(row)) : redactor.shown(row))
                .toList();
        if (check.isListing()) {
            listings.put(check.name(), shown.stream().map(HealthReport::listed).toList());
        } else {
            for (int place = 0; place < shown.size(); place++) {
                int more = place == shown.size() - 1 ? rows.size() - shown.size() : 0;
                findings.add(finding(check, shown.get(place), place, more));
            }
        }
        if (!check.seesAll().getAsBoolean()) {
            notChecked(check, "Only a part could be seen." + needs(check));
        } else if (rows.isEmpty() && !check.isListing()) {
            passed.add(check.name());
        }
    }

    /** Nothing is known to be wrong with a listed session, so the statement that ends it is not called a fix. */
    private static Value listed(Value.Obj row) {
        return Trees.with(Trees.with(row, Check.FIX, null), "to_end", row.get(Check.FIX));
    }

    private static Finding finding(Check check, Value.Obj row, int place, int more) {
        Check.Severity severity = check.severityOf(row).orElseThrow();
        Topic under = check.topic();
        Fields shown = new Fields()
                .put("severity", severity.name().toLowerCase(Locale.ROOT))
                .put("check", check.name())
                .put("topic", under == null || more == 0 ? null : under.label())
                .put("measured", Trees.with(row, Check.FIX, null))
                .put("why", check.why())
                .put(Check.FIX, Objects.requireNonNullElse(Trees.text(row, Check.FIX), check.fix()))
                .put("more", more == 0 ? null : Value.of(more));
        return new Finding(check.name(), severity, place, shown.build());
    }

    /** Each check's worst comes before any check's second, so that one kind of trouble cannot crowd out the rest. */
    private void putFindings(Sink sink, int room) {
        findings.sort(Comparator.comparing(Finding::severity).thenComparingInt(Finding::place));
        List<Value> shown = fitting(findings.stream().map(Finding::shown).toList(), room);
        sink.put("findings", new Value.Arr(shown));
        if (shown.size() < findings.size()) {
            sink.incomplete(findings.stream()
                    .skip(shown.size())
                    .map(Finding::check)
                    .distinct()
                    .collect(Collectors.joining(", ", "There was no room for further findings of: ", ".")));
        }
    }

    private static List<Value> fitting(List<Value> items, int room) {
        int used = 0;
        for (int count = 0; count < items.size(); count++) {
            used += Weight.of(items.get(count)) + 1;
            if (used > room) {
                return items.subList(0, count);
            }
        }
        return items;
    }

    private void notChecked(Check check, String reason) {
        notCheckedByReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(check.name());
    }

    private Value notChecked() {
        return new Value.Arr(notCheckedByReason.entrySet().stream()
                .<Value>map(reason -> new Fields()
                        .put("checks", Value.texts(reason.getValue()))
                        .put("why", reason.getKey())
                        .build())
                .toList());
    }

    private static String needs(Check check) {
        return check.needs().isEmpty() ? "" : " It needs " + check.needs() + ".";
    }
}
