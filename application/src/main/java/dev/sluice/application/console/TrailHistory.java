package dev.sluice.application.console;

import static dev.sluice.application.port.out.AuditSearch.HOUR_MS;

import dev.sluice.application.port.in.History;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditSearch.Facets;
import dev.sluice.application.port.out.AuditSearch.Found;
import dev.sluice.application.port.out.AuditSearch.Position;
import dev.sluice.application.port.out.AuditSearch.Selection;
import dev.sluice.application.port.out.AuditSearch.Viewer;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Narrows each search of the trail to what its person may see. */
public final class TrailHistory implements History {
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    private final AuditSearch trail;
    private final Roles roles;

    public TrailHistory(AuditSearch trail, Roles roles) {
        this.trail = trail;
        this.roles = roles;
    }

    @Override
    public boolean showsEveryone(Identity person) {
        return person.isLocal() || roles.audits(person);
    }

    @Override
    public Page page(Identity person, Filter filter, @Nullable String older) {
        Selection selection = selection(person, filter, 1);
        Position start = older == null ? Position.END : position(older);
        String related = filter.related();
        List<Found> found = related == null
                ? trail.before(start, selection, PAGE_ENTRIES + 1)
                : related(Visible.line(related), selection, start);
        List<Found> shown = found.subList(0, Math.min(PAGE_ENTRIES, found.size()));
        Set<String> undone = undone(shown);
        return new Page(
                shown.stream().map(each -> entry(each.line(), undone)).toList(),
                shown.size() == found.size()
                        ? null
                        : shown.getLast().position().major() + "_"
                                + shown.getLast().position().minor());
    }

    @Override
    public List<Hour> hours(Identity person, Filter filter) {
        return trail.hours(selection(person, filter, HOUR_MS)).stream()
                .map(count ->
                        new Hour(Instant.ofEpochMilli(count.hourMs()), count.calls(), count.refusals(), count.errors()))
                .toList();
    }

    /** These are few, so they are numbered here, from the oldest. */
    private List<Found> related(String id, Selection selection, Position start) {
        List<Value.Obj> lines = trail.mentioning(Set.of(id), selection.fromMs());
        return IntStream.range(0, lines.size())
                .mapToObj(index -> new Found(new Position(0, lines.size() - index), lines.get(index)))
                .filter(found -> found.position().minor() < start.minor() && isSelected(found.line(), selection))
                .toList();
    }

    private static boolean isSelected(Value.Obj line, Selection selection) {
        Facets facets = Facets.of(line);
        String outcome = Objects.requireNonNullElse(selection.outcome(), facets.outcome());
        return time(line).toEpochMilli() < selection.toMs()
                && new Selection(
                                0,
                                0,
                                selection.user(),
                                selection.connection(),
                                selection.tool(),
                                outcome,
                                selection.viewer())
                        .matches(facets);
    }

    /** An undo comes after its write, give or take the clocks of two replicas. */
    private Set<String> undone(List<Found> page) {
        Set<String> ids = page.stream()
                .flatMap(found -> Trees.texts(found.line(), "undo").stream())
                .collect(Collectors.toSet());
        return ids.isEmpty()
                ? ids
                : trail.mentioning(ids, time(page.getLast().line()).toEpochMilli() - HOUR_MS).stream()
                        .filter(line -> Facets.of(line).outcome().equals("ok") && line.get("dry_run") == null)
                        .flatMap(line -> Trees.texts(line, "undo_of").stream())
                        .collect(Collectors.toSet());
    }

    /** The period is widened to multiples of {@code stepMs}. */
    private Selection selection(Identity person, Filter filter, long stepMs) {
        return new Selection(
                Math.floorDiv(millis(filter.since(), Instant.EPOCH), stepMs) * stepMs,
                Math.ceilDiv(millis(filter.until(), LATEST), stepMs) * stepMs,
                typed(filter.user()),
                typed(filter.connection()),
                typed(filter.tool()),
                typed(filter.outcome()),
                showsEveryone(person) ? null : new Viewer(person.id(), roles.approves(person)));
    }

    private static long millis(@Nullable Instant time, Instant standard) {
        return time == null
                ? standard.toEpochMilli()
                : Math.clamp(time.getEpochSecond(), 0, LATEST.getEpochSecond()) * 1_000 + time.getNano() / 1_000_000;
    }

    /** No line has this character, and a server would fail on it. */
    private static @Nullable String typed(@Nullable String text) {
        return text == null ? null : text.replace('\0', '\uFFFD');
    }

    private static Position position(String older) {
        if (!older.matches("[0-9]{1,15}_[0-9]{1,18}")) {
            throw Code.BAD_ARGUMENT.refusal("That is not a page of the history. Start again from the newest.");
        }
        String[] parts = older.split("_", 2);
        return new Position(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
    }

    private static Entry entry(Value.Obj line, Set<String> undone) {
        Facets facets = Facets.of(line);
        String decision = Trees.text(line, "approval", "decision");
        String undo = Trees.text(line, "undo");
        return new Entry(
                Objects.requireNonNullElse(Trees.text(line, "id"), ""),
                time(line),
                Trees.text(line, "user"),
                facets.tool(),
                Trees.text(line, "connection"),
                Trees.text(line, "env"),
                Trees.text(line, "target"),
                Trees.text(line, "statement"),
                facets.outcome(),
                Trees.text(line, "code"),
                (long) Trees.number(line, "rows"),
                (long) Trees.number(line, "duration_ms"),
                line.get("dry_run") != null,
                decision == null
                        ? null
                        : new Approval(
                                decision, Trees.text(line, "approval", "by"), Trees.text(line, "approval", "ticket")),
                undo,
                Trees.text(line, "undo_of"),
                undo != null && undone.contains(undo));
    }

    private static Instant time(Value.Obj line) {
        return Instant.parse(Objects.requireNonNull(Trees.text(line, "ts")));
    }
}
