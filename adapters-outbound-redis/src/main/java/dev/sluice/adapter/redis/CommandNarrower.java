package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.adapter.redis.link.ReplyTooLarge;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import dev.sluice.domain.value.Weight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;

/** Bounds a command before it runs: it narrows what can be narrowed, and has the rest measured. */
final class CommandNarrower {
    private static final int MOST_SAMPLES = 1_000;
    private static final int MOST_IN_AREA = 5_000;

    private final RedisCall call;
    private final Command command;
    private final Measures measures;
    private final List<Bytes> words;

    CommandNarrower(RedisCall call, Command command) {
        this.call = call;
        this.command = command;
        this.measures = new Measures(call, command);
        this.words = new ArrayList<>(command.words());
    }

    Bounded bound() {
        return switch (command.spec().sizing()) {
            case FIXED, SCAN -> unchanged();
            case STRINGS -> measured(measures::strings);
            case BITS -> measured(measures::bits);
            case LCS -> measured(measures::lcs);
            case FIELDS -> measured(measures::fields);
            case ELEMENT -> measured(measures::elements);
            case WHOLE -> measured(measures::whole);
            case DUMP -> measured(measures::dump);
            case POP -> measured(measures::pop);
            case ALGEBRA -> measured(measures::algebra);
            case SORT -> measured(measures::sort);
            case INDICES -> measured(measures::indices);
            case LIMITED -> limited();
            case SUBSTRING -> substring();
            case RANGE -> command.rangesByValue() ? rangeOfValues() : rangeOfPositions();
            case ENTRIES -> entries();
            case COUNTED -> counted();
            case PENDING -> pending();
            case RANDOM -> random();
            case SEARCH -> search();
            case AREA -> area();
            case SAMPLES -> samples();
        };
    }

    private Bounded measured(Runnable measure) {
        measure.run();
        return unchanged();
    }

    private Bounded unchanged() {
        return fromTheStart(call.limit());
    }

    /** For a reply that holds the earlier pages too. */
    private Bounded fromTheStart(int window) {
        long shown = call.request().offset();
        call.sink().rereadAll(shown);
        return new Bounded(words, shown, window, 0);
    }

    private Bounded narrowed(int count) {
        return new Bounded(words, 0, call.limit(), count);
    }

    private Bounded substring() {
        long length = call.session().ask(command.key(), "STRLEN", command.key()).number();
        Span span = Span.in(command, 2, length);
        int most = Math.min(call.request().maxChars(), Reply.LARGEST_STRING);
        if (span.count() <= most) {
            return unchanged();
        }
        set(2, span.first());
        set(3, span.first() + most - 1);
        return narrowed(most);
    }

    private Bounded rangeOfPositions() {
        KeySize size = measures.elements().getFirst();
        int window = size.window(call.limit());
        Span span = Span.in(command, 2, size.length());
        long shown = call.request().offset();
        int reread = call.sink().rereadLast(shown);
        long first = span.first() + shown - reread;
        long last = Math.min(span.last(), first + reread + window);
        set(2, first > last ? 1 : first);
        set(3, first > last ? 0 : last);
        return new Bounded(words, reread, window, 0);
    }

    private Bounded rangeOfValues() {
        int window = window();
        int reread = call.sink().rereadLast(call.request().offset());
        long skipped = call.request().offset() - reread;
        long offset = command.number("LIMIT", 0);
        long count = command.has("LIMIT") ? command.number(command.at("LIMIT") + 1) : -1;
        measures.atMost(
                Math.max(offset, offset + skipped),
                Measures.MOST_WALKED,
                "skipped elements",
                "Start the range after the last score or member that you have seen.");
        set(
                "LIMIT",
                offset < 0 ? offset : offset + skipped,
                count < 0 ? reread + window + 1 : Math.clamp(count - skipped, 0, reread + window + 1));
        return new Bounded(words, reread, window, 0);
    }

    private Bounded entries() {
        int window = window();
        Matcher position = call.position(Pages.STREAM_POSITION);
        long wanted = Math.max(0, command.number("COUNT", Long.MAX_VALUE));
        if (position != null) {
            words.set(2, Bytes.of(position.group(1)));
            wanted -= Long.parseLong(position.group(2));
        }
        set("COUNT", Math.clamp(wanted, 0, window + 1));
        return new Bounded(words, 0, window, 0);
    }

    private Bounded counted() {
        int window = window();
        if (command.name().equals("XINFO STREAM") && !command.has("FULL")) {
            return unchanged();
        }
        int most = Math.max(
                1, Math.min(window, entriesFitting()) / command.sources().size());
        long asked = command.number("COUNT", defaultCount(command));
        if (asked > 0 && asked <= most) {
            return unchanged();
        }
        if (command.has("STREAMS") && !command.has("COUNT")) {
            words.addAll(command.at("STREAMS") - 1, CommandWords.of("COUNT", most));
        } else {
            set("COUNT", most);
        }
        return narrowed(most);
    }

