package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.StoredElements.Element;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills a preview in Redis's terms. A masked key goes into it by its label, and with none of what it holds. */
final class Findings {
    /** The unit for a string, and for a key with nothing in it to count. */
    static final String VALUE = "value";

    static final String ELEMENT = "element";

    /** Further keys are counted together, so that the whole effect fits a line. */
    private static final int MOST_KEYS_NAMED = 5;

    private static final int LONGEST_NAME = 100;

    private final RedisCall call;
    private final Preview preview;
    private final boolean shown;
    private final boolean binds;
    private final Map<Bytes, TableName> names = new HashMap<>();

    /** Each kind of effect, with a count of zero, and how many there are of it. */
    private final Map<Effect, Long> sums = new LinkedHashMap<>();

    private long total;

    Findings(RedisCall call, boolean shown) {
        this.shown = shown;
        this.call = call;
        this.preview = call.request().startPreview();
        this.binds = shown ? !call.request().dryRun() : call.request().isBound();
    }

    /** Whether anyone will read them. Just before a write, only the counts and the binding matter. */
    boolean areShown() {
        return shown;
    }

    /** Whether it is worth reading which elements are touched, and not only how many. */
    boolean wantElements() {
        return binds || areShown();
    }

    /** Finding this many more means that the write is refused. */
    long worthReading() {
        return preview.worthReading() - total;
    }

    /** Counts an effect, and refuses the write as soon as it is past its limit. */
    void count(Bytes key, Change change, Count count, String unit) {
        if (count.number() == 0) {
            return;
        }
        if (change == Change.DELETE) {
            requireDelete(key, "It would remove what a key holds now.");
        }
        bind(key, Value.of(change + " " + unit));
        Effect kind = new Effect(1, nameOf(key), change, new Count(0, count.certainty()), unit, false);
        sums.merge(kind, count.number(), Long::sum);
        total += count.number();
        if (worthReading() <= 0) {
            addEffects();
        }
    }

    /**
     * Counts an effect on elements that exist, and only then reads them, to bind and to sample.
     *
     * @param first gives the first so many, or fewer if they are too large to read
     */
    void touch(Bytes key, Change change, Count count, IntFunction<List<Element>> first) {
        count(key, change, count, ELEMENT);
        boolean bindsEach = binds && count.number() <= Measures.MOST_COMBINED;
        int wanted = (int) (bindsEach ? count.number() : Math.min(count.number(), samplesWanted()));
        List<Element> elements = wanted == 0 ? List.of() : first.apply(wanted);
        for (Element element : elements) {
            sample(
                    key,
                    () -> change == Change.INSERT ? null : element.shown(),
                    change == Change.INSERT ? element.shown() : null);
        }
        if (bindsEach && elements.size() == wanted) {
            elements.forEach(element -> bind(key, element.identity()));
        } else if (binds) {
            bind(key, Value.of(count.number()));
            preview.note("The elements of " + mention(key)
                    + " cannot all be compared, so the approval binds to their number.");
        }
    }

    /** For elements that go later, and sooner than they would have. Otherwise {@code EXPIRE big 1} would be a DEL with no cap. */
    void holdToCap(Bytes key, long elements) {
        if (elements > call.request().connection().writes().maxAffectedRows()) {
            throw Code.TOO_MANY_AFFECTED.refusal(String.format(
                    Locale.ROOT,
                    "When %s expired, its %,d elements would go with it, which is more than max_affected_rows. Nothing was changed. Trim it in batches first.",
                    mention(key),
                    elements));
        }
    }

    void requireDelete(Bytes key, String why) {
        preview.require(Access.to(Permission.DELETE, TableName.of(key.text())), why);
    }

    void bind(Bytes key, Value identity) {
        if (binds) {
            preview.bind(TableName.of(key.name()), identity);
        }
    }

    int samplesWanted() {
        return areShown() ? preview.samplesWanted() : 0;
    }

    /** The pipeline masks fields and JSON under the key's own name. {@code before} is asked only if there is room. */
    void sample(Bytes key, Supplier<@Nullable Value> before, @Nullable Value after) {
        if (samplesWanted() <= 0) {
            return;
        }
        Value old = before.get();
        Value hidden = Value.of(Value.MASK);
        if (old == null && after == null) {
            return;
        }
        preview.sample(
                call.masks(key)
                        ? new Preview.Sample(
                                TableName.of(mention(key)), old == null ? null : hidden, after == null ? null : hidden)
                        : new Preview.Sample(TableName.of(key.text()), old, after));
    }

    /** Redis would answer with an error, which is told as one. Just before a write, Redis or the binding tells it. */
    void rejected(String why) {
        if (shown) {
            throw Code.DATABASE_ERROR.refusal("Redis would reject this: " + why + " Nothing was changed.");
        }
    }

    void unknown(String sentence) {
        preview.unknown(null, sentence);
    }

    void irreversible(String sentence) {
        preview.irreversible(null, sentence);
    }

    void note(String sentence) {
        preview.note(sentence);
    }

    /** What a sentence may call the key. */
    String mention(Bytes key) {
        if (call.masks(key)) {
            return call.maskedKeys().label(key.text());
        }
        String name = key.name();
        return name.codePointCount(0, name.length()) > LONGEST_NAME
                ? name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME)) + Value.CUT
                : name;
    }

    void runsScript() {
        sums.put(new Effect(1, preview.alias("a script"), Change.RUN, Count.UNKNOWN, ELEMENT, false), 0L);
        unknown("What a script changes cannot be read beforehand, and max_affected_rows does not apply to it.");
    }

    long total(Change change) {
        return sums.entrySet().stream()
                .filter(sum -> sum.getKey().change() == change)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** Ends the reading. A command that was found to do nothing gets an effect that says so. */
    Preview finish(Command command) {
        if (sums.isEmpty()) {
            boolean deletes = command.spec().permissions().equals(Set.of(Permission.DELETE));
            Change change = deletes ? Change.DELETE : Change.WRITE;
            sums.put(new Effect(1, nameOf(command.keys().getFirst()), change, Count.exactly(0), ELEMENT, false), 0L);
        }
        addEffects();
        return preview;
    }

    List<Effect> effects() {
        List<Effect> effects = new ArrayList<>();
        sums.forEach((kind, number) -> effects.add(new Effect(
                1, kind.table(), kind.change(), new Count(number, kind.count().certainty()), kind.unit(), false)));
        return effects;
    }

    private void addEffects() {
        effects().forEach(preview::add);
    }

    private TableName nameOf(Bytes key) {
        return names.size() < MOST_KEYS_NAMED || names.containsKey(key)
                ? names.computeIfAbsent(key, _ -> preview.alias(mention(key)))
                : preview.alias("other keys");
    }
}
