package dev.sluice.adapter.web.page;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.ConnectionOverview.MaskedTable;
import dev.sluice.application.port.in.ConnectionOverview.Policy;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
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

    public @Nullable String healthProblem() {
        return health instanceof Answer.Failure failure ? Phrases.shown(failure.message()) : null;
    }

    /** So that a short list of findings is not taken for good health. */
    public List<Fact> notChecked() {
        return Trees.items(report(), "not_checked").stream()
                .map(gap -> Fact.of(String.join(", ", Trees.texts(gap, "checks")), Trees.text(gap, "why")))
                .toList();
    }

    /** They are written for a model, and the one that points it to {@code not_checked} is of no use here. */
    public List<String> notes() {
        return health instanceof Answer.Data data
                ? data.notes().stream()
                        .filter(note -> !note.contains("not_checked"))
                        .map(Phrases::shown)
                        .toList()
                : List.of();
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
