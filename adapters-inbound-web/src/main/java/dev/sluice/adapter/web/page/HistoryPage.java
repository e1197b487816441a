package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.History;
import dev.sluice.domain.guard.Tool;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The audit trail, with its filters and its chart.
 *
 * @param connections names to suggest; an approver or an auditor may type others
 */
public record HistoryPage(
        HistoryQuery query,
        History.Page page,
        List<History.Hour> hours,
        boolean everyone,
        List<String> connections,
        Instant now)
        implements Page {
    record Menu(String label, String key, List<Choice> choices) {}

    record Choice(String value, String text, boolean chosen) {}

    @Override
    public String title() {
        return "History";
    }

    public @Nullable Chart chart() {
        return query.related() == null ? Chart.of(hours, query.period(), now) : null;
    }

    public List<Menu> menus() {
        List<Choice> periods = Stream.of(Period.values())
                .map(period -> new Choice(period.key(), period.label, period == query.period()))
                .toList();
        return List.of(
                new Menu("Period", "period", periods),
                menu("Outcome", "outcome", Stream.of("ok", "refused", "error", "approved", "declined", "intent")),
                menu("Tool", "tool", Stream.of(Tool.values()).map(Tool::label)));
    }

    public String connectionAsked() {
        return query.get("connection");
    }

    public String userAsked() {
        return query.get("user");
    }

    public List<CallLine> lines() {
        return page.entries().stream().map(CallLine::of).toList();
    }

    public @Nullable String older() {
        String older = page.older();
        return older == null ? null : query.address(older);
    }

    private Menu menu(String label, String key, Stream<String> values) {
        List<Choice> choices = Stream.concat(Stream.of(""), values)
                .map(value -> new Choice(value, value.isEmpty() ? "Any" : value, value.equals(query.get(key))))
                .toList();
        return new Menu(label, key, choices);
    }
}
