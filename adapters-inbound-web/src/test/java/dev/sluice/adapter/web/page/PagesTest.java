package dev.sluice.adapter.web.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.ApprovalDesk.Item;
import dev.sluice.application.port.in.ApprovalDesk.Standing;
import dev.sluice.application.port.in.ConnectionOverview.MaskedTable;
import dev.sluice.application.port.in.ConnectionOverview.Policy;
import dev.sluice.application.port.in.History;
import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.connection.WritePolicy;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.identity.Audience;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.identity.People;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PagesTest {
    private static final Instant NOW = Instant.parse("2026-03-04T10:30:00Z");
    private static final String MARKUP = "x\"' onfocus=x ></pre></title></textarea><script>alert(1)</script>{{csrf}}";

    /** Every page in each of its states, with one text wherever a text can go. */
    static Stream<Function<String, Page>> pages() {
        Stream<Function<String, Page>> tickets =
                Stream.of(Standing.values()).map(standing -> text -> new TicketPage(item(text, standing), text));
        return Stream.concat(
                tickets,
                Stream.of(
                        _ -> new ApprovalsPage(List.of()),
                        text -> new ApprovalsPage(List.of(item(text, Standing.WAITING), item(text, Standing.USED))),
                        text -> history(text, Set.of("user", "connection", "tool", "outcome"), List.of(entry(text))),
                        text -> history(text, Set.of("related"), List.of()),
                        _ -> new ConnectionsPage(List.of()),
                        text -> new ConnectionsPage(List.of(policy(text))),
                        text -> new ConnectionPage(
                                policy(text), List.of(new MaskedTable(text, List.of(text))), null, health(text)),
                        text -> new ConnectionPage(
                                policy(text), List.of(), text, new Answer.Failure(Code.TIMEOUT, text)),
                        text -> new SignInPage(true, true, text, text),
                        text -> new SignInPage(false, false, text, null),
                        text -> new ProblemPage(text, text)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("pages")
    void textThatHoldsMarkupChangesNoTagOrAttribute(Function<String, Page> page) {
        String html = html(page, MARKUP);
        assertThat(html).contains("&lt;script&gt;alert(1)&lt;/script&gt;{{csrf}}");
        assertThat(skeleton(html)).isEqualTo(skeleton(html(page, "plain")));
    }

    @Test
    void aStoredValueCannotReorderWhatFollowsIt() {
        ProposedWrite.Row row = new ProposedWrite.Row("t", null, Trees.object("a\u202E", Value.of("b\u202E")), false);
        assertThat(RowDiff.of(row, write("x", row, List.of("insert"))).cells())
                .containsExactly(new RowDiff.Cell("a<U+202E>", null, "\"b<U+202E>\"", true));
    }

    @Test
    void theChartPutsEachHourInItsBarAndShowsALoneRefusal() {
        Instant start = Period.WEEK.start(NOW);
        Chart chart = Chart.of(
                List.of(
                        new History.Hour(start, 600, 0, 0),
                        new History.Hour(start.plus(Duration.ofHours(3)), 400, 1, 2),
                        new History.Hour(Instant.parse("2026-03-04T10:00:00Z"), 500, 250, 0)),
                Period.WEEK,
                NOW);
        assertThat(chart.bars())
                .filteredOn(bar -> bar.calls() > 0)
                .map(bar -> List.of((long) bar.x(), bar.calls(), bar.refusals()))
                .containsExactly(List.of(1L, 100L, 2L), List.of(411L, 50L, 25L));
        assertThat(List.of(chart.calls(), chart.refusals(), chart.errors())).containsExactly("1,500", "251", "2");
    }

    @Test
    void theNextPageKeepsTheFilters() {
        assertThat(history("a&b c", Set.of("user"), List.of()).older())
                .isEqualTo("/history?user=a%26b%20c&older=a%26b%20c");
    }

    static ProposedWrite write(String text, ProposedWrite.Row row, List<String> needs) {
        List<String> texts = List.of(text, text);
        return new ProposedWrite(
                ProposedWrite.Kind.WRITE,
                text,
                text,
                text,
                text,
                text,
                text,
                text,
                texts,
                List.of(row),
                false,
                text,
                texts,
                texts,
                needs);
    }

    private static String html(Function<String, Page> page, String text) {
        return new Frame(page.apply(text), new Viewer(Identity.local(text), text), "/").html();
    }

    /** The tags, with their attributes' names. */
    private static List<String> skeleton(String html) {
        return Pattern.compile("<[^>]*>")
                .matcher(html.replaceAll("=\"[^\"]*\"", ""))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static Item item(String text, Standing standing) {
        Value before = new Fields().put(text, text).put("kept", text).build();
        ProposedWrite.Row row = new ProposedWrite.Row(text, before, Trees.object(text, Value.of(text + 2)), false);
        return new Item(
                text,
                text,
                NOW,
                NOW,
                standing,
                text,
                text,
                write(text, row, List.of(text)),
                standing == Standing.WAITING,
                text);
    }

    private static HistoryPage history(String text, Set<String> filters, List<History.Entry> entries) {
        return new HistoryPage(
                new HistoryQuery(key -> filters.contains(key) ? text : ""),
                new History.Page(entries, text),
                List.of(),
                false,
                List.of(text),
                NOW);
    }

    private static History.Entry entry(String text) {
        History.Approval approval = new History.Approval(text, text, text);
        return new History.Entry(
                text, NOW, text, text, text, text, text, text, text, text, 1, 1, false, approval, text, null, true);
    }

    private static Policy policy(String text) {
        People people = People.of(List.of(text), Identity.Source.PROVIDER);
        List<Glob> tables = List.of(new Glob(text));
        return new Policy(
                text,
                text,
                Env.PROD,
                text,
                EnumSet.of(Permission.READ, Permission.UPDATE),
                new TableRules(List.of(text), tables, tables, true),
                Limits.DEFAULT,
                new WritePolicy(100, WritePolicy.Approval.SLUICE, false, 7),
                false,
                new Audience(people, people),
                Budget.PRODUCTION,
                Budget.PRODUCTION,
                text);
    }

    private static Answer health(String text) {
        Value finding = new Fields()
                .put("severity", text)
                .put("check", text)
                .put("checks", Value.texts(List.of(text)))
                .put("why", text)
                .put("fix", text)
                .put("measured", Trees.object(text, Value.of(text)))
                .build();
        Value.Obj body = new Fields()
                .put("findings", new Value.Arr(List.of(finding)))
                .put("not_checked", new Value.Arr(List.of(finding)))
                .put("passed", Value.texts(List.of(text)))
                .build();
        return new Answer.Data(body, 1, null, Answer.Extent.WHOLE, List.of(), List.of(text));
    }
}
