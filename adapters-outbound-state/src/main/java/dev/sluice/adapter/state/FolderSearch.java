package dev.sluice.adapter.state;

import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/** Searches an {@link AuditFolder}. Each line is read once, into its day's {@link DayIndex}, which outlasts the process. */
public final class FolderSearch implements AuditSearch {
    private final Path folder;
    private final Json json;
    private final Map<LocalDate, DayIndex> indexes = new ConcurrentHashMap<>();
    private final FacetNumbers numbers = new FacetNumbers();

    /** It is held for one day at a time, and is fair, so that a search does not wait for all of {@link #prepare}. */
    private final Lock turn = new ReentrantLock(true);

    private interface Visit {
        /** Returns whether older days are wanted too. */
        boolean to(LocalDate day, DayIndex index) throws IOException;
    }

    public FolderSearch(Path folder, Json json) {
        this.folder = folder;
        this.json = json;
    }

    /** Indexes all days, newest first, so that a later search need not. Searches go on meanwhile. */
    public void prepare() {
        try {
            eachDay(0, Long.MAX_VALUE, (_, _) -> true);
        } catch (Refusal _) {
            // The first search will say why.
        }
    }

    @Override
    public List<Found> before(Position position, Selection selection, int most) {
        List<Found> found = new ArrayList<>();
        IntPredicate wanted = numbers.where(selection::matches);
        eachDay(selection.fromMs(), selection.toMs(), (day, index) -> {
            long number = day.toEpochDay();
            long end = number < position.major() ? index.lines() : number == position.major() ? position.minor() : 0;
            for (int at = (int) Math.min(end, index.lines()) - 1; at >= 0 && found.size() < most; at--) {
                if (wanted.test(index.facets(at)) && isWithin(index.time(at), selection)) {
                    Position place = new Position(number, at);
                    index.read(at)
                            .filter(line -> selection.matches(Facets.of(line.fields())))
                            .ifPresent(line -> found.add(new Found(place, line.fields())));
                }
            }
            return found.size() < most;
        });
        return found;
    }

    @Override
    public List<Value.Obj> mentioning(Set<String> ids, long fromMs) {
        Set<Integer> hashes = ids.stream().map(String::hashCode).collect(Collectors.toSet());
        List<Value.Obj> found = new ArrayList<>();
        eachDay(fromMs, Long.MAX_VALUE, (_, index) -> {
            for (int at : index.mayMention(hashes)) {
                if (found.size() == MOST_MENTIONS) {
                    return false;
                }
                index.read(at)
                        .map(TrailLine::fields)
                        .filter(line -> index.time(at) >= fromMs && !Collections.disjoint(ids, AuditSearch.idsIn(line)))
                        .ifPresent(found::add);
            }
            return true;
        });
        return found;
    }

    @Override
    public List<Count> hours(Selection selection) {
        Map<Long, long[]> counts = new TreeMap<>();
        IntPredicate calls = numbers.where(facets -> facets.endsCall() && selection.matches(facets));
        IntPredicate refusals = numbers.where(facets -> facets.outcome().equals("refused"));
        IntPredicate errors = numbers.where(facets -> facets.outcome().equals("error"));
        eachDay(selection.fromMs(), selection.toMs(), (_, index) -> {
            long hour = Long.MIN_VALUE;
            long[] count = {};
            for (int at = 0; at < index.lines(); at++) {
                int facets = index.facets(at);
                if (calls.test(facets) && isWithin(index.time(at), selection)) {
                    if (index.time(at) / HOUR_MS != hour) {
                        hour = index.time(at) / HOUR_MS;
                        count = counts.computeIfAbsent(hour, _ -> new long[3]);
                    }
                    count[0]++;
                    count[1] += refusals.test(facets) ? 1 : 0;
                    count[2] += errors.test(facets) ? 1 : 0;
                }
            }
            return true;
        });
        return counts.entrySet().stream()
                .map(hour ->
                        new Count(hour.getKey() * HOUR_MS, hour.getValue()[0], hour.getValue()[1], hour.getValue()[2]))
                .toList();
    }

    /** Newest first. A file is named for its writer's date, in any zone. */
    private void eachDay(long fromMs, long toMs, Visit visit) {
        LocalDate first = LocalDate.ofInstant(Instant.ofEpochMilli(fromMs), ZoneOffset.MIN);
        LocalDate last = LocalDate.ofInstant(Instant.ofEpochMilli(toMs), ZoneOffset.MAX);
        try {
            List<LocalDate> days = Files.notExists(folder) ? List.of() : AuditFolder.days(folder);
            indexes.keySet().retainAll(Set.copyOf(days));
            for (LocalDate day : days.reversed()) {
                if (!day.isBefore(first) && !day.isAfter(last) && !visit(day, visit)) {
                    return;
                }
            }
        } catch (IOException e) {
            throw Code.AUDIT_FAILED.refusal(
                    "The audit folder cannot be read (" + e.getClass().getSimpleName() + ").");
        }
    }

    private boolean visit(LocalDate day, Visit visit) throws IOException {
        DayIndex index =
                indexes.computeIfAbsent(day, _ -> new DayIndex(AuditFolder.fileOf(folder, day), json, numbers));
        turn.lock();
        try {
            index.catchUp();
            return visit.to(day, index);
        } catch (NoSuchFileException expiredMeanwhile) {
            return true;
        } finally {
            turn.unlock();
        }
    }

    private static boolean isWithin(long time, Selection selection) {
        return time >= selection.fromMs() && time < selection.toMs();
    }
}