    /** A nested reply that passes max_chars is cut as a whole. The newest entry of each stream stands for the rest. */
    private int entriesFitting() {
        List<Bytes> shown =
                command.sources().stream().filter(key -> !call.masks(key)).toList();
        try {
            int chars =
                    call
                            .session()
                            .askEach(shown, key -> CommandWords.of("XREVRANGE", key, "+", "-", "COUNT", 1))
                            .stream()
                            .mapToInt(newest -> Weight.of(Replies.entries(newest)))
                            .max()
                            .orElse(1);
            return call.sink().room() * 3 / 4 / chars;
        } catch (ReplyTooLarge huge) {
            return 1;
        }
    }

    /** Zero means all. */
    static long defaultCount(Command command) {
        return switch (command.name()) {
            case "XINFO STREAM" -> 10;
            case "XAUTOCLAIM" -> 100;
            default -> 0;
        };
    }

    private Bounded pending() {
        int count = command.dataFrom() + 2;
        if (count < words.size()) {
            set(count, Math.min(command.number(count), throughThisPage(call.limit())));
        }
        return unchanged();
    }

    /** A negative count repeats members, so even a small key can give any number of them. */
    private Bounded random() {
        KeySize size = measures.elements().getFirst();
        int most = size.window(call.limit());
        long count = words.size() > 2 ? command.number(2) : 1;
        if (count >= -most && count <= most) {
            return unchanged();
        }
        set(2, count < 0 ? -most : most);
        return narrowed(count > 0 && size.elements() <= most ? 0 : most);
    }

    private Bounded search() {
        long length = call.session().ask(command.key(), "LLEN", command.key()).number();
        long compared = command.number("MAXLEN", 0);
        measures.atMost(
                compared > 0 ? Math.min(compared, length) : length,
                Measures.MOST_WALKED,
                "elements",
                "Add MAXLEN " + Measures.MOST_WALKED + ", with RANK -1 to search from the tail.");
        if (command.has("COUNT")) {
            long count = command.number("COUNT", 0);
            set("COUNT", Math.min(count == 0 ? Long.MAX_VALUE : count, throughThisPage(call.limit())));
        }
        return unchanged();
    }

    /** Without ANY, Redis collects and sorts all that is in the area, however small COUNT is. */
    private Bounded area() {
        KeySize size = measures.elements().getFirst();
        if (size.elements() > MOST_IN_AREA && !command.has("ANY")) {
            set("COUNT", MOST_IN_AREA + 1);
            words.add(Bytes.of("ANY"));
            int found =
                    call.session().send(call.masterFor(command), words).items().size();
            if (found > MOST_IN_AREA) {
                throw Code.TOO_LARGE.refusal("More than " + MOST_IN_AREA + " members are in this area, and Redis would"
                        + " sort them all. Search a smaller area, or add COUNT n ANY.");
            }
            words.clear();
            words.addAll(command.words());
        }
        int window = size.window(call.limit());
        long asked = command.number("COUNT", Long.MAX_VALUE);
        if (command.has("ANY")) {
            // A smaller count would pick other members, so every page asks for the same.
            measures.atMost(Math.min(asked, size.elements()), MOST_IN_AREA, "members", "Lower COUNT.");
        } else {
            set("COUNT", Math.min(asked, throughThisPage(window)));
        }
        return fromTheStart(window);
    }

    /** For the newer types, whose elements cannot be measured. A negative count means all, or repeats. */
    private Bounded limited() {
        int most = call.limit();
        int at = command.has("LIMIT") ? command.at("LIMIT") : command.name().equals("VRANGE") ? 4 : 2;
        if (command.name().equals("ARSCAN") && !command.has("LIMIT")) {
            set("LIMIT", most);
            return narrowed(most);
        }
        if (at == words.size() && command.name().equals("VRANGE")) {
            words.add(Bytes.of(most));
            return narrowed(most);
        }
        if (at == words.size() || (command.number(at) > 0 && command.number(at) <= most)) {
            return unchanged();
        }
        set(at, command.number(at) == 0 && !command.has("LIMIT") ? 0 : most);
        return narrowed(most);
    }

    private Bounded samples() {
        long samples = command.number("SAMPLES", 1);
        if (samples == 0 || samples > MOST_SAMPLES) {
            set("SAMPLES", MOST_SAMPLES);
            call.sink().note("SAMPLES was narrowed to " + MOST_SAMPLES + ", so a larger key's size is an estimate.");
        }
        return unchanged();
    }

    private int window() {
        return measures.elements().stream()
                .mapToInt(size -> size.window(call.limit()))
                .min()
                .orElseThrow();
    }

    /** The count for a command that cannot skip, and so fetches earlier pages again. */
    private long throughThisPage(int window) {
        long shown = call.request().offset();
        measures.atMost(shown, MOST_IN_AREA, "items of earlier pages", "Start after the last item that you have seen.");
        return shown + window + 1;
    }

    private void set(int position, long number) {
        words.set(position, Bytes.of(number));
    }

    private void set(String option, long... numbers) {
        if (!command.has(option)) {
            words.add(Bytes.of(option));
            Arrays.stream(numbers).mapToObj(Bytes::of).forEach(words::add);
            return;
        }
        for (int i = 0; i < numbers.length; i++) {
            set(command.at(option) + i, numbers[i]);
        }
    }
}
