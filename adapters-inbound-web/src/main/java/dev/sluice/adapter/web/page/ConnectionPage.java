package dev.sluice.adapter.web.page;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.ConnectionOverview.MaskedTable;
import dev.sluice.application.port.in.ConnectionOverview.Policy;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One connection: its policy, the viewer's budget, its masked columns and its health.
 *
 * @param maskedProblem why the masked columns could not be read
 */
public record ConnectionPage(
        Policy policy, List<MaskedTable> masked, @Nullable String maskedProblem, Answer health) implements Page {
    record Finding(Tag severity, String check, String why, List<Fact> measured, String fix) {}

    @Override
    public String title() {
        return policy.name();
    }

    public PolicyCard card() {
        return new PolicyCard(policy);
    }

    public List<Fact> masks() {
        return masked.stream()
                .map(table -> Fact.of(table.table(), String.join(", ", table.columns())))
                .toList();
    }

    public List<Finding> findings() {
        return Trees.items(report(), "findings").stream()
                .map(ConnectionPage::finding)
                .toList();
    }

    public List<String> passed() {
        return Trees.texts(report(), "passed");
    }

    /** What could not be checked, so that a short list of findings is not taken for good health. */
    public List<String> gaps() {
        return switch (health) {
            case Answer.Failure failure -> List.of(Phrases.shown(failure.message()));
            case Answer.Data data ->
                Stream.concat(
                                data.notes().stream(),
                                Trees.items(report(), "not_checked").stream()
                                        .map(gap -> String.join(", ", Trees.texts(gap, "checks")) + ": "
                                                + Trees.text(gap, "why")))
                        .map(Phrases::shown)
                        .toList();
        };
    }

    private Value report() {
        return health instanceof Answer.Data data ? data.body() : Trees.EMPTY;
    }

    private static Finding finding(Value found) {
        String severity = Phrases.shown(Trees.text(found, "severity"));
        return new Finding(
                new Tag(severity, severity.equals("critical") ? "bad" : severity.equals("warning") ? "warn" : "plain"),
                Phrases.shown(Trees.text(found, "check")),
                Phrases.shown(Trees.text(found, "why")),
                Trees.fields(found, "measured").stream()
                        .map(field -> Fact.of(
                                field.name(),
                                field.value() instanceof Value.Text(String text)
                                        ? text
                                        : Phrases.literal(field.value())))
                        .toList(),
                Phrases.shown(Trees.text(found, "fix")));
    }
}
